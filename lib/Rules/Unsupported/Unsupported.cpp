// Reports what has no counterpart under HIP and no other rule has mended, with
// the advice of the API tables.

#include "wavelift/Analysis/ToolkitNames.h"
#include "wavelift/Rules/RuleContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

static void reportMissing(RuleContext &Ctx, Range Where, StringRef Name,
                          StringRef Advice) {
  Ctx.report(Level::Error, Where,
             "'" + Name + "' has no counterpart in HIP" +
                 (Advice.empty() ? "" : ": ") + Advice);
}

static void checkNames(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::set<Range> Reported;
  StringSet<> Aliased;
  for (const Finding &Each : Ctx.findings()) {
    if (Each.Severity == Level::Error)
      Reported.insert(Each.Where.start());
    if (Each.hasSafeFix())
      for (const Alias &Name : Each.Remedy->Aliases)
        Aliased.insert(Name.From);
  }
  for (const NameUse &Use : Code.facts<findToolkitNames>()) {
    // Code may test for a macro that HIP lacks, and do without it.
    if (Use.Entry->Target.empty() && !Ctx.isReplaced(Use.Where) &&
        !Aliased.contains(Use.Entry->Name) &&
        !Reported.contains(Use.Where.start()) &&
        !Code.tokens(Use.At.File).isMacroName(Use.At.Index) &&
        !(Code.isHipCode(Use.At) &&
          !Use.Entry->Name.contains_insensitive("cu") &&
          !Use.Entry->Name.starts_with("__")))
      reportMissing(Ctx, Use.Where, Use.Entry->Name, Use.Entry->Note);
  }
  for (const PastedName &Pasted : Code.facts<findPastedNames>())
    if (const NameEntry *Entry = findName(Pasted.Name);
        Entry && Entry->Target.empty() && Pasted.Invocation &&
        Code.declarationsOf(Pasted.Name).empty())
      reportMissing(Ctx, Code.range(*Pasted.Invocation), Entry->Name,
                    Entry->Note);
}

static void checkHeaders(RuleContext &Ctx) {
  for (const ProgramFile &File : Ctx.Code.files())
    for (const Directive &Line : File.Tokens.directives())
      if (const HeaderEntry *Entry = File.toolkitHeader(Line);
          Entry && Entry->Targets.empty() && !Ctx.isReplaced(Line.NameRange))
        reportMissing(Ctx, Line.NameRange, Line.Name, Entry->Note);
}

static bool looksLikeToolkits(StringRef Name) {
  return (Name.starts_with("cuda") && Name.size() > 5 && isUpper(Name[4])) ||
         Name.starts_with("__nv_") || Name.starts_with("__nvvm_");
}

/// A call that looks like the runtime's or nvcc's, which nothing in view
/// declares, is one that the tables do not cover.
static void checkUnknownCalls(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  StringSet<> Pasted;
  for (const PastedName &Each : Code.facts<findPastedNames>())
    Pasted.insert(Each.Name);
  auto IsPlainCall = [&](TokenRef At) {
    const TokenFile &Tokens = Code.tokens(At.File);
    const Token &Before = Tokens.before(At.Index);
    auto SeesAll = [&](uint32_t Index) {
      return all_of(Code.units()[Index].Files, [&](FileId Id) {
        return Code.file(Id).MissingIncludes.empty();
      });
    };
    return Tokens.after(At.Index).is("(") &&
           (Before.is("return") ||
            Before.isOneOf({";", "{", "}", "(", "=", ")"})) &&
           Tokens[At.Index].Enclosing != NoIndex &&
           Code.file(Code.units()[Code.file(At.File).Units.front()].Main)
                   .Role != FileRole::Header &&
           all_of(Code.file(At.File).Units, SeesAll);
  };
  for (StringRef Name : Code.identifiers()) {
    if (!looksLikeToolkits(Name) || findName(Name) || Pasted.contains(Name) ||
        !all_of(Code.occurrences(Name), IsPlainCall))
      continue;
    for (TokenRef At : Code.occurrences(Name))
      if (!Ctx.isReplaced(Code.range(At)))
        Ctx.report(Level::Error, Code.range(At),
                   "'" + Name + "' is not in the tables of CUDA " +
                       cudaRelease() + ", and the project does not declare it");
  }
}

/// rocThrust and hipCUB name their own namespaces from the top.
static void checkWrappedNamespaces(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (StringRef Name :
       {"THRUST_CUB_WRAPPED_NAMESPACE", "THRUST_WRAPPED_NAMESPACE",
        "CUB_WRAPPED_NAMESPACE", "THRUST_NS_PREFIX", "CUB_NS_PREFIX"})
    for (TokenRef At : Code.macroDefinitions(Name))
      if (!Code.tokens(At.File).directiveOf(At.Index)->Body.empty())
        reportMissing(Ctx, Code.range(At), Name,
                      "ROCm's libraries cannot be put in another namespace; "
                      "drop it, and alias theirs");
}

void reportDynamicParallelism(RuleContext &Ctx);
void reportHostCalls(RuleContext &Ctx);

void runUnsupported(RuleContext &Ctx) {
  checkHeaders(Ctx);
  checkNames(Ctx);
  checkUnknownCalls(Ctx);
  checkWrappedNamespaces(Ctx);
  reportDynamicParallelism(Ctx);
  reportHostCalls(Ctx);
}

} // namespace wavelift
