// Finds what HIP's names make equal: overloads and specialisations for types
// that become one, and `case` labels for enumerators that become one.
//
//   const char *describe(cudaError_t);  const char *describe(hipError_t);
//   const char *describe(CUresult);     template <class = void>
//                                       const char *describe(hipError_t);
//
// The template yields to the plain function where both are compiled, and serves
// where it is alone. That is right only for the two status types, whose values
// then mean the same. Handles of two libraries do not, and are reported.

#include "ApiSignature.h"
#include "Outline.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

/// Defined in a dual-style build for AMD. A test of the platform's own macro
/// would hide the label's name from the next port.
static constexpr StringLiteral MappedMacro = "WAVELIFT_CUDA_TO_HIP_H";

namespace {

/// A list of types, written so that equal types have equal text.
struct TypeList {
  std::string InCuda, InHip;
  bool MergesStatuses = false;
  bool MergesOthers = false;

  bool collidesWith(const TypeList &Other) const {
    return InHip == Other.InHip && InCuda != Other.InCuda;
  }
};

struct Overload {
  FileId File;
  const FunctionHead *Head;
  TypeList Types;

  TokenRef name() const { return {File, Head->Name}; }
};

} // namespace

/// A parameter without its name and its default.
static ArrayRef<Token> typeOf(ArrayRef<Token> Parameter) {
  Parameter = Parameter.take_until([](const Token &T) { return T.is("="); });
  if (Parameter.size() < 2 || !Parameter.back().isIdentifier() ||
      Parameter.back().isOneOf({"int", "long", "short", "char", "const"}))
    return Parameter;
  auto IsQualifier = [](const Token &T) {
    return T.isOneOf({"const", "enum", "struct"});
  };
  bool IsType = Parameter.end()[-2].is("::") ||
                all_of(Parameter.drop_back(), IsQualifier);
  return IsType ? Parameter : Parameter.drop_back();
}

static void append(TypeList &List, ArrayRef<Token> Type) {
  bool IsByValue =
      none_of(Type, [](const Token &T) { return T.isOneOf({"*", "&"}); });
  for (const Token &T : Type) {
    if (T.isOneOf({"enum", "struct"}) || (IsByValue && T.is("const")))
      continue;
    const MergeEntry *Merge = findMerge(T.Text);
    List.InCuda += Merge ? Merge->InCuda : T.Text;
    List.InHip += Merge ? Merge->InHip : T.Text;
    if (Merge)
      (Merge->InHip == "hipError_t" ? List.MergesStatuses : List.MergesOthers) =
          true;
  }
  List.InCuda += ',';
  List.InHip += ',';
}

/// Whether no build can have both: they are in two arms of one conditional.
static bool areExclusive(const Program &Code, TokenRef A, TokenRef B) {
  if (A.File != B.File)
    return !Code.shareUnit(A.File, B.File);
  const TokenFile &File = Code.tokens(A.File);
  ArrayRef<Branch> Branches = File.branches();
  for (uint32_t Own = File[std::min(A, B).Index].InBranch; Own != NoIndex;
       Own = Branches[Own].Parent)
    for (uint32_t Arm = Branches[Own].Next; Arm != NoIndex;
         Arm = Branches[Arm].Next)
      if (File.isWithin(File[std::max(A, B).Index].InBranch, Arm))
        return true;
  return false;
}

static void reportTypes(RuleContext &Ctx, TokenRef Later, TokenRef Earlier,
                        StringRef What) {
  Ctx.report(Level::Error, Ctx.Code.range(Later),
             "this " + What + " of '" + Ctx.Code.token(Later).Text +
                 "' redefines another, since HIP makes one type of the two; "
                 "give them different names, or wrap each type in a struct")
      .note(Ctx.Code.range(Earlier), "the other one is here");
}

static bool canBeTemplate(const Program &Code, const Overload &Each) {
  const TokenFile &File = Code.tokens(Each.File);
  auto Forbids = [](const Token &T) {
    return T.isOneOf({"virtual", "friend", "extern"});
  };
  return !Each.Head->TemplateParameters &&
         none_of(File.tokens({Each.Head->First, Each.Head->Name}), Forbids);
}

/// Makes a template of \p Later in all of its declarations, which \p All holds.
static void yieldToEarlier(RuleContext &Ctx, const Overload &Later,
                           const Overload &Earlier, ArrayRef<Overload> All) {
  const Program &Code = Ctx.Code;
  SmallVector<const Overload *> Declarations;
  for (const Overload &Each : All)
    if (Each.Types.InCuda == Later.Types.InCuda &&
        !areExclusive(Code, Each.name(), Later.name()))
      Declarations.push_back(&Each);
  bool IsStatusOnly = Later.Types.MergesStatuses && !Later.Types.MergesOthers;
  if (!IsStatusOnly || !all_of(Declarations, [&](const Overload *Each) {
        return canBeTemplate(Code, *Each);
      }))
    return reportTypes(Ctx, Later.name(), Earlier.name(), "overload");

  Fix &Remedy =
      Ctx.report(Level::Warning, Code.range(Later.name()),
                 "HIP has one status type for the driver and the runtime, so "
                 "this overload redefines another; that one will serve both")
          .note(Code.range(Earlier.name()), "the other one is here")
          .fix("make this overload a template, which yields to the other");
  // Only the first declaration that a compiler meets may have the default.
  auto IsDeclaration = [](const Overload *Each) {
    return Each->Head->Body == NoIndex;
  };
  std::stable_partition(Declarations.begin(), Declarations.end(),
                        IsDeclaration);
  for (const Overload *Each : Declarations) {
    Range Start = Code.range({Each->File, Each->Head->First});
    Remedy.insertBefore(
        Start, Twine(Each == Declarations.front() ? "template <class = void>\n"
                                                  : "template <class>\n") +
                   Code.sources()[Each->File].indentAt(Start.Begin));
  }
}

static std::map<std::string, std::vector<Overload>>
findOverloads(const Program &Code) {
  std::map<std::string, std::vector<Overload>> ByName;
  for (const ProgramFile &File : Code.files())
    for (const FunctionHead &Head :
         Code.facts<findOutlines>()[File.id()].Functions) {
      Overload New{File.id(), &Head, {}};
      if (Code.branch(New.name()).Compiled <= Reach::Never)
        continue;
      for (TokenSpan Parameter : Head.Parameters.Arguments)
        append(New.Types, typeOf(File.Tokens.tokens(Parameter)));
      // Templates collide only with templates.
      if (Head.TemplateParameters && !Head.TemplateParameters->empty())
        New.Types.InHip += "template";
      ByName[Head.QualifiedName].push_back(std::move(New));
    }
  return ByName;
}

static void separateOverloads(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (const auto &[Name, All] : findOverloads(Code)) {
    if (all_of(All, [](const Overload &Each) {
          return !Each.Types.MergesStatuses && !Each.Types.MergesOthers;
        }))
      continue;
    std::set<const Overload *> Settled;
    for (const Overload &Later : All) {
      auto Meets = [&](const Overload &Other) {
        return !areExclusive(Code, Other.name(), Later.name());
      };
      // Of the declarations of two overloads, the very first decides the order.
      const auto First = find_if(All, [&](const Overload &Each) {
        return Each.Types.InHip == Later.Types.InHip && Meets(Each);
      });
      if (First == All.end() || !First->Types.collidesWith(Later.Types) ||
          any_of(Settled, [&](const Overload *Each) {
            return Each->Types.InCuda == Later.Types.InCuda && Meets(*Each);
          }))
        continue;
      Settled.insert(&Later);
      yieldToEarlier(Ctx, Later, *First, All);
    }
  }
}

static void reportSpecialisations(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  StringMap<std::vector<std::pair<TokenRef, TypeList>>> ByName;
  for (TokenRef At : Code.occurrences("template")) {
    const TokenFile &File = Code.tokens(At.File);
    TokenRef Name{At.File, At.Index + 4};
    if (!File.after(At.Index, 2).is(">") ||
        !File.after(At.Index, 3).isOneOf({"struct", "class"}) ||
        !File.after(Name.Index).is("<"))
      continue;
    std::optional<TokenIndex> Close = File.closingAngle(Name.Index + 1);
    if (!Close)
      continue;
    TypeList Types;
    append(Types, File.tokens({Name.Index + 2, *Close}));
    auto &Earlier = ByName[Code.token(Name).Text];
    for (const auto &[Other, OtherTypes] : Earlier)
      if (Types.collidesWith(OtherTypes) && !areExclusive(Code, Other, Name))
        reportTypes(Ctx, Name, Other, "specialisation");
    Earlier.emplace_back(Name, std::move(Types));
  }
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
    Remedy
        .insertBefore(IsAlone ? Line : Where,
                      Twine(IsAlone ? "" : "\n") +
                          "#ifndef " + MappedMacro + "\n")
        .insertAfter(Where, IsAlone ? "\n#endif" : "\n#endif\n");
  else if (IsAlone)
    Remedy.replace({At.File, Line.Begin,
                    Source.offsetOfLine(Source.locate(Line.Begin).Line + 1)},
                   "");
  else
    Remedy.replace(Where, "");
}

static void separateLabels(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::map<TokenRef, TokenSpan> Labels;
  for (StringRef Name : Code.identifiers())
    if (findMerge(Name))
      for (TokenRef At : Code.toolkitUses(Name))
        if (std::optional<TokenSpan> Label = labelAround(Code, At);
            Label && !Code.tokens(At.File)[Label->First - 1].is(MappedMacro))
          Labels.emplace(At, *Label);

  // By the brace that opens the switch, and the value in HIP.
  std::map<std::pair<TokenRef, StringRef>, TokenRef> First;
  for (auto [At, Label] : Labels) {
    TokenRef Switch{At.File, Code.tokens(At.File)[Label.First].Enclosing};
    StringRef Value = findMerge(Code.token(At).Text)->InHip;
    auto [Slot, IsNew] = First.try_emplace({Switch, Value}, At);
    if (!IsNew && Switch.Index != NoIndex &&
        !areExclusive(Code, Slot->second, At))
      dropLabel(Ctx, At, Label, Slot->second);
  }
}

void separateCollisions(RuleContext &Ctx) {
  separateOverloads(Ctx);
  reportSpecialisations(Ctx);
  separateLabels(Ctx);
}

} // namespace wavelift
