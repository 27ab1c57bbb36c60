// ROCm's libraries often need no scratch space where NVIDIA's need some, so a
// call that is made only for a positive size never runs:
//
//   cusparseSpMM_bufferSize(..., &bytes);   hipsparseSpMM_bufferSize(...);
//                                           if (bytes == 0) bytes = 1;
//   if (bytes > 0) {                        if (bytes > 0) {
//     cusparseSpMM(..., allocate(bytes));     hipsparseSpMM(...);
//
// Every library takes a larger buffer than it asked for, so the fix is harmless
// where the call would have run anyway.

#include "LibraryBehavior.h"
#include "wavelift/Analysis/Outline.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {

namespace {

struct SizeQuery {
  TokenRef At;
  /// What the name of the call that it is for starts with.
  StringRef Operation;
  /// The variable that gets the size.
  TokenSpan Size;

  bool isFor(const Token &T) const {
    return T.Text.starts_with(Operation) && !T.Text.contains("Size") &&
           !T.Text.contains_insensitive("descr");
  }
};

enum class Test { None, IsPositive, IsZero };

} // namespace

static Test classify(StringRef Condition, const std::string &Size) {
  for (const char *Suffix : {"", ">0", "!=0", ">=1"})
    if (Condition == Size + Suffix)
      return Test::IsPositive;
  if (Condition == "0<" + Size || Condition == "0!=" + Size)
    return Test::IsPositive;
  for (const std::string &Form :
       {"!" + Size, Size + "==0", Size + "<=0", Size + "<1", "0==" + Size})
    if (Condition == Form)
      return Test::IsZero;
  return Test::None;
}

/// What the condition in the parentheses at \p Open, or one of the terms that
/// it joins, says of the size.
static Test testOf(const TokenFile &File, TokenIndex Open, TokenSpan Size) {
  std::string Variable = joinTokens(File.tokens(Size)), Term;
  for (const Token &T : File.tokens({Open + 1, File[Open].Partner + 1})) {
    if (T.Kind == TokenKind::Number)
      Term += T.Text.rtrim("uUlL");
    else if (!T.isOneOf({"&&", "||", "(", ")"}))
      Term += T.Text;
    else if (Test Found = classify(std::exchange(Term, ""), Variable);
             Found != Test::None)
      return Found;
  }
  return Test::None;
}

/// The block, or the simple statement, that starts at \p First.
static TokenSpan statementAt(const TokenFile &File, TokenIndex First) {
  TokenIndex I = First;
  for (; I < File.size() && !File[I].is(";"); ++I)
    if (File[I].is("{") && File[I].Partner != NoIndex)
      return {First, File[I].Partner + 1};
  return {First, std::min(I + 1, File.size())};
}

/// Whether the `if` at \p If keeps the query's operation from running.
static bool skipsOperation(const TokenFile &File, const SizeQuery &Query,
                           TokenIndex If, TokenIndex End) {
  auto Computes = [&](const Token &T) { return Query.isFor(T); };
  auto MayCompute = [&](const Token &T) {
    return T.isIdentifier() && File.after(&T - File.tokens().data()).is("(") &&
           !T.Text.contains_insensitive("alloc") &&
           !T.Text.contains_insensitive("check") && T.Text.upper() != T.Text;
  };
  auto Leaves = [](const Token &T) {
    return T.isOneOf({"return", "continue", "break"});
  };
  TokenSpan Then = statementAt(File, File[If + 1].Partner + 1);
  if (Then.End > End)
    return false;
  ArrayRef<Token> Inside = File.tokens(Then),
                  After = File.tokens({Then.End, End});
  switch (testOf(File, If + 1, Query.Size)) {
  case Test::IsPositive:
    if (any_of(Inside, Computes))
      return !File[Then.End].is("else") ||
             none_of(File.tokens(statementAt(File, Then.End)), Computes);
    return none_of(After, Computes) && any_of(Inside, MayCompute);
  case Test::IsZero:
    return (any_of(Inside, Leaves) || File[Then.End].is("else")) &&
           none_of(Inside, Computes) && any_of(After, Computes);
  case Test::None:
    return false;
  }
  return false;
}

static void reportSkip(RuleContext &Ctx, const SizeQuery &Query,
                       TokenIndex If) {
  const Program &Code = Ctx.Code;
  const TokenFile &File = Code.tokens(Query.At.File);
  // Before `else if`, the place is that of the first `if` of the chain.
  TokenIndex First = If;
  while (First > Query.At.Index &&
         !(File[First].Enclosing == File[If].Enclosing &&
           File[First].is("if") && !File.before(First).is("else")))
    --First;
  const Token &Before = File[First - 1];
  bool CanFix = First > Query.At.Index && (Before.isOneOf({";", "{", "}"}) ||
                                           File.directiveOf(First - 1));
  Finding &Found =
      Ctx.report(CanFix ? Level::Warning : Level::Error, File.range(If),
                 "the work is skipped when the library needs no scratch "
                 "space, and ROCm's often needs none")
          .note(Code.range(Query.At), "the size comes from here");
  if (!CanFix)
    return;
  Range Where = File.range(First);
  std::string Size = Ctx.portedText(File.range(Query.Size));
  std::string Rest =
      File.directiveOf(First)
          ? " "
          : (" // The work must run even if it needs no space.\n" +
             Code.sources()[Where.File].indentAt(Where.Begin))
                .str();
  Found.fix("ask for at least one byte")
      .insertBefore(Where, "if (" + Size + " == 0) " + Size + " = 1;" + Rest)
      .BothVendors = true;
}

static void followQuery(RuleContext &Ctx, const SizeQuery &Query) {
  const TokenFile &File = Ctx.Code.tokens(Query.At.File);
  TokenIndex End = 0;
  if (const Directive *Macro = File.macroAround(Query.At.Index))
    End = Macro->Body.End;
  else if (const FunctionHead *In = functionAround(Ctx.Code, Query.At))
    End = std::min(File[In->Body].Partner, File.size());
  StringRef Variable = File[Query.Size.End - 1].Text;
  for (TokenIndex I = Query.Size.End; I < End; ++I) {
    // The variable gets another value, perhaps from an earlier fix.
    if (File[I].is(Variable) && (File[I + 1].is("=") || File[I - 1].is("&")))
      return;
    // What is tested after the work can only be whether to free the buffer.
    if (Query.isFor(File[I]) && !File[I].Text.contains('_'))
      return;
    if (File[I].is("if") && File[I + 1].is("(") &&
        File[I + 1].Partner != NoIndex && skipsOperation(File, Query, I, End))
      return reportSkip(Ctx, Query, I);
  }
}

void mendSkippedCalls(RuleContext &Ctx) {
  const Regex IsQuery(
      "^((cu|hip)(sparse|solver)[A-Za-z0-9_]+)_bufferSize(Ext)?$");
  for (StringRef Name : Ctx.Code.identifiers()) {
    SmallVector<StringRef> Parts;
    if (!Name.contains("_bufferSize") || !IsQuery.match(Name, &Parts))
      continue;
    for (TokenRef At : Ctx.Code.toolkitUses(Name)) {
      const TokenFile &File = Ctx.Code.tokens(At.File);
      std::optional<CallTokens> Call = File.callAfter(At.Index, true);
      if (!Call || Call->Arguments.empty())
        continue;
      TokenSpan Last = Call->Arguments.back();
      if (Last.size() > 1 && File[Last.First].is("&"))
        followQuery(Ctx, {At, Parts[1], {Last.First + 1, Last.End}});
    }
  }
}

} // namespace wavelift
