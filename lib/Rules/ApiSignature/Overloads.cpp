// Finds overloads and specialisations for types that become one in HIP.
//
//   const char *describe(cudaError_t);  const char *describe(hipError_t);
//   const char *describe(CUresult);     template <class = void>
//                                       const char *describe(hipError_t);
//
// The template yields to the plain function where both are compiled, and serves
// where it is alone. That is right only for the two status types, whose values
// then mean the same. Handles of two libraries do not, and are reported.
//
// The same device settles overloads for a half and for a pair of halves, which
// are ambiguous for a float since HIP's pairs convert from any number.

#include "ApiSignature.h"
#include "wavelift/Analysis/Outline.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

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

/// Only the first declaration that a compiler meets may have the default.
static void makeTemplate(const Program &Code, Fix &Remedy, const Overload &Each,
                         bool IsFirst) {
  Range Start = Code.range({Each.File, Each.Head->First});
  Remedy.insertBefore(
      Start, Twine("template <class") + (IsFirst ? " = void>\n" : ">\n") +
                 Code.sources()[Each.File].indentAt(Start.Begin));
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
  auto IsDeclaration = [](const Overload *Each) {
    return Each->Head->Body == NoIndex;
  };
  std::stable_partition(Declarations.begin(), Declarations.end(),
                        IsDeclaration);
  for (const Overload *Each : Declarations)
    makeTemplate(Code, Remedy, *Each, Each == Declarations.front());
}

static std::map<std::string, std::vector<Overload>>
findOverloads(const Program &Code) {
  std::map<std::string, std::vector<Overload>> ByName;
  for (const ProgramFile &File : Code.files())
    for (const FunctionHead &Head :
         Code.facts<findOutlines>()[File.id()].Functions) {
      Overload New{File.id(), &Head, {}};
      if (Code.branch(New.name()).Compiled <= BranchUse::Never)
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

static void separateMerged(RuleContext &Ctx, ArrayRef<Overload> All) {
  const Program &Code = Ctx.Code;
  if (all_of(All, [](const Overload &Each) {
        return !Each.Types.MergesStatuses && !Each.Types.MergesOthers;
      }))
    return;
  SmallVector<const Overload *> Settled;
  for (const Overload &Later : All) {
    auto Meets = [&](const Overload &Other) {
      return !areExclusive(Code, Other.name(), Later.name());
    };
    // Of the declarations of two overloads, the very first decides the order.
    const auto *First = find_if(All, [&](const Overload &Each) {
      return Each.Types.InHip == Later.Types.InHip && Meets(Each);
    });
    if (First == All.end() || !First->Types.collidesWith(Later.Types) ||
        any_of(Settled, [&](const Overload *Each) {
          return Each->Types.InCuda == Later.Types.InCuda && Meets(*Each);
        }))
      continue;
    Settled.push_back(&Later);
    yieldToEarlier(Ctx, Later, *First, All);
  }
}

/// The parameters by value, with "half" and "pair" for the 16-bit types.
static std::string widthsOf(const Program &Code, const Overload &Each) {
  const TokenFile &File = Code.tokens(Each.File);
  std::string Widths;
  for (TokenSpan Parameter : Each.Head->Parameters.Arguments) {
    for (const Token &T : typeOf(File.tokens(Parameter)))
      if (T.isOneOf({"half", "__half", "nv_bfloat16", "__nv_bfloat16"}))
        Widths += "half";
      else if (T.isOneOf(
                   {"half2", "__half2", "nv_bfloat162", "__nv_bfloat162"}))
        Widths += "pair";
      else if (!T.isOneOf({"const", "&"}))
        Widths += T.Text;
    Widths += ',';
  }
  return Widths;
}

static std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

/// Whether the function is a constructor, or is seen to be given a number.
static bool mayGetNumber(const Program &Code, const Overload &Each) {
  StringRef Name = Code.token(Each.name()).Text;
  if (StringRef(Each.Head->QualifiedName).ends_with((Name + "::" + Name).str()))
    return true;
  return any_of(Code.occurrences(Name), [&](TokenRef At) {
    const TokenFile &File = Code.tokens(At.File);
    auto IsFloat = [&](TokenRef Use) {
      return Use.File == At.File &&
             File.before(Use.Index).isOneOf({"float", "double"});
    };
    auto IsNumber = [&](TokenSpan Argument) {
      const Token &Last = File[Argument.End - 1];
      return Last.Kind == TokenKind::Number ||
             (Last.isIdentifier() &&
              any_of(Code.occurrences(Last.Text), IsFloat));
    };
    std::optional<CallTokens> Call = File.callAfter(At.Index, true);
    return Call && any_of(Call->Arguments, IsNumber);
  });
}

static void preferHalves(RuleContext &Ctx, ArrayRef<Overload> All) {
  const Program &Code = Ctx.Code;
  for (const Overload &Pair : All) {
    std::string Widths = widthsOf(Code, Pair);
    if (!StringRef(Widths).contains("pair,") || Pair.Head->TemplateParameters)
      continue;
    auto CountWith = [&](StringRef Type) {
      return count_if(All, [&](const Overload &Other) {
        return widthsOf(Code, Other) == replaceAll(Widths, "pair", Type) &&
               !areExclusive(Code, Other.name(), Pair.name());
      });
    };
    if (!CountWith("half") || CountWith("float") || !mayGetNumber(Code, Pair))
      continue;
    // A template's definition must be in view of all its callers.
    if (CountWith("pair") == 1 && Pair.Head->Body != NoIndex &&
        canBeTemplate(Code, Pair))
      makeTemplate(Code,
                   Ctx.change(Code.range(Pair.name()),
                              "let the overload for one half take numbers"),
                   Pair, /*IsFirst=*/true);
    else if (Pair.Head->Body != NoIndex)
      Ctx.report(Level::Warning, Code.range(Pair.name()),
                 "HIP's pairs of halves convert from any number, so a call "
                 "with a float is ambiguous; convert the argument to a half");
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

void separateOverloads(RuleContext &Ctx) {
  for (const auto &[Name, All] : findOverloads(Ctx.Code))
    if (All.size() > 1) {
      separateMerged(Ctx, All);
      preferHalves(Ctx, All);
    }
  reportSpecialisations(Ctx);
}

} // namespace wavelift
