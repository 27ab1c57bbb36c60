// An error in a source that nvcc compiles is one that the HIP compiler will
// give too. Other errors show only that the parse went wrong: a host file keeps
// its compiler, the built-in declarations are not the real ones, and a header
// that no source includes may not stand by itself.

#include "ParseErrors.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

/// Later errors mostly follow from the first.
static constexpr size_t MostPerUnit = 5;

static Range lineOf(const Program &Code, Range Where) {
  return Code.sources()[Where.File].lineAt(Where.Begin);
}

static bool isCompiled(const Program &Code, Range Where) {
  return Code.branch(Code.tokenAt(Where)).Compiled >= BranchUse::Maybe;
}

/// An error in a header of the system's or of wavelift's is at its #include.
static bool isInOwnCode(const Program &Code, Range Where) {
  if (!Where || Where.End == 0)
    return false;
  const Directive *Line =
      Code.tokens(Where.File).directiveOf(Code.tokenAt(Where).Index);
  return !Line || Line->Kind != DirectiveKind::Include;
}

/// The libraries of templates are the least complete of the stand-ins.
static bool involvesStandIn(const Program &Code, const ParseProblem &Error) {
  const TokenFile &File = Code.tokens(Error.Where.File);
  if ((Code.seesLibrary(Error.Where.File, "torch") ||
       Code.seesLibrary(Error.Where.File, "python")) &&
      !isInDeviceFunction(Code, Code.tokenAt(Error.Where)))
    return true;
  for (TokenIndex I = File.at(lineOf(Code, Error.Where).Begin);
       I < File.size() &&
       !(File[I].is(";") && File[I].Begin >= Error.Where.Begin);
       ++I)
    if (File[I].isOneOf(
            {"thrust", "cub", "hipcub", "cuda", "cooperative_groups"}) &&
        File.after(I).is("::"))
      return true;
  return Error.InvolvesToolkit;
}

/// Whether a function that uses the toolkit has lost something to an error.
static bool hidesCudaCode(const Program &Code, const Unit &Which) {
  return any_of(Which.Syntax->Functions, [&](const Function *F) {
    if (!F->Body || !F->Body->HasErrors || !F->Body->Site)
      return false;
    const TokenFile &File = Code.tokens(F->Body->Site.File);
    return any_of(File.tokens(File.span(F->Body->Site)), [](const Token &Each) {
      const NameEntry *Entry =
          Each.isIdentifier() ? findName(Each.Text) : nullptr;
      return Entry && Entry->Target != Entry->Name;
    });
  });
}

static void reportUnit(RuleContext &Ctx, const Unit &Which,
                       ArrayRef<const ParseProblem *> Errors) {
  const Program &Code = Ctx.Code;
  const ParseProblem &First = *Errors.front();
  const std::vector<ParseProblem> &Missing = Which.Syntax->MissingHeaders;
  auto Header = find_if(Missing, [&](const ParseProblem &Each) {
    return isCompiled(Code, Each.Where);
  });
  // Nothing in C is ported by its type.
  bool IsC = StringRef(Code.sources()[Which.Main].path()).ends_with(".c");
  Level Gap = Which.HasDeviceCode || (!IsC && hidesCudaCode(Code, Which))
                  ? Level::Error
                  : Level::Remark;
  if (Code.file(Which.Main).Role == FileRole::Header) {
    Ctx.report(
        Level::Remark, First.Where,
        "no source includes this header, and by itself it does not parse: " +
            First.Message);
  } else if (Header != Missing.end()) {
    Ctx.report(Gap, Header->Where,
               "'" + Header->Message +
                   "' was not found, so the code that needs it was not "
                   "analysed; -I or -p may help")
        .note(First.Where, First.Message);
  } else if (!Which.HasDeviceCode) {
    Ctx.report(involvesStandIn(Code, First) ? Level::Remark : Gap, First.Where,
               "Clang could not parse this, so what depends on its types is "
               "not ported: " +
                   First.Message);
  } else {
    // One gap in a function's types leads to others.
    std::set<const Function *> Unsure;
    for (const ParseProblem *Each : Errors.take_front(MostPerUnit)) {
      const Function *In = functionAround(Code, Code.tokenAt(Each->Where));
      if (!Unsure.contains(In) && !involvesStandIn(Code, *Each))
        Ctx.report(Level::Error, Each->Where,
                   "Clang rejects this: " + Each->Message);
      else if (Unsure.insert(In).second)
        Ctx.report(In && (In->IsDevice || In->IsKernel) && !Which.IsHip
                       ? Level::Error
                       : Level::Remark,
                   Each->Where,
                   "this does not parse with wavelift's stand-ins for the "
                   "toolkit, so it was not checked: " +
                       Each->Message);
    }
  }
}

void reportParseErrors(RuleContext &Ctx, ArrayRef<Range> Reported) {
  const Program &Code = Ctx.Code;
  std::set<Range> Lines;
  for (const Finding &Each : Ctx.findings())
    if (Each.Severity == Level::Error && Each.Where)
      Lines.insert(lineOf(Code, Each.Where));
  for (const Unit &Each : Code.units()) {
    if (!Each.Syntax)
      continue;
    std::vector<const ParseProblem *> Errors;
    std::set<Range> Seen;
    for (const ParseProblem &Error : Each.Syntax->Errors)
      if (isInOwnCode(Code, Error.Where) && isCompiled(Code, Error.Where) &&
          !Lines.contains(lineOf(Code, Error.Where)) &&
          Seen.insert(lineOf(Code, Error.Where)).second &&
          none_of(Reported,
                  [&](Range Body) { return Body.contains(Error.Where); }))
        Errors.push_back(&Error);
    if (!Errors.empty())
      reportUnit(Ctx, Each, Errors);
  }
}

} // namespace wavelift
