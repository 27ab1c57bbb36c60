#include "wavelift/Frontend/Conditions.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift {
namespace {

using Value = std::optional<int64_t>;

int precedenceOf(StringRef Operator) {
  return StringSwitch<int>(Operator)
      .Cases({"*", "/", "%"}, 10)
      .Cases({"+", "-"}, 9)
      .Cases({"<<", ">>"}, 8)
      .Cases({"<", ">", "<=", ">="}, 7)
      .Cases({"==", "!="}, 6)
      .Case("&", 5)
      .Case("^", 4)
      .Case("|", 3)
      .Cases({"&&", "and"}, 2)
      .Cases({"||", "or"}, 1)
      .Default(0);
}

Value combine(StringRef Operator, Value Left, Value Right) {
  if (int Level = precedenceOf(Operator); Level <= 2) {
    bool Decisive = Level == 1;
    if ((Left && bool(*Left) == Decisive) ||
        (Right && bool(*Right) == Decisive))
      return Decisive;
    return Left && Right ? Value(!Decisive) : std::nullopt;
  }
  if (!Left || !Right)
    return std::nullopt;
  int64_t A = *Left, B = *Right;
  if (Operator == "/" || Operator == "%")
    return B <= 0 ? std::nullopt : Value(Operator == "/" ? A / B : A % B);
  return StringSwitch<int64_t>(Operator)
      .Case("*", uint64_t(A) * B)
      .Case("+", uint64_t(A) + B)
      .Case("-", uint64_t(A) - B)
      .Case("<<", uint64_t(A) << (B & 63))
      .Case(">>", A >> (B & 63))
      .Case("<", A < B)
      .Case(">", A > B)
      .Case("<=", A <= B)
      .Case(">=", A >= B)
      .Case("==", A == B)
      .Case("!=", A != B)
      .Case("&", A & B)
      .Case("^", A ^ B)
      .Default(A | B);
}

class Evaluator {
public:
  Evaluator(ArrayRef<Token> Rest, MacroLookup Lookup)
      : Rest(Rest), Lookup(Lookup) {}

  Value run() {
    // Each token can cost a level of recursion.
    constexpr size_t MostTokens = 2000;
    if (Rest.size() > MostTokens)
      return std::nullopt;
    Value Result = binary(1);
    return Rest.empty() ? Result : std::nullopt;
  }

private:
  bool take(StringRef Text) {
    if (Rest.empty() || !Rest.front().is(Text))
      return false;
    Rest = Rest.drop_front();
    return true;
  }

  Value binary(int Lowest) {
    Value Left = unary();
    while (!Rest.empty() && precedenceOf(Rest.front().Text) >= Lowest) {
      StringRef Operator = Rest.consume_front().Text;
      Left = combine(Operator, Left, binary(precedenceOf(Operator) + 1));
    }
    return Left;
  }

  Value unary() {
    if (take("!") || take("not"))
      return combine("==", unary(), 0);
    if (take("-"))
      return combine("-", 0, unary());
    if (take("~"))
      return combine("^", unary(), -1);
    if (take("(")) {
      Value Inner = binary(1);
      return take(")") ? Inner : std::nullopt;
    }
    if (take("defined"))
      return isDefined();
    return Rest.empty() ? std::nullopt : operand(Rest.consume_front());
  }

  Value isDefined() {
    bool IsParenthesised = take("(");
    if (Rest.empty())
      return std::nullopt;
    Value Result = Lookup(Rest.consume_front()).IsDefined;
    return !IsParenthesised || take(")") ? Result : std::nullopt;
  }

  Value operand(const Token &T) {
    if (uint64_t Number; T.Kind == TokenKind::Number &&
                         !T.Text.rtrim("uUlL").getAsInteger(0, Number))
      return Number;
    if (T.isOneOf({"true", "false"}))
      return T.is("true");
    if (!T.isIdentifier())
      return std::nullopt;
    if (!take("("))
      return Lookup(T).Value;
    for (int Depth = 1; Depth > 0 && !Rest.empty(); Rest = Rest.drop_front())
      Depth += Rest.front().is("(") - Rest.front().is(")");
    return std::nullopt;
  }

  ArrayRef<Token> Rest;
  MacroLookup Lookup;
};

Value ownCondition(const TokenFile &File, const Branch &Arm,
                   MacroLookup Lookup) {
  const Directive &Opener = File.directives()[Arm.Opener];
  if (Opener.Kind == DirectiveKind::Else || Arm.IsIncludeGuard)
    return true;
  StringRef Keyword = File[Opener.All.First + 1].Text;
  if (!Keyword.ends_with("def") || Opener.Body.empty())
    return evaluateTokens(File.tokens(Opener.Body), Lookup);
  return combine("!=", Lookup(File[Opener.Body.First]).IsDefined,
                 Keyword.ends_with("ndef"));
}

} // namespace

Value evaluateTokens(ArrayRef<Token> Expression, MacroLookup Lookup) {
  return Evaluator(Expression, Lookup).run();
}

std::optional<bool> isSelected(const TokenFile &File, uint32_t BranchIndex,
                               MacroLookup Lookup) {
  if (BranchIndex == 0)
    return true;
  ArrayRef<Branch> Arms = File.branches();
  Value Selected = ownCondition(File, Arms[BranchIndex], Lookup);
  for (uint32_t I = Arms[BranchIndex].Previous; I != NoIndex;
       I = Arms[I].Previous)
    Selected = combine("&&", Selected,
                       combine("==", ownCondition(File, Arms[I], Lookup), 0));
  return Selected ? std::optional<bool>(*Selected != 0) : std::nullopt;
}

} // namespace wavelift
