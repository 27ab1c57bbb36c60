#include "Run.h"
#include "../Isolate.h"
#include "Facts/Matchers.h"
#include "Lowering.h"
#include "Observers.h"
#include "clang/Basic/Version.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace wavelift {
namespace {

void runAction(FrontendAction &Action, ArrayRef<std::string> Arguments,
               FileView &Files) {
  SmallVector<const char *, 64> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());
  auto Invocation = std::make_shared<CompilerInvocation>();
  DiagnosticOptions Options;
  DiagnosticsEngine Ignored(DiagnosticIDs::create(), Options,
                            new IgnoringDiagConsumer);
  CompilerInvocation::CreateFromArgs(*Invocation, Pointers, Ignored);
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(&Files);
  Compiler.createDiagnostics(new IgnoringDiagConsumer);
  Compiler.getDiagnostics().setFatalsAsError(true);
  Compiler.ExecuteAction(Action);
}

class PreludeWriter : public PCHGenerator {
public:
  using PCHGenerator::PCHGenerator;

  void InitializeSema(Sema &Used) override {
    Actions = &Used;
    PCHGenerator::InitializeSema(Used);
  }
  /// Every unit would load these, to look for errors that do not matter here.
  void HandleTranslationUnit(ASTContext &Context) override {
    Actions->DeclsToCheckForDeferredDiags.clear();
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  Sema *Actions = nullptr;
};

class Precompile : public ASTFrontendAction {
public:
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getLangOpts().CompilingPCH = true;
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<PreludeWriter>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), "prelude.pch",
        "", Output, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false);
  }
};

/// Whether the body that is about to be parsed ends within a line or two, as an
/// accessor's does. Values are followed through those.
bool isShort(const FunctionDecl &F) {
  constexpr size_t MostBytes = 120;
  const SourceManager &Manager = F.getASTContext().getSourceManager();
  auto [File, Offset] = Manager.getDecomposedExpansionLoc(F.getEndLoc());
  StringRef Text = Manager.getBufferData(File).substr(Offset, MostBytes);
  size_t End = Text.find('}');
  return !F.isTemplated() && End != StringRef::npos &&
         Text.take_front(End).count('{') == 1;
}

SmallVector<NamedDecl *> toolkitTypes(ASTContext &Context, Locations &Places,
                                      StringRef Name) {
  SmallVector<NamedDecl *> Types;
  for (NamedDecl *D :
       Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)))
    if (isa<TypeDecl>(D) &&
        Places.isToolkit(D->getCanonicalDecl()->getLocation()))
      Types.push_back(D);
  return Types;
}

/// Takes the request's HiddenTypes out of sight where the project's code
/// starts.
class TypeHider : public PPCallbacks {
public:
  TypeHider(const ClangRequest &Request, ASTContext &Context, Locations &Places)
      : Names(Request.HiddenTypes), Context(Context), Places(Places) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    // The main file is entered first, and is returned to after the opening.
    const bool IsMain = File == Context.getSourceManager().getMainFileID();
    if (Places.fileOf(File) == NoFile ||
        (IsMain && Reason == LexedFileChangeReason::EnterFile))
      return;
    for (const std::string &Name : std::exchange(Names, {}))
      for (NamedDecl *Type : toolkitTypes(Context, Places, Name))
        for (Decl *Each : Type->redecls())
          Each->clearIdentifierNamespace();
  }

private:
  std::set<std::string> Names;
  ASTContext &Context;
  Locations &Places;
};

class Lower : public SemaConsumer {
public:
  Lower(const ClangRequest &Request, Locations &Places, ClangResult &Result,
        const Observed &Seen)
      : Request(Request), Places(Places), Result(Result), Seen(Seen) {}

  void InitializeSema(Sema &Used) override {
    Actions = &Used;
    Made.emplace(Used, Places, Request.NeedsOnlyFacts);
  }
  bool shouldSkipFunctionBody(Decl *D) override {
    if (hasGivenUp())
      return true;
    FileId File = Places.fileOf(D->getLocation());
    const FunctionDecl *F = D->getAsFunction();
    if (File == NoFile || !F || F->hasAttr<CUDAGlobalAttr>())
      return File == NoFile;
    if (Request.HostOnly.contains(File))
      return !findMark(*F, "device") && !isShort(*F);
    return skipIfIdle(*F);
  }
  /// Each instance of a template comes here too.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group) {
      const auto *F = dyn_cast<FunctionDecl>(D);
      if (!F || !F->isTemplateInstantiation())
        continue;
      Result.UsesIdleCode |=
          F->hasSkippedBody() &&
          Idle.contains(F->getTemplateInstantiationPattern());
      if (!Request.HasAssumptions)
        Made->review(*F);
    }
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef) override {}
  void HandleTranslationUnit(ASTContext &Context) override {
    for (const std::string &Name : Result.Clashes)
      if (!toolkitTypes(Context, Places, Name).empty())
        Result.ClashingTypes.insert(Name);
    if (hasGivenUp())
      return;
    Made->complete();
    Result.UsesIdleCode |=
        any_of(Idle, std::mem_fn(&FunctionDecl::isReferenced));
    if (Result.UsesIdleCode)
      return;
    UnitSyntax &Unit = Result.Unit;
    if (!Request.NeedsOnlyFacts || !Unit.Errors.empty())
      Lowering(Context, Places, Unit, Request, *Made).run();
    bindNames(Context, Places, Unit, Request.HostOnly);
    Unit.Facts = findFacts(*Actions, Places, Request, Seen);
  }

private:
  bool hasGivenUp() const {
    return Request.GivesUpAtClash && !Result.Clashes.empty();
  }
  bool skipIfIdle(const FunctionDecl &F) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&F);
    auto Found = Request.Idle.find(Places.spelling(F.getLocation()));
    if (Found == Request.Idle.end() || !F.getIdentifier() ||
        (Method && Method->isVirtual()) ||
        // Another unit may link to it.
        (F.isExternallyVisible() && !F.isInlined() && !F.isTemplated()))
      return false;
    Idle.insert(&F);
    Result.Unit.Skipped.push_back(Found->second);
    Result.Read[Found->second.File].IsAbridged = true;
    return true;
  }

  const ClangRequest &Request;
  Locations &Places;
  ClangResult &Result;
  const Observed &Seen;
  llvm::DenseSet<const FunctionDecl *> Idle;
  std::optional<Instances> Made;
  Sema *Actions = nullptr;
};

class Parse : public ASTFrontendAction {
public:
  Parse(const ClangRequest &Request, const FileView &Files)
      : Request(Request), Files(Files) {}

  ClangResult Result;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Places.emplace(Compiler.getSourceManager(), Compiler.getLangOpts(), Files);
    Compiler.getPreprocessor().addPPCallbacks(observePreprocessor(
        *Places, Result, Seen, Request.Limits.MacroExpansions));
    Compiler.getPreprocessor().addPPCallbacks(std::make_unique<TypeHider>(
        Request, Compiler.getASTContext(), *Places));
    observeTokens(Compiler.getPreprocessor(), Seen);
    Compiler.getDiagnostics().setClient(
        observeDiagnostics(*Places, Result, Seen).release());
    return std::make_unique<Lower>(Request, *Places, Result, Seen);
  }

  const ClangRequest &Request;
  const FileView &Files;
  std::optional<Locations> Places;
  Observed Seen;
};

} // namespace

std::string clangVersion() { return getClangFullVersion(); }

std::vector<std::string> systemArguments() {
  DiagnosticOptions Quiet;
  CreateInvocationOptions Options;
  Options.Diags = llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(
      DiagnosticIDs::create(), Quiet, new IgnoringDiagConsumer);
  std::string Resources = folder::Freestanding.str();
  std::unique_ptr<CompilerInvocation> Invocation =
      createInvocation({"/usr/bin/clang++", "--no-default-config",
                        "-resource-dir", Resources.c_str(), "-x", "c++", "-"},
                       std::move(Options));
  if (!Invocation)
    return {"-internal-isystem", Resources};
  std::vector<std::string> Arguments = {"-triple",
                                        Invocation->getTargetOpts().Triple};
  for (const auto &Entry : Invocation->getHeaderSearchOpts().UserEntries)
    llvm::append_values(
        Arguments, "-internal-isystem",
        StringRef(Entry.Path).starts_with(Resources) ? Resources : Entry.Path);
  return Arguments;
}

std::string precompile(ArrayRef<std::string> Arguments, FileView &Files) {
  Precompile Action;
  runAction(Action, Arguments, Files);
  if (!Action.Output->IsComplete)
    abandonTask("the built-in declarations could not be compiled");
  return {Action.Output->Data.begin(), Action.Output->Data.end()};
}

ClangResult parseWithClang(const ClangRequest &Request, FileView &Files) {
  Parse Action(Request, Files);
  runAction(Action, Request.Arguments, Files);
  if (Action.Result.Unit.Files.empty())
    abandonTask("the parser could not be set up");
  return std::move(Action.Result);
}

} // namespace wavelift
