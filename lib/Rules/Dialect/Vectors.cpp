// CUDA's vector types have no operators, so projects write their own. HIP's
// have element-wise ones, which tie with the project's where both operands are
// vectors, and beat them where a scalar operand needs a conversion.
//
//   float2 operator*(float2, float2)  ->  float2 WAVELIFT_PREFERRED
//   operator*(...)

#include "Dialect.h"
#include "wavelift/Analysis/Outline.h"

using namespace llvm;

namespace wavelift {
namespace {

struct Operand {
  /// Without `const` and `&`.
  std::string Type;
  StringRef Name;
  bool IsVector = false;
  bool IsOutput = false;
};

struct OperatorHead {
  StringRef Symbol;
  CallTokens Parameters;
  SmallVector<Operand, 2> Operands;

  bool assigns() const {
    return Symbol.ends_with("=") && Symbol != "==" && Symbol != "!=";
  }
};

constexpr std::pair<StringRef, StringRef> ElementTypes[] = {
    {"char", "signed char"},
    {"uchar", "unsigned char"},
    {"short", "short"},
    {"ushort", "unsigned short"},
    {"int", "int"},
    {"uint", "unsigned int"},
    {"long", "long"},
    {"ulong", "unsigned long"},
    {"longlong", "long long"},
    {"ulonglong", "unsigned long long"},
    {"float", "float"},
    {"double", "double"}};

} // namespace

std::set<std::string> builtinVectors(const Program &Code) {
  std::set<std::string> Types;
  for (StringRef Element : make_first_range(ElementTypes))
    for (char Size : StringRef("1234"))
      Types.insert(Element.str() + Size);
  for (auto [File, Declared] : zip(Code.files(), Code.facts<findOutlines>()))
    for (const ClassHead &Class : Declared.Classes)
      if (File.InDeviceUnit && File.Tokens.isUnconditional(Class.Name))
        Types.erase(File.Tokens[Class.Name].Text.str());
  return Types;
}

static StringSet<> vectorTypes(const Program &Code) {
  StringSet<> Types{"cuComplex",          "cuFloatComplex",  "cuDoubleComplex",
                    "cufftComplex",       "hipComplex",      "hipFloatComplex",
                    "cufftDoubleComplex", "hipDoubleComplex"};
  Types.insert_range(builtinVectors(Code));
  addTypeAliases(Code, Types);
  return Types;
}

static Operand readOperand(ArrayRef<Token> Tokens, const StringSet<> &Vectors) {
  Operand Result;
  bool IsConst = false;
  for (const Token &T : Tokens) {
    IsConst |= T.is("const");
    Result.IsOutput |= T.is("&") && !IsConst;
    if (T.isOneOf({"const", "&"}))
      continue;
    if (&T == &Tokens.back() && T.isIdentifier() && !Result.Type.empty() &&
        !T.isOneOf({"int", "long", "short", "char"}))
      Result.Name = T.Text;
    else
      Result.Type += (Result.Type.empty() ? "" : " ") + T.Text.str();
  }
  Result.IsVector = Vectors.contains(Result.Type);
  return Result;
}

static std::optional<OperatorHead> readOperator(const TokenFile &File,
                                                TokenIndex Keyword,
                                                const StringSet<> &Vectors) {
  std::optional<CallTokens> Call = File.callAfter(Keyword + 1, true);
  if (!Call || File.before(Keyword).isOneOf({".", "->", "::", "return"}))
    return std::nullopt;
  OperatorHead Head{File[Keyword + 1].Text, *Call, {}};
  for (TokenSpan Parameter : Call->Arguments)
    Head.Operands.push_back(readOperand(File.tokens(Parameter), Vectors));
  return Head;
}

/// The operators that HIP declares as ordinary functions and not as templates.
static bool tiesWithHip(const OperatorHead &Head) {
  if (Head.Operands.empty() || !Head.Operands[0].IsVector)
    return false;
  if (Head.Symbol == "++" || Head.Symbol == "--")
    return true;
  return Head.Operands.size() == 2 && Head.Operands[1].IsVector &&
         is_contained({"*", "/", "+=", "-=", "*=", "/="}, Head.Symbol);
}

/// Whether the body is, token for token, the usual element-wise definition.
static bool isElementWise(const TokenFile &File, const FunctionHead &Function,
                          const OperatorHead &Head) {
  if (Function.Body == NoIndex || File[Function.Body].Partner == NoIndex ||
      Head.Operands.size() != 2)
    return false;
  const Operand &Left = Head.Operands[0], &Right = Head.Operands[1];
  StringRef Vector = (Left.IsVector ? Left : Right).Type;
  StringRef Other = (Left.IsVector ? Right : Left).Type;
  if (!isDigit(Vector.back()) ||
      (Other != Vector && Other != Vector.drop_back() &&
       !is_contained(ElementTypes, std::pair(Vector.drop_back(), Other))))
    return false;
  auto Spell = [&](const Operand &A, const Operand &B) {
    SmallVector<std::string> Terms;
    for (char Field : StringRef("xyzw").take_front(Vector.back() - '0')) {
      auto Part = [&](const Operand &Of) {
        return Of.Name.str() + (Of.IsVector ? std::string{'.', Field} : "");
      };
      Terms.push_back(Part(A) + Head.Symbol.str() + Part(B));
    }
    return Head.assigns()
               ? join(Terms, ";") + ";"
               : "returnmake_" + Vector.str() + "(" + join(Terms, ",") + ");";
  };
  std::string Text =
      joinTokens(File.tokens({Function.Body + 1, File[Function.Body].Partner}));
  bool Commutes = Head.Symbol == "+" || Head.Symbol == "*";
  return Text == Spell(Left, Right) ||
         Text == Spell(Left, Right) + "return" + Left.Name.str() + ";" ||
         (Commutes && Text == Spell(Right, Left));
}

static void breakTie(RuleContext &Context, TokenRef Keyword,
                     const FunctionHead *SameAsHip) {
  const TokenFile &File = Context.Code.tokens(Keyword.File);
  Range Where = File.range(Keyword.Index);
  StringRef Title = "prefer the project's operator to HIP's";
  if (SameAsHip) {
    Range Start = File.range(SameAsHip->First);
    Context.change(Where, Title)
        .insertBefore(Start, "WAVELIFT_ELEMENT_WISE ")
        .need(DialectHeader, Start);
    return;
  }
  Context.change(Where, Title)
      .insertBefore(Where, "WAVELIFT_PREFERRED ")
      .need(DialectHeader, Where);
  if (Context.Code.file(Keyword.File).InHostUnit)
    Context.report(Level::Remark, Where,
                   "only Clang can prefer this operator to HIP's own; compile "
                   "the host files that use it with Clang");
}

/// Adds an overload that converts the scalar, so that HIP's is never chosen.
static void convertScalar(RuleContext &Context, FileId Id,
                          const FunctionHead &Function,
                          const OperatorHead &Head) {
  const TokenFile &File = Context.Code.tokens(Id);
  TokenIndex Close = File[Function.Body].Partner;
  if (Close == NoIndex || File[Close + 1].Text.starts_with("WAVELIFT_SCALAR_"))
    return;
  auto TypeText = [&](size_t I) {
    TokenSpan Span = Head.Parameters.Arguments[I];
    Span.End -= !Head.Operands[I].Name.empty();
    return Context.portedText(File.range(Span));
  };
  Range Start = File.range(Function.First);
  StringRef Indent = Context.Code.sources()[Id].indentAt(Start.Begin);
  Context
      .change(File.range(Function.Name),
              "use the project's operator for every scalar type")
      .insertAfter(File.range(Close),
                   "\n" + Indent + "WAVELIFT_SCALAR_" +
                       (Head.Operands[0].IsVector ? "RIGHT(" : "LEFT(") +
                       TypeText(0) + ", " + Head.Symbol + ", " + TypeText(1) +
                       ")")
      .need(DialectHeader, Start);
}

static bool isClassName(const Program &Code, StringRef Name) {
  return any_of(Code.occurrences(Name), [&](TokenRef At) {
    return any_of(
        Code.facts<findOutlines>()[At.File].Classes,
        [&](const ClassHead &Class) { return Class.Name == At.Index; });
  });
}

static bool takesScalar(const Program &Code, const OperatorHead &Head) {
  auto IsScalar = [&](const Operand &Each) {
    return !Each.IsVector && !Each.IsOutput && !isClassName(Code, Each.Type) &&
           Each.Type.find_first_of(":<*") == std::string::npos;
  };
  return Head.Operands.size() == 2 &&
         !is_contained({"<", ">", "<=", ">=", "&&", "||"}, Head.Symbol) &&
         ((Head.Operands[0].IsVector && IsScalar(Head.Operands[1])) ||
          (Head.Operands[1].IsVector && IsScalar(Head.Operands[0]) &&
           !Head.assigns()));
}

/// Whether a macro's operator may be for a vector type.
static bool mayTakeVectors(const Program &Code, TokenRef Keyword,
                           const OperatorHead &Head,
                           const StringSet<> &Vectors) {
  auto IsVector = [&](const Token &T) { return Vectors.contains(T.Text); };
  const TokenFile &File = Code.tokens(Keyword.File);
  const Directive &Macro = *File.macroAround(Keyword.Index);
  if (any_of(File.tokens({Head.Parameters.Open, Head.Parameters.Close}),
             [&](const Token &T) { return IsVector(T) || T.is("##"); }))
    return true;
  return any_of(Code.occurrences(Macro.Name), [&](TokenRef Use) {
    const TokenFile &User = Code.tokens(Use.File);
    std::optional<CallTokens> Call = User.callAfter(Use.Index);
    return Call && any_of(User.tokens({Call->Open, Call->Close}), IsVector);
  });
}

static void checkMacros(RuleContext &Context, const StringSet<> &Vectors) {
  const Program &Code = Context.Code;
  for (TokenRef At : Code.occurrences("operator")) {
    const TokenFile &File = Code.tokens(At.File);
    if (!File.macroAround(At.Index) || Code.isHipCode(At) ||
        File.before(At.Index).is("WAVELIFT_PREFERRED"))
      continue;
    std::optional<OperatorHead> Head = readOperator(File, At.Index, Vectors);
    if (!Head || Head->Operands.size() != 2 ||
        !mayTakeVectors(Code, At, *Head, Vectors))
      continue;
    breakTie(Context, At, nullptr);
    if (Head->Operands[0].Type != Head->Operands[1].Type)
      Context.report(Level::Warning, Code.range(At),
                     "HIP's element-wise operator is used instead of this one "
                     "where the scalar operand needs a conversion; if they "
                     "differ, cast the operand");
  }
}

/// HIP's templates are more specialised than `template <class V> V op(V, V)`.
static void checkTemplate(RuleContext &Context, FileId Id,
                          const FunctionHead &Function,
                          const OperatorHead &Head,
                          const StringSet<> &Vectors) {
  const TokenFile &File = Context.Code.tokens(Id);
  auto IsGeneric = [&](const Operand &Each) {
    return any_of(File.tokens(*Function.TemplateParameters),
                  [&](const Token &T) { return T.is(Each.Type); });
  };
  if (Function.Body == NoIndex || File[Function.Body].Partner == NoIndex ||
      none_of(Head.Operands, IsGeneric))
    return;
  bool ReadsElements =
      StringRef(
          joinTokens(File.tokens({Function.Body, File[Function.Body].Partner})))
          .contains(".x");
  bool OnlyGeneric = all_of(Head.Operands, [&](const Operand &Each) {
    return IsGeneric(Each) || Vectors.contains(Each.Type + "2");
  });
  if (ReadsElements && OnlyGeneric)
    Context.report(Level::Warning, File.range(Function.Name),
                   "for a built-in vector type, HIP's element-wise operator is "
                   "used instead of this template; if they differ, write the "
                   "operator for each vector type");
}

static void checkFile(RuleContext &Context, FileId Id,
                      const StringSet<> &Vectors) {
  const TokenFile &File = Context.Code.tokens(Id);
  for (const FunctionHead &Function :
       Context.Code.facts<findOutlines>()[Id].Functions) {
    TokenRef At{Id, Function.Name};
    if (!File[At.Index].is("operator") || Function.IsInClass ||
        Context.Code.isHipCode(At) ||
        File.before(At.Index).is("WAVELIFT_PREFERRED") ||
        File[Function.First].is("WAVELIFT_ELEMENT_WISE"))
      continue;
    std::optional<OperatorHead> Head = readOperator(File, At.Index, Vectors);
    if (!Head)
      continue;
    if (Function.TemplateParameters) {
      checkTemplate(Context, Id, Function, *Head, Vectors);
    } else if (tiesWithHip(*Head)) {
      // An inline definition is rarely declared elsewhere too.
      bool IsInline = any_of(
          File.tokens({Function.First, Function.Name}),
          [](const Token &T) { return T.Text.contains_insensitive("inline"); });
      breakTie(Context, At,
               IsInline && isElementWise(File, Function, *Head) ? &Function
                                                                : nullptr);
    } else if (takesScalar(Context.Code, *Head) && Function.Body != NoIndex &&
               !isElementWise(File, Function, *Head)) {
      convertScalar(Context, Id, Function, *Head);
    }
  }
}

void preferUsersOperators(RuleContext &Context) {
  const Program &Code = Context.Code;
  if (Code.occurrences("operator").empty())
    return;
  StringSet<> Vectors = vectorTypes(Code);
  for (const ProgramFile &File : Code.files())
    checkFile(Context, File.id(), Vectors);
  checkMacros(Context, Vectors);
}

} // namespace wavelift
