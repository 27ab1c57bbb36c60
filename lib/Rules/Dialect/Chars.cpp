// The members of char4 and kin are `signed char` in CUDA and `char` in HIP. The
// values are the same, but references, pointers and overloads tell them apart.
//
//   negate(v.x)   ->   negate(WAVELIFT_SIGNED(v.x))

#include "Dialect.h"
#include "wavelift/Analysis/Outline.h"

using namespace llvm;

namespace wavelift {

/// The names that are declared with such a vector type anywhere.
static StringSet<> charVectors(const Program &Code) {
  StringSet<> Types{"char1", "char2", "char3", "char4"}, Names;
  if (all_of(Types.keys(),
             [&](StringRef T) { return Code.occurrences(T).empty(); }))
    return Names;
  addTypeAliases(Code, Types);
  for (StringRef Type : Types.keys())
    for (TokenRef At : Code.occurrences(Type)) {
      const TokenFile &File = Code.tokens(At.File);
      TokenIndex I = At.Index + 1;
      while (File[I].isOneOf({"const", "&", "*", "__restrict__"}))
        ++I;
      for (; File[I].isIdentifier(); I += 2) {
        Names.insert(File[I].Text);
        if (!File[I + 1].is(",") ||
            File[I + 2].isOneOf({"const", "unsigned"}) ||
            !File[I + 3].isOneOf({",", ";", "="}))
          break;
      }
    }
  return Names;
}

/// The whole of `a.b[i].x`, given the vector's name `b`.
static std::optional<TokenSpan> memberAccess(const TokenFile &File,
                                             TokenIndex Name) {
  TokenIndex First = Name, Last = Name;
  while (File[Last + 1].is("[") && File[Last + 1].Partner != NoIndex)
    Last = File[Last + 1].Partner;
  if (!File[Last + 1].isOneOf({".", "->"}) ||
      !File[Last + 2].isOneOf({"x", "y", "z", "w"}))
    return std::nullopt;
  while (File.before(First).isOneOf({".", "->", "::"})) {
    First -= 2;
    while (File[First].is("]") && File[First].Partner != NoIndex)
      First = File[First].Partner - 1;
    if (!File[First].isIdentifier())
      return std::nullopt;
  }
  return TokenSpan{First, Last + 3};
}

static bool isSignedChar(ArrayRef<Token> Declaration) {
  std::string Text = joinTokens(Declaration);
  return StringRef(Text).contains("signedchar")
             ? !StringRef(Text).contains("unsigned")
             : any_of(Declaration,
                      [](const Token &T) { return T.is("int8_t"); });
}

/// Whether the span is a whole argument, for a parameter that minds its type.
static bool isTypedArgument(const Program &Code, FileId Id, TokenSpan Access) {
  const TokenFile &File = Code.tokens(Id);
  TokenIndex Callee = File[Access.First].Enclosing - 1;
  std::optional<CallTokens> Call = File.callAfter(Callee, true);
  if (!Call || !File[Callee].isIdentifier())
    return false;
  size_t Position =
      find_if(Call->Arguments,
              [&](TokenSpan Each) {
                return Each.First == Access.First && Each.End == Access.End;
              }) -
      Call->Arguments.begin();
  if (Position == Call->Arguments.size())
    return false;
  bool TakesSigned = false, Minds = false;
  for (auto [Other, Declared] : zip(Code.files(), Code.facts<findOutlines>()))
    for (const FunctionHead &Head : Declared.Functions) {
      if (!Other.Tokens[Head.Name].is(File[Callee].Text) ||
          Position >= Head.Parameters.Arguments.size())
        continue;
      ArrayRef<Token> Parameter =
          Other.Tokens.tokens(Head.Parameters.Arguments[Position]);
      TakesSigned |= isSignedChar(Parameter);
      Minds |= !isSignedChar(Parameter) ||
               any_of(Parameter, [](const Token &T) { return T.is("&"); });
    }
  return TakesSigned && Minds;
}

static bool isBound(const TokenFile &File, TokenSpan Access) {
  const Token &Before = File.before(Access.First);
  const Token &Earlier = File.before(Access.First, 2);
  if (Before.is("&"))
    return Earlier.isOneOf({"(", ",", "=", "{", "return"});
  return Before.is("=") && File.before(Access.First, 3).is("&") &&
         File[Access.End].is(";");
}

void signCharMembers(RuleContext &Context) {
  const Program &Code = Context.Code;
  StringSet<> Vectors = charVectors(Code);
  std::set<StringRef> Sorted(Vectors.keys().begin(), Vectors.keys().end());
  for (StringRef Name : Sorted)
    for (TokenRef At : Code.occurrences(Name)) {
      const TokenFile &File = Code.tokens(At.File);
      std::optional<TokenSpan> Access = memberAccess(File, At.Index);
      if (!Access || Code.isHipCode(At) ||
          !(isBound(File, *Access) || isTypedArgument(Code, At.File, *Access)))
        continue;
      Range Where = File.range(*Access);
      Context.change(Where, "keep the member a signed char")
          .insertBefore(Where, "WAVELIFT_SIGNED(")
          .insertAfter(Where, ")")
          .need(DialectHeader, Where);
    }
}

} // namespace wavelift
