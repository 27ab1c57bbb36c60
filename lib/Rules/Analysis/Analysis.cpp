// Reports what the other rules could not see, so that silence means safe.
//
// The tokens check the syntax: shared memory or a barrier that the tokens show
// must be in a function that parsed without errors.

#include "ParseErrors.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Analysis/Ignores.h"
#include "wavelift/Analysis/ParseSelection.h"
#include "wavelift/Core/Suggest.h"
#include "wavelift/Rules/RuleContext.h"
#include "wavelift/Rules/Rules.h"

using namespace llvm;

namespace wavelift {
namespace {

class GapFinder {
public:
  explicit GapFinder(RuleContext &Ctx) : Ctx(Ctx), Code(Ctx.Code) {}
  void run();

private:
  bool isExpanded(const Directive &Macro, unsigned Depth = 0) const;
  bool synchronises(const Function &F, DenseSet<const Function *> &Seen) const;
  bool mentionsSynchronisation(Range Where, unsigned Depth = 0) const;
  void explain(Finding &Gap, const UnitSyntax &Syntax, Range Within) const;
  void checkFunction(const Function &F);
  void checkDestructor(const Function &F);
  void checkToken(TokenRef At);
  void checkSkippedAccesses(const Function &F);
  void checkIncludes();

  RuleContext &Ctx;
  const Program &Code;
  /// The bodies of the functions that were parsed, with or without errors.
  std::map<FileId, std::set<Range>> Bodies;
  /// Where a gap was reported: a branch's, macro's or template's first token.
  std::set<TokenRef> Reported;
  /// The bodies whose errors a finding has told of.
  std::vector<Range> Unanalysed;
};

bool GapFinder::isExpanded(const Directive &Macro, unsigned Depth) const {
  return Depth < 4 &&
         any_of(
             Code.occurrences(Macro.Name),
             [&](TokenRef At) {
               const TokenFile &Tokens = Code.tokens(At.File);
               if (const Directive *Outer = Tokens.macroAround(At.Index))
                 return Outer != &Macro && isExpanded(*Outer, Depth + 1);
               return !Tokens.directiveOf(At.Index) && isParsed(Code, At);
             });
}

bool GapFinder::mentionsSynchronisation(Range Where, unsigned Depth) const {
  const TokenFile &Tokens = Code.tokens(Where.File);
  StringSet<> Seen;
  return any_of(Tokens.tokens(Tokens.span(Where)), [&](const Token &T) {
    if (!T.isIdentifier() || !Seen.insert(T.Text).second)
      return false;
    if (is_contained(synchronisationNames(), T.Text) || T.is("volatile") ||
        T.isOneOf({"sync", "__syncwarp", "syncwarp"}))
      return true;
    return Depth < 2 && T.Text.upper() == T.Text &&
           any_of(
               Code.macroDefinitions(T.Text),
               [&](TokenRef At) {
                 const TokenFile &Other = Code.tokens(At.File);
                 return mentionsSynchronisation(
                     Other.range(Other.directiveOf(At.Index)->All), Depth + 1);
               });
  });
}

/// Whether the function, or a caller that may hand it a shared buffer, does.
bool GapFinder::synchronises(const Function &F,
                             DenseSet<const Function *> &Seen) const {
  if (!Seen.insert(&F).second || !F.Body || !F.Body->Site)
    return false;
  if (mentionsSynchronisation(F.Body->Site))
    return true;
  bool TakesMemory = any_of(F.Parameters, [](const Variable *Each) {
    return Each->Of->Kind >= TypeKind::Pointer;
  });
  return !F.IsKernel && TakesMemory &&
         any_of(Code.usesOf(F), [&](const FunctionUse &Use) {
           return Use.In && synchronises(*Use.In, Seen);
         });
}

void GapFinder::explain(Finding &Gap, const UnitSyntax &Syntax,
                        Range Within) const {
  auto Cause = find_if(Syntax.Errors, [&](const ParseProblem &Each) {
    return Within.contains(Each.Where);
  });
  if (Cause == Syntax.Errors.end())
    Cause = Syntax.Errors.begin();
  if (Cause != Syntax.Errors.end())
    Gap.note(Cause->Where, Cause->Message);
  for (const ParseProblem &Missing :
       ArrayRef(Syntax.MissingHeaders).take_front(2))
    Gap.note(Missing.Where,
             "'" + Missing.Message + "' was not found; -I or -p may help");
}

void GapFinder::checkFunction(const Function &F) {
  if (!F.Body->HasErrors || (!F.IsKernel && !F.IsDevice) || !F.Where ||
      Reported.contains(Code.tokenAt(F.Where)))
    return;
  // A template as written, or a file that a stray header includes, may fail
  // where the code as it is compiled does not.
  auto IsCompiled = [&](const Function *Copy) {
    return !Copy->IsDependent &&
           Code.file(Code.unitOf(*Copy).Main).Role != FileRole::Header;
  };
  if (any_of(Code.copiesOf(F), [&](const Function *Copy) {
        return F.IsDependent ? !Copy->IsDependent
                             : !IsCompiled(&F) && IsCompiled(Copy);
      }))
    return;
  DenseSet<const Function *> Seen;
  bool IsAtRisk = synchronises(F, Seen);
  if (!IsAtRisk && !F.IsKernel)
    return;
  const UnitSyntax &Syntax = *Code.unitOf(F).Syntax;
  // What a missing header declares may hide a barrier.
  if (!IsAtRisk && Syntax.MissingHeaders.empty())
    return;
  Reported.insert(Code.tokenAt(F.Where));
  Unanalysed.push_back(F.Body->Site);
  explain(Ctx.report(
              Level::Error, F.Where,
              "'" + F.Name +
                  "' could not be analysed: its names and warps are ported, "
                  "but its shared memory and barriers need a person's check"),
          Syntax, F.Body->Site);
}

/// The barrier analysis does not run destructors where objects end.
void GapFinder::checkDestructor(const Function &F) {
  if (!F.IsDevice || !F.Where || !F.Name.contains('~'))
    return;
  bool HasShared = any_of(Code.occurrences("__shared__"), [&](TokenRef At) {
    return Code.shareUnit(At.File, F.Where.File);
  });
  auto Matters = [&](const Node &N) {
    bool IsAccess =
        (N.Kind == NodeKind::Index || N.Op == Operator::Dereference) &&
        N[0]->Kind != NodeKind::This && N[0]->Of->Kind == TypeKind::Pointer;
    return isBlockBarrier(Code, N) || (IsAccess && HasShared) ||
           (N.Var && N.Var->Class >= Storage::Shared);
  };
  if (anyNodeReached(Code, F.Body, Matters))
    Ctx.report(Level::Error, F.Where,
               "destructors are not analysed with the code around them, and "
               "this one may use shared memory or a barrier");
}

void GapFinder::checkToken(TokenRef At) {
  const ProgramFile &File = Code.file(At.File);
  const TokenFile &Tokens = File.Tokens;
  const Token &T = Tokens[At.Index];
  if (Code.branch(At).Compiled < BranchUse::Maybe || !File.InDeviceUnit ||
      Tokens.isMacroName(At.Index))
    return;
  auto Report = [&](Level Severity, TokenIndex Key, const Twine &What) {
    return Reported.insert({At.File, Key}).second
               ? &Ctx.report(Severity, Code.range(At),
                             What +
                                 ", so its use of shared memory and barriers "
                                 "was not analysed")
               : nullptr;
  };
  if (File.Role == FileRole::Template) {
    Report(Level::Error, 0, "this template cannot be parsed");
    return;
  }
  const Directive *Macro = Tokens.macroAround(At.Index);
  if (!isParsed(Code, At)) {
    if (Finding *Gap =
            Report(Level::Remark, Tokens.branches()[T.InBranch].Body.First,
                   "the parser skipped this conditional code"))
      Gap->Message += "; check it again with the -D that selects it";
    return;
  }
  if (Macro && !isExpanded(*Macro))
    Report(Level::Remark, Macro->All.First, "this macro is never expanded");
  if (Tokens.directiveOf(At.Index) || T.Enclosing == NoIndex ||
      any_of(Bodies[At.File],
             [&](Range Body) { return Body.contains(Code.range(At)); }))
    return;

  // Outside functions, only a variable in a namespace or a stub is expected.
  TokenIndex Function = NoIndex;
  for (TokenIndex Open = T.Enclosing; Open != NoIndex;
       Open = Tokens[Open].Enclosing)
    if (Tokens[Open].is("{") && Tokens[Open - 1].isOneOf({")", "const"}))
      Function = Open;
  if (Function == NoIndex &&
      (T.is("__shared__") || Tokens.before(At.Index).isIdentifier()))
    return;
  for (uint32_t Index : File.Units)
    if (const UnitSyntax *Syntax = Code.units()[Index].Syntax;
        Syntax && Syntax->Failure)
      return;
  if (Finding *Gap = Report(Level::Error, std::min(Function, T.Enclosing),
                            "the function around this could not be parsed"))
    for (uint32_t Index : ArrayRef(File.Units).take_front())
      if (const UnitSyntax *Syntax = Code.units()[Index].Syntax)
        explain(*Gap, *Syntax, {At.File, 0, T.End});
}

/// A skipped branch may use a shared array that is declared outside it.
void GapFinder::checkSkippedAccesses(const Function &F) {
  Range Body = F.Body->Site;
  const TokenFile &Tokens = Code.tokens(Body.File);
  StringSet<> Shared;
  forEachNode(F.Body, [&](const Node &N) {
    if (N.Var && N.Var->Class >= Storage::Shared)
      Shared.insert(N.Var->Name);
  });
  TokenSpan Span = Tokens.span(Body);
  for (TokenIndex I = Span.First; !Shared.empty() && I < Span.End; ++I)
    if (Tokens[I].InBranch != Tokens[Span.First].InBranch &&
        Shared.contains(Tokens[I].Text) && !isParsed(Code, {Body.File, I}))
      checkToken({Body.File, I});
}

void GapFinder::checkIncludes() {
  StringSet<> Seen;
  for (const ProgramFile &File : Code.files()) {
    for (uint32_t Index : File.MissingIncludes) {
      const Directive &Line = File.Tokens.directives()[Index];
      if (File.InDeviceUnit && File.IsEditable &&
          File.Role != FileRole::Template &&
          any_of(File.Units,
                 [&](uint32_t Which) {
                   return Code.file(Code.units()[Which].Main).Role ==
                          FileRole::DeviceSource;
                 }) &&
          File.branchOf(Line).Compiled == BranchUse::Likely &&
          Seen.insert(Line.Name).second)
        Ctx.report(Level::Remark, Line.NameRange,
                   "'" + Line.Name +
                       "' was not found, so it is not analysed "
                       "or ported; -I or -p may help");
    }
  }
  for (const auto &[Id, Rules] : Ctx.unported()) {
    if (StringRef Link = Code.file(Id).LinkedFrom; !Link.empty()) {
      Ctx.report(Level::Error, {Id, 0, 0},
                 "the link '" + Link +
                     "' leads to this file, which needs "
                     "porting but is outside the given paths; add it to them");
      continue;
    }
    // Anything but a rename would go wrong without a word from the compiler.
    bool IsSilent = Rules.contains("warp-mask");
    for (const Inclusion &Each : Code.file(Id).IncludedBy)
      if (Code.file(Each.From).IsEditable ||
          Each.From == Code.file(Id).IncludedBy[0].From)
        Ctx.report(
            IsSilent ? Level::Error : Level::Remark,
            Code.tokens(Each.From).directives()[Each.Directive].NameRange,
            "this header needs porting too, but is outside the given "
            "paths; add it to them");
  }
}

void GapFinder::run() {
  for (const Unit &Each : Code.units())
    if (Each.Syntax && Each.Syntax->Failure)
      Ctx.report(
          Level::Error, {Each.Main, 0, 0},
          "this file could not be analysed, and only its names and warps "
          "are ported: " +
              *Each.Syntax->Failure);
  for (const Function *F : Code.functions()) {
    checkFunction(*F);
    checkDestructor(*F);
    if (Range Body = F->Body->Site;
        Body && Bodies[Body.File].insert(Body).second)
      checkSkippedAccesses(*F);
  }
  for (StringRef Name : synchronisationNames())
    for (TokenRef At : Code.occurrences(Name))
      checkToken(At);
  checkIncludes();
  reportParseErrors(Ctx, Unanalysed);
}

} // namespace

/// The comments that silence nothing because they are misspelt.
static void reportBadIgnores(RuleContext &Ctx) {
  std::vector<StringRef> Names;
  for (const Rule &Each : allRules())
    Names.push_back(Each.Name);
  for (const std::vector<Ignore> &InFile : Ctx.Code.facts<findIgnores>()) {
    for (const Ignore &Each : InFile) {
      if (Each.Rules.empty())
        Ctx.report(
            Level::Error, Each.Comment,
            "this comment silences nothing: write 'wavelift: ignore(RULE)'");
      for (StringRef Name : Each.Rules)
        if (!is_contained(Names, Name))
          Ctx.report(Level::Error, Each.Comment,
                     describeUnknown("rule", Name, Names));
    }
  }
}

void runAnalysis(RuleContext &Ctx) {
  GapFinder(Ctx).run();
  reportBadIgnores(Ctx);
}

} // namespace wavelift
