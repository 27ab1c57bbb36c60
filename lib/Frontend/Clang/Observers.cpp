#include "Observers.h"
#include "../Isolate.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace wavelift {
namespace {

constexpr unsigned MostInclusions = 50'000, MostErrors = 50'000;

class PreprocessorObserver : public PPCallbacks {
public:
  PreprocessorObserver(Locations &Places, ClangResult &Result, Observed &Seen,
                       unsigned Limit)
      : Places(Places), Unit(Result.Unit), Read(Result.Read), Seen(Seen),
        Limit(Limit) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (++FileChanges > 2 * MostInclusions)
      abandonTask("headers are included more often than the limit of " +
                  Twine(MostInclusions) + " times");
    FileId Id = Places.fileOf(File);
    Seen.Current = Id == NoFile ? nullptr : &Read[Id];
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
  Readings &Read;
  Observed &Seen;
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
              diag::err_duplicate_case, diag::err_duplicate_case_differing_expr,
              diag::err_cuda_device_exceptions, diag::err_cuda_vla,
              diag::err_cuda_ovl_target},
             Id) ||
         DiagnosticIDs::getCategoryNameFromID(
             DiagnosticIDs::getCategoryNumberForDiag(Id)) ==
             "Inline Assembly Issue";
}

/// A stand-in takes its arguments through `...`, which copies an object that
/// the real function would convert: a buffer to its pointer, say.
bool isCopyForStandIn(const Diagnostic &Info) {
  if (Info.getID() != diag::err_ovl_deleted_init ||
      Info.getArgKind(0) != DiagnosticsEngine::ak_qualtype)
    return false;
  const CXXRecordDecl *Copied =
      QualType::getFromOpaquePtr(std::bit_cast<void *>(Info.getRawArg(0)))
          ->getAsCXXRecordDecl();
  return Copied && !Copied->getVisibleConversionFunctions().empty();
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

std::string withoutSplices(StringRef Name) {
  std::string Clean = Name.str();
  llvm::erase_if(Clean, [](char C) { return C == '\\' || llvm::isSpace(C); });
  return Clean;
}

class DiagnosticObserver : public DiagnosticConsumer {
public:
  DiagnosticObserver(Locations &Places, ClangResult &Result, Observed &Seen)
      : Places(Places), Result(Result), Seen(Seen) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level == DiagnosticsEngine::Note)
      return note(Info);
    Redeclared.clear();
    AwaitsSite = IsInError = false;
    if (Info.getDiags()
            ->getDiagnosticIDs()
            ->getWarningOptionForDiag(Info.getID())
            .starts_with("c++11-narrowing"))
      Seen.Narrowings.push_back(Info.getLocation());
    else if (Level >= DiagnosticsEngine::Error && !isArtefact(Info.getID()) &&
             !isCopyForStandIn(Info))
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
    Result.Unit.Errors.push_back(
        {Site, Message.str().str(), involvesToolkit(Info)});
    IsInError = true;
    Seen.Errors.push_back(LastError = Where);
    noteIfNotConstant(Info);
    llvm::append_range(Seen.Hints, Info.getFixItHints());
    if (Info.getID() == diag::err_found_in_dependent_base)
      Seen.Hints.push_back(FixItHint::CreateInsertion(Where, "this->"));
    if (Info.getID() == diag::err_undeclared_var_use)
      Seen.Undeclared.push_back(Where);
    if (Info.getID() == diag::err_pragma_loop_precedes_nonloop ||
        Info.getID() == diag::err_pragma_loop_compatibility)
      Seen.NoLoops.push_back(Where);
    AwaitsSite = Places.fileOf(Where) == NoFile;
    if (isRedeclaration(Info.getID()) && !AwaitsSite)
      Redeclared = Places.textOf(Where);
    if (Info.getID() == diag::err_unknown_typename)
      Result.Undeclared[withoutSplices(Places.textOf(Where))] =
          NameKind::Record;
    else if (Info.getID() == diag::err_undeclared_var_use)
      undeclaredValue(Places.textOf(Where));
  }

  void noteIfNotConstant(const Diagnostic &Info) {
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    for (StringRef Sign : {"constant", "constexpr", "explicitly-specified",
                           "variable length", "variable-sized"})
      if (Message.str().contains(Sign))
        llvm::append_values(Seen.NotConstant, LastError, Info.getLocation());
  }

  bool isToolkit(QualType Of) const {
    if (Of.isNull())
      return false;
    if (!Of->getPointeeType().isNull())
      return isToolkit(Of->getPointeeType());
    if (const auto *StandIn = Of->getAs<FunctionProtoType>())
      return StandIn->isVariadic() && StandIn->getNumParams() == 0;
    const TagDecl *Tag = Of->getAsTagDecl();
    return Tag && Places.isToolkit(Tag->getLocation());
  }

  /// Whether the diagnostic is in a built-in declaration, or names one.
  bool involvesToolkit(const Diagnostic &Info) const {
    auto Names = [&](unsigned I) {
      auto Pointer = [&] { return std::bit_cast<void *>(Info.getRawArg(I)); };
      switch (Info.getArgKind(I)) {
      case DiagnosticsEngine::ak_qualtype:
        return isToolkit(QualType::getFromOpaquePtr(Pointer()));
      case DiagnosticsEngine::ak_qualtype_pair: {
        const auto &Both = *static_cast<TemplateDiffTypes *>(Pointer());
        return isToolkit(QualType::getFromOpaquePtr(
                   std::bit_cast<void *>(Both.FromType))) ||
               isToolkit(QualType::getFromOpaquePtr(
                   std::bit_cast<void *>(Both.ToType)));
      }
      case DiagnosticsEngine::ak_nameddecl:
        return Places.isToolkit(
            static_cast<NamedDecl *>(Pointer())->getLocation());
      case DiagnosticsEngine::ak_declcontext:
        return Places.isToolkit(
            cast<Decl>(static_cast<DeclContext *>(Pointer()))->getLocation());
      default:
        return false;
      }
    };
    return Places.isToolkit(Info.getLocation()) ||
           llvm::any_of(llvm::seq(Info.getNumArgs()), Names);
  }

  /// The name is part of a buffer that ends in a null character.
  void undeclaredValue(StringRef Name) {
    const char *Next = Name.end();
    while (*Next == ' ' || *Next == '\t')
      ++Next;
    Result.Undeclared.try_emplace(withoutSplices(Name),
                                  *Next == '('   ? NameKind::Function
                                  : *Next == '[' ? NameKind::Macro
                                                 : NameKind::Enumerator);
  }

  void note(const Diagnostic &Info) {
    bool IsInProject = Places.fileOf(Info.getLocation()) != NoFile;
    if (IsInError) {
      Seen.Errors.push_back(Info.getLocation());
      noteIfNotConstant(Info);
      Result.Unit.Errors.back().InvolvesToolkit |= involvesToolkit(Info);
    }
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
  Observed &Seen;
  std::string Redeclared;
  SourceLocation LastError;
  bool IsInError = false;
  bool AwaitsSite = false;
};

} // namespace

std::unique_ptr<PPCallbacks> observePreprocessor(Locations &Places,
                                                 ClangResult &Result,
                                                 Observed &Seen,
                                                 unsigned MostExpansions) {
  return std::make_unique<PreprocessorObserver>(Places, Result, Seen,
                                                MostExpansions);
}

/// A string's text does not count, since __FILE__ gives one.
static uint64_t hashOf(const Token &T) {
  if (T.is(tok::numeric_constant) && T.getLiteralData())
    return llvm::xxh3_64bits(StringRef(T.getLiteralData(), T.getLength()));
  return T.is(tok::identifier)
             ? llvm::xxh3_64bits(T.getIdentifierInfo()->getName())
             : uint64_t(T.getKind());
}

void observeTokens(Preprocessor &Source, Observed &Seen) {
  Source.setTokenWatcher([&Seen, IsAtStart = true,
                          IsInside = false](const Token &Next) mutable {
    if (Seen.Current && !Next.isAnnotation())
      Seen.Current->Hash = Seen.Current->Hash * 1099511628211 + hashOf(Next);
    if (IsInside) {
      std::vector<Token> &Tokens = Seen.Instantiations.back();
      bool IsOther = Tokens.empty() &&
                     Next.isOneOf(tok::less, tok::kw_class, tok::kw_struct);
      Tokens.push_back(Next);
      IsInside = !IsOther && Next.isNot(tok::semi);
      if (IsOther)
        Seen.Instantiations.pop_back();
    } else if (IsAtStart && Next.is(tok::kw_template)) {
      Seen.Instantiations.emplace_back();
      IsInside = true;
    }
    IsAtStart =
        Next.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_extern);
  });
}

std::unique_ptr<DiagnosticConsumer>
observeDiagnostics(Locations &Places, ClangResult &Result, Observed &Seen) {
  return std::make_unique<DiagnosticObserver>(Places, Result, Seen);
}

} // namespace wavelift
