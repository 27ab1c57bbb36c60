// Leaves out a `case` label whose enumerator HIP makes equal to an earlier one.

#include "ApiSignature.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

/// Defined in a dual-style build for AMD. A test of the platform's own macro
/// would hide the label's name from the next port.
static constexpr StringLiteral MappedMacro = "WAVELIFT_LABELS_MERGE";

static Fix &defineMacro(Fix &Remedy) {
  Remedy.Aliases.push_back({Alias::Name, MappedMacro.str(), {"1"}});
  return Remedy;
}

/// The label around an enumerator: `case X:`, or a macro's call that makes one.
static std::optional<TokenSpan> labelAround(const Program &Code, TokenRef At) {
  const TokenFile &File = Code.tokens(At.File);
  if (File.before(At.Index).is("case") && File.after(At.Index).is(":"))
    return TokenSpan{At.Index - 1, At.Index + 2};
  TokenIndex Open = File[At.Index].Enclosing;
  if (!File[Open].is("(") || File[Open].Partner == NoIndex)
    return std::nullopt;
  auto MakesLabel = [&](TokenRef Macro) {
    const TokenFile &In = Code.tokens(Macro.File);
    return In[In.directiveOf(Macro.Index)->Body.First].is("case");
  };
  if (none_of(Code.macroDefinitions(File.before(Open).Text), MakesLabel))
    return std::nullopt;
  TokenIndex End = File[Open].Partner + 1;
  return TokenSpan{Open - 1, End + File[End].is(";")};
}

static void dropLabel(RuleContext &Ctx, TokenRef At, TokenSpan Label,
                      TokenRef Earlier) {
  const Program &Code = Ctx.Code;
  const TokenFile &File = Code.tokens(At.File);
  TokenIndex RunStart = Label.First;
  while (File.before(RunStart).is(":") && File.before(RunStart, 3).is("case"))
    RunStart -= 3;
  bool SharesCode = Earlier.Index > RunStart;
  bool CanEdit = !Ctx.isDual() || !File.directiveOf(At.Index);
  Level Severity = SharesCode ? Level::Change : Level::Warning;
  Finding &Found =
      Ctx.report(CanEdit ? Severity : Level::Error, Code.range(At),
                 "'" + Code.token(At).Text + "' is the same value as '" +
                     Code.token(Earlier).Text +
                     "' in HIP, so only that label's code can run for it")
          .note(Code.range(Earlier), "the other label is here");
  if (!CanEdit)
    return;

  const SourceFile &Source = Code.sources()[At.File];
  Range Where = File.range(Label), Line = Source.lineAt(Where.Begin);
  bool IsAlone = Source.text(Line).trim() == Source.text(Where);
  Fix &Remedy = Found.fix("leave out the label");
  if (Ctx.isDual())
    defineMacro(Remedy)
        .insertBefore(IsAlone ? Line : Where, Twine(IsAlone ? "" : "\n") +
                                                  "#ifndef " + MappedMacro +
                                                  "\n")
        .insertAfter(Where, IsAlone ? "\n#endif" : "\n#endif\n");
  else if (IsAlone)
    Remedy.replace({At.File, Line.Begin,
                    Source.offsetOfLine(Source.locate(Line.Begin).Line + 1)},
                   "");
  else
    Remedy.replace(Where, "");
}

void separateLabels(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::map<TokenRef, TokenSpan> Labels;
  for (StringRef Name : Code.identifiers())
    if (findMerge(Name))
      for (TokenRef At : Code.toolkitUses(Name))
        if (std::optional<TokenSpan> Label = labelAround(Code, At))
          Labels.emplace(At, *Label);

  // By the brace that opens the switch, and the value in HIP.
  std::map<std::pair<TokenRef, StringRef>, TokenRef> First;
  for (auto [At, Label] : Labels) {
    TokenRef Switch{At.File, Code.tokens(At.File)[Label.First].Enclosing};
    StringRef Value = findMerge(Code.token(At).Text)->InHip;
    if (Code.tokens(At.File)[Label.First - 1].is(MappedMacro)) {
      defineMacro(Ctx.change(Code.range(At), "keep the label out"));
      continue;
    }
    auto [Slot, IsNew] = First.try_emplace({Switch, Value}, At);
    if (!IsNew && Switch.Index != NoIndex &&
        !areExclusive(Code, Slot->second, At))
      dropLabel(Ctx, At, Label, Slot->second);
  }
}

} // namespace wavelift
