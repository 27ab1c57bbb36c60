#include "Observers.h"
#include "../Isolate.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace wavelift {
namespace {

constexpr unsigned MostInclusions = 50'000, MostErrors = 50'000;

class PreprocessorObserver : public PPCallbacks {
public:
  PreprocessorObserver(Locations &Places, UnitSyntax &Unit, unsigned Limit)
      : Places(Places), Unit(Unit), Limit(Limit) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (++FileChanges > 2 * MostInclusions)
      abandonTask("headers are included more often than the limit of " +
                  Twine(MostInclusions) + " times");
    FileId Id = Places.fileOf(File);
    if (Reason == LexedFileChangeReason::EnterFile && Id != NoFile &&
        Entered.insert(Id).second)
      Unit.Files.push_back(Id);
  }
  bool FileNotFound(StringRef) override { return true; }
  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange Written, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Range Where = File ? Range() : Places.nearest(Written.getBegin());
    if (!Where || Places.isToolkit(Written.getBegin()))
      return;
    if (Places.textOf(Written.getBegin()) == "<" &&
        Where.End == Where.Begin + 1)
      Where.End += Name.size() + 1;
    Unit.MissingHeaders.push_back({Where, Name.str()});
  }
  void SourceRangeSkipped(SourceRange Skipped, SourceLocation End) override {
    if (Range Where = Places.place({Skipped.getBegin(), End}).Site)
      Unit.Skipped.push_back(Where);
  }
  void MacroExpands(const Token &, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (++Expansions > Limit)
      abandonTask("macros expand more often than the limit of " + Twine(Limit) +
                  " times");
  }

private:
  Locations &Places;
  UnitSyntax &Unit;
  unsigned Limit;
  unsigned Expansions = 0;
  unsigned FileChanges = 0;
  llvm::DenseSet<FileId> Entered;
};

/// Errors that leave the AST whole, and come only from how the code is parsed
/// here: for the host, with every function allowed on both sides, and against
/// stand-ins whose sizes and values are made up.
bool isArtefact(unsigned Id) {
  return llvm::is_contained<unsigned>(
             {diag::err_attributes_are_not_compatible, diag::err_ref_bad_target,
              diag::err_static_assert_failed,
              diag::err_static_assert_requirement_failed,
              diag::err_static_assert_expression_is_not_constant,
              diag::err_duplicate_case, diag::err_duplicate_case_differing_expr,
              diag::err_cuda_device_exceptions, diag::err_cuda_vla,
              diag::err_cuda_ovl_target},
             Id) ||
         DiagnosticIDs::getCategoryNameFromID(
             DiagnosticIDs::getCategoryNumberForDiag(Id)) ==
             "Inline Assembly Issue";
}

bool isRedeclaration(unsigned Id) {
  return llvm::is_contained<unsigned>(
      {diag::err_redefinition, diag::err_redefinition_different_kind,
       diag::err_redefinition_different_type,
       diag::err_redefinition_different_typedef,
       diag::err_redeclaration_different_type,
       diag::err_redefinition_of_enumerator, diag::err_ambiguous_reference,
       diag::err_use_with_wrong_tag, diag::err_tag_definition_of_typedef,
       diag::err_ovl_diff_return_type, diag::err_conflicting_types,
       diag::err_static_non_static, diag::err_enum_redeclare_fixed_mismatch,
       diag::err_different_language_linkage},
      Id);
}

class DiagnosticObserver : public DiagnosticConsumer {
public:
  DiagnosticObserver(Locations &Places, ClangResult &Result)
      : Places(Places), Result(Result) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level == DiagnosticsEngine::Note)
      return note(Info);
    Redeclared.clear();
    AwaitsSite = false;
    if (Level >= DiagnosticsEngine::Error && !isArtefact(Info.getID()))
      error(Info);
  }

private:
  void error(const Diagnostic &Info) {
    if (Result.Unit.Errors.size() >= MostErrors)
      abandonTask("it has more errors than the limit of " + Twine(MostErrors));
    SourceLocation Where = Info.getLocation();
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Range Site = Places.nearest(Where);
    // A stand-in may repeat a built-in declaration, which then stands.
    if (!Site && isRedeclaration(Info.getID()))
      return;
    if (!Site && !Result.Unit.Files.empty())
      Site = {Result.Unit.Files.front(), 0, 0};
    Result.Unit.Errors.push_back({Site, Message.str().str()});
    AwaitsSite = Places.fileOf(Where) == NoFile;
    if (isRedeclaration(Info.getID()) && !AwaitsSite)
      Redeclared = Places.textOf(Where);
    if (Info.getID() == diag::err_unknown_typename)
      Result.Undeclared[Places.textOf(Where).str()] = NameKind::Record;
    else if (Info.getID() == diag::err_undeclared_var_use)
      undeclaredValue(Places.textOf(Where));
  }

  /// The name is part of a buffer that ends in a null character.
  void undeclaredValue(StringRef Name) {
    const char *Next = Name.end();
    while (*Next == ' ' || *Next == '\t')
      ++Next;
    Result.Undeclared.try_emplace(Name.str(), *Next == '(' ? NameKind::Function
                                              : *Next == '['
                                                  ? NameKind::Macro
                                                  : NameKind::Enumerator);
  }

  void note(const Diagnostic &Info) {
    bool IsInProject = Places.fileOf(Info.getLocation()) != NoFile;
    if (!Redeclared.empty() && !IsInProject)
      Result.Clashes.insert(Redeclared);
    // An error in a library's template belongs to the code that used it.
    if (AwaitsSite && IsInProject) {
      Result.Unit.Errors.back().Where = Places.nearest(Info.getLocation());
      AwaitsSite = false;
    }
  }

  Locations &Places;
  ClangResult &Result;
  std::string Redeclared;
  bool AwaitsSite = false;
};

} // namespace

std::unique_ptr<PPCallbacks> observePreprocessor(Locations &Places,
                                                 UnitSyntax &Unit,
                                                 unsigned MostExpansions) {
  return std::make_unique<PreprocessorObserver>(Places, Unit, MostExpansions);
}

std::unique_ptr<DiagnosticConsumer> observeDiagnostics(Locations &Places,
                                                       ClangResult &Result) {
  return std::make_unique<DiagnosticObserver>(Places, Result);
}

} // namespace wavelift
