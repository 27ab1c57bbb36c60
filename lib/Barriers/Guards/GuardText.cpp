#include "FunctionRewriter.h"

using namespace llvm;

namespace wavelift::guards {

GuardText::GuardText(FunctionRewriter &All)
    : Code(All.Log.Code), Read(All.Log.Read), In(All.In), Log(All.Log),
      Source(All.Log.Code, All.Log.Read, All.In, All.Level) {}

std::string GuardText::text(const Node &N, ArrayRef<Edit> Changes) {
  std::optional<std::string> Text = source().text(N.Spelled, N, Changes);
  if (!Text)
    Log.decline(N, "this code is put together by macros");
  return Text.value_or("");
}

std::string GuardText::operand(const Node &N) {
  const Node &Bare = *withoutCasts(&N);
  bool IsLoose = Bare.Kind == NodeKind::Conditional ||
                 Bare.Kind == NodeKind::Assign ||
                 Bare.Op == Operator::LogicalOr || Bare.Op == Operator::Comma;
  return IsLoose ? "(" + text(N) + ")" : text(N);
}

std::string GuardText::textOf(const Guard &G) {
  UsedGuard |= !G.empty();
  return join(map_range(G, [](const Clause &C) { return C.Text; }), " && ");
}

Lines GuardText::copy(const Item &Each, ArrayRef<Edit> Changes) {
  const SourceLines &Source = source();
  Range Where = Each.Text;
  bool IsInside =
      all_of(Changes, [&](auto &E) { return Where.contains(E.Where); });
  if (!IsInside)
    Where = Source.innerText(Each.front());
  std::optional<std::string> Text = Source.text(Where, Each.front(), Changes);
  if (!Text)
    return Log.decline(Each.front(), "this code is put together by macros");
  if (!(IsInside && Where == Source.withTrailer(Each.front().Site)) &&
      !StringRef(*Text).ends_with(';') && !StringRef(*Text).ends_with('}'))
    *Text += ';';
  return Source.split(*Text, Where);
}

Lines GuardText::guarded(const Guard &G, Lines Body, bool NeedsBraces) {
  if (G.empty() || Body.empty())
    return Body;
  std::string Head = "if (" + textOf(G) + ")";
  constexpr size_t LongLine = 90;
  if (NeedsBraces || Body.size() != 1 ||
      Head.size() + Body[0].size() > LongLine)
    return source().braced(Head, std::move(Body));
  return {Head + " " + Body[0]};
}

/// The name of the type that a variable's declarator starts from.
static std::string typeNameOf(const Program &Code, const Variable *Var) {
  if (!Var || !Var->TypeRange)
    return "";
  const TokenFile &Tokens = Code.tokens(Var->TypeRange.File);
  std::string Name;
  for (const Token &Each : Tokens.tokens(Tokens.span(Var->TypeRange))) {
    if (Each.isOneOf({"auto", "unsigned", "signed", "long", "short", "int",
                      "char", "float", "double", "typename", "struct"}))
      return "";
    if (!Each.isOneOf({"const", "volatile", "extern", "__shared__"}))
      Name += Each.Text;
  }
  return Name;
}

std::string GuardText::orElse(const Guard &G, const std::string &Value,
                              const Type *Of, const Node &At,
                              const Variable *Like) {
  if (G.empty())
    return Value;
  if (StringRef(Value).starts_with('{'))
    Log.decline(At, "idle threads would evaluate this list");
  std::optional<std::string> Zero = zeroOf(*Of, At, Like);
  if (!Zero)
    Log.decline(At, "idle threads would need a value of this type");
  return textOf(G) + " ? " + Value + " : " + Zero.value_or("");
}

/// A zero that leaves the type of a `?:` as it is.
std::optional<std::string> GuardText::zeroOf(const Type &Of, const Node &At,
                                             const Variable *Like) const {
  if (Of.Kind == TypeKind::Pointer || Of.Kind == TypeKind::Bool)
    return Of.Kind == TypeKind::Bool ? "false" : "nullptr";
  if (Of.Kind == TypeKind::Array || Of.Kind == TypeKind::Reference)
    return std::nullopt;
  // In a template, another instance may have another type.
  bool IsOpen = In.Pattern || In.IsDependent;
  auto IsNarrow = [](const Type *T) {
    return T && T->Kind == TypeKind::Integer && T->Size < 4;
  };
  bool NeedsName = !Of.Name.empty() || IsNarrow(&Of);
  if (std::string Name = typeNameOf(Code, Like);
      !Name.empty() && (IsOpen || NeedsName))
    return Name + "()";
  if (!IsOpen && !Of.Name.empty() && Of.Arguments.empty())
    return (Of.Name + "()").str();
  bool IsAlike = all_of(Code.copiesOf(In), [&](const Function *Copy) {
    return !anyNode(Copy->Body, [&](const Node &N) {
      const Type *Other = N.Var && !N.Of ? N.Var->Of : N.Of;
      return N.Site == At.Site && N.Kind == At.Kind && Other &&
             (IsNarrow(Other) || IsNarrow(&Of)) && Other->Size != 0 &&
             (Other->Size != Of.Size || Other->IsSigned != Of.IsSigned);
    });
  });
  if (!IsAlike || !Of.Name.empty())
    return std::nullopt;
  if (!IsNarrow(&Of))
    return "0";
  // `char` and `signed char` look alike here, and their declarations say which.
  if (Of.Size == 1 && Of.IsSigned)
    return Like && Like->TypeRange &&
                   Code.text(Like->TypeRange).contains("signed")
               ? "(signed char)0"
               : "char(0)";
  return Of.Size == 1  ? "(unsigned char)0"
         : Of.IsSigned ? "short(0)"
                       : "(unsigned short)0";
}

Lines GuardText::looseComments(const Node &Control) {
  Range Whole = ownText(Control);
  Lines Comments;
  if (!source().isAtLevel(Whole))
    return Comments;
  auto IsLoose = [&](Range At) {
    return Whole.contains(At) &&
           none_of(Control.Children, [&](const Node *Part) {
             bool IsKept =
                 Part && (isStatement(*Part) || Control.Kind == NodeKind::If);
             return IsKept && source().withTrailer(Part->Site).contains(At);
           });
  };
  const TokenFile &Tokens = Code.tokens(Whole.File);
  for (const Directive &Each : Tokens.directives())
    if (Each.Kind != DirectiveKind::Pragma && IsLoose(Tokens.range(Each.All)))
      return Log.decline(Control, "a directive is inside this statement");
  std::optional<CallTokens> Head = Tokens.callAfter(Tokens.at(Whole.Begin));
  for (Range Comment : Tokens.comments())
    if (IsLoose(Comment) &&
        !(isLoop(Control) && Head && Comment.Begin < Tokens[Head->Close].Begin))
      append_range(Comments, source().split(Read(Comment), Comment));
  return Comments;
}

static Range headAt(const Program &Code, TokenRef Keyword) {
  const TokenFile &Tokens = Code.tokens(Keyword.File);
  std::optional<CallTokens> Head = Tokens.callAfter(Keyword.Index);
  return Head && Code.token(Keyword).isOneOf({"for", "while"})
             ? Tokens.range({Keyword.Index, Head->Close + 1})
             : Range();
}

Range GuardText::headRangeOf(const Node &Loop) const {
  Range Whole = source().innerText(Loop);
  if (Range Head = Whole ? headAt(Code, Code.tokenAt(Whole)) : Range())
    return Head;
  std::vector<TokenRef> Macros =
      Code.macroDefinitions(Code.token(Code.tokenAt(Loop.Site)).Text);
  if (Macros.size() != 1)
    return {};
  const TokenFile &Tokens = Code.tokens(Macros[0].File);
  const Directive &Macro = *Tokens.directiveOf(Macros[0].Index);
  if (Macro.Body.empty())
    return {};
  Range Body = Tokens.range(Macro.Body);
  return headAt(Code, Code.tokenAt(Body)) == Body ? Body : Range();
}

std::string GuardText::headOf(const Node &Loop, ArrayRef<Edit> Changes) {
  std::optional<std::string> Text =
      source().text(headRangeOf(Loop), Loop, Changes);
  if (!Text)
    Log.decline(Loop, "this code is put together by macros");
  return Text.value_or("");
}

std::string GuardText::negated(const Node &Condition) {
  static constexpr std::pair<Operator, StringLiteral> Opposites[] = {
      {Operator::Less, ">="},     {Operator::Greater, "<="},
      {Operator::LessEqual, ">"}, {Operator::GreaterEqual, "<"},
      {Operator::Equal, "!="},    {Operator::NotEqual, "=="}};
  if (Condition.Op == Operator::Not && Condition[0]->Of->Kind == TypeKind::Bool)
    return operand(*Condition[0]);
  if (Condition.Kind == NodeKind::Binary && Condition.SiteIsExact &&
      Condition[0]->SiteIsExact && Condition[1]->SiteIsExact &&
      Condition[0]->Of->Kind == TypeKind::Integer) {
    const TokenFile &Tokens = Code.tokens(Condition.Site.File);
    TokenIndex At = Tokens.span(Condition[0]->Site).End;
    while (Tokens[At].is(")"))
      ++At;
    for (auto [Op, Opposite] : Opposites)
      if (Condition.Op == Op && Condition.Site.contains(Tokens.range(At)))
        return text(Condition, Edit{Tokens.range(At), Opposite.str()});
  }
  return "!(" + text(Condition) + ")";
}

bool isNumber(const Node &N) {
  return N.IsConstant && !anyNode(&N, [](const Node &Part) {
           return !Part.Name.empty() ||
                  (Part.Var && Part.Var->Class != Storage::Global);
         });
}

void dropImplied(Guard &G, StringRef Thread, int64_t Limit) {
  erase_if(G, [&](const Clause &Outer) {
    if (!Outer.From || Outer.From->Op != Operator::Less)
      return false;
    const Node &Bound = *withoutCasts((*Outer.From)[1]);
    return isNumber(Bound) && Limit <= Bound.Value &&
           StringRef(Outer.Text).starts_with((Thread + " <").str());
  });
}

void GuardText::dropImpliedBy(const Node &Test, Guard &G) {
  if (Test.Op != Operator::Less && Test.Op != Operator::Equal)
    return;
  const Node &Bound = *withoutCasts(Test[1]);
  if (isNumber(Bound) && Bound.Value >= 0)
    dropImplied(G, text(*Test[0]), Bound.Value + (Test.Op == Operator::Equal));
}

} // namespace wavelift::guards
