// Code that builds after renaming and means something else, since it bypasses
// the names: `(cublasOperation_t)1`, or a struct's fields given by position.

#include "ApiSignature.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

static TokenSpan insideOf(const TokenFile &File, TokenIndex Open) {
  TokenIndex Close = File[Open].Partner;
  return Close == NoIndex ? TokenSpan() : TokenSpan{Open + 1, Close};
}

/// What is cast to the type at \p Type, or the start of it. Empty if nothing
/// is.
static TokenSpan castOperand(const TokenFile &File, TokenIndex Type) {
  const Token &Before = File.before(Type), &Further = File.before(Type, 2);
  if (Further.is("static_cast") && File.after(Type, 2).is("("))
    return insideOf(File, Type + 2);
  if (File.after(Type).is("(") &&
      Before.isOneOf({"=", "(", ",", "return", "?", ":"}))
    return insideOf(File, Type + 1);
  if (!Before.is("(") || !File.after(Type).is(")") ||
      (Further.isIdentifier() && !Further.is("return")))
    return {};
  const Token &Operand = File.after(Type, 2);
  if (Operand.is("("))
    return insideOf(File, Type + 2);
  if (Operand.isIdentifier() || Operand.Kind == TokenKind::Number)
    return {Type + 2, Type + 3};
  return {};
}

static void checkCast(RuleContext &Ctx, TokenRef At, StringRef Change) {
  const TokenFile &File = Ctx.Code.tokens(At.File);
  StringRef Type = File[At.Index].Text;
  ArrayRef<Token> Operand = File.tokens(castOperand(File, At.Index));
  bool IsNumber = Operand.size() == 1 && Operand[0].Kind == TokenKind::Number;
  // A status is usually cast back from an int that a call's result was put in.
  bool IsStatus = Type.contains("Status") || Type.contains("Error") ||
                  Type.contains_insensitive("result");
  if (Operand.empty() || (IsStatus && (!IsNumber || Operand[0].is("0"))) ||
      any_of(Operand, [](const Token &T) { return findName(T.Text); }))
    return;
  Ctx.report(IsNumber && !IsStatus ? Level::Error : Level::Warning,
             Ctx.Code.range(At),
             "'" + Type + "' has other numbers in HIP (" + Change +
                 "), so this cast can select another value; choose between "
                 "the enumerators by name");
}

static void checkList(RuleContext &Ctx, TokenRef At, StringRef Change) {
  const TokenFile &File = Ctx.Code.tokens(At.File);
  TokenIndex Open = At.Index + 1;
  Open += File[Open].isIdentifier();
  Open += File[Open].is("=");
  if (!File[Open].is("{") || File[Open + 1].is(".") ||
      File.before(At.Index).is("->"))
    return;
  ArrayRef<Token> List = File.tokens(insideOf(File, Open));
  auto IsZero = [](const Token &T) {
    return T.isOneOf({"0", "NULL", "nullptr", ",", "{", "}"});
  };
  auto Separates = [&](const Token &T) {
    return T.is(",") && T.Enclosing == Open;
  };
  if (any_of(List, Separates) && !all_of(List, IsZero) &&
      none_of(List, [](const Token &T) { return T.is(";"); }))
    Ctx.report(Level::Error, Ctx.Code.range(At),
               "'" + File[At.Index].Text +
                   "' has its fields in another order in HIP (" + Change +
                   "); assign them by name");
}

void reportLayoutReliance(RuleContext &Ctx) {
  for (StringRef Name : Ctx.Code.identifiers()) {
    StringRef Change = findLayoutChange(Name);
    if (Change.empty())
      continue;
    bool IsEnum = findName(Name)->Kind == NameKind::Enum;
    for (TokenRef At : Ctx.Code.toolkitUses(Name))
      (IsEnum ? checkCast : checkList)(Ctx, At, Change);
  }
}

} // namespace wavelift
