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
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Analysis/ValueFlow.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {

namespace {

struct SizeQuery {
  const Node *Call;
  /// What the name of the call that it is for starts with.
  StringRef Operation;
  /// The variable that gets the size.
  const Node *Size;

  bool isFor(const Node &N) const {
    return N.Kind == NodeKind::Call && N.Name.starts_with(Operation) &&
           !N.Name.contains("Size") && !N.Name.contains_insensitive("descr");
  }
};

enum class Test { None, IsPositive, IsZero };

} // namespace

/// What the condition, or one of the terms that it joins, says of the size.
static Test testOf(const Node &Whole, const Node &Size) {
  const Node &Condition = *withoutCasts(&Whole);
  if (isSameObject(Condition, Size))
    return Test::IsPositive;
  if (Condition.Op == Operator::Not) {
    Test Inner = testOf(*Condition[0], Size);
    return Inner == Test::None     ? Inner
           : Inner == Test::IsZero ? Test::IsPositive
                                   : Test::IsZero;
  }
  if (Condition.Op == Operator::LogicalAnd ||
      Condition.Op == Operator::LogicalOr)
    return std::max(testOf(*Condition[0], Size), testOf(*Condition[1], Size));
  if (Condition.Op < Operator::Less || Condition.Op > Operator::NotEqual)
    return Test::None;
  bool IsLeft = isSameObject(*Condition[0], Size);
  const Node &Bound = *Condition[IsLeft];
  if (!isSameObject(*Condition[!IsLeft], Size) || !Bound.IsConstant)
    return Test::None;
  auto HoldsFor = [&](int64_t Bytes) {
    auto [A, B] =
        IsLeft ? std::pair(Bytes, Bound.Value) : std::pair(Bound.Value, Bytes);
    return std::array{
        A < B, B < A, A <= B, A >= B, A == B, A != B}[int(Condition.Op) -
                                                      int(Operator::Less)];
  };
  if (HoldsFor(0) == HoldsFor(1) || HoldsFor(1) != HoldsFor(2))
    return Test::None;
  return HoldsFor(0) ? Test::IsZero : Test::IsPositive;
}

/// Whether the `if` keeps the query's operation from running.
static bool skipsOperation(const Program &Code, const SizeQuery &Query,
                           const Node &If, const Function &In) {
  auto IsOperation = [&](const Node &N) { return Query.isFor(N); };
  auto Computes = [&](const Node *Part) {
    return Part && anyNodeReached(Code, Part, IsOperation);
  };
  Test Is = testOf(*If[1], *Query.Size);
  const Node *ForSome = If[Is == Test::IsPositive ? 2 : 3],
             *ForZero = If[Is == Test::IsPositive ? 3 : 2];
  if (Is == Test::None || Computes(ForZero))
    return false;
  bool ComputesLater = anyNode(In.Body, [&](const Node &N) {
    return N.Kind == NodeKind::Call && N.Site.Begin >= If.Site.End &&
           Computes(&N);
  });
  return Computes(ForSome) || (ComputesLater && anyNode(ForZero, isJump));
}

static void reportSkip(RuleContext &Ctx, const SizeQuery &Query,
                       const Node &If) {
  const Program &Code = Ctx.Code;
  // Before `else if`, the place is that of the first `if` of the chain.
  const Node *First = &If;
  while (First->Parent->Kind == NodeKind::If && (*First->Parent)[3] == First)
    First = First->Parent;
  Range Where = First->Spelled;
  if (!Where && First->Site && Code.text(First->Site).starts_with("if"))
    Where = First->Site;
  bool CanFix = Where && Query.Size->Spelled &&
                First->Parent->Kind == NodeKind::Block &&
                !isWithin(Query.Call, First);
  Finding &Found =
      Ctx.report(Level::Warning,
                 Code.range(Code.tokenAt(If.Spelled ? If.Spelled : If.Site)),
                 "the work is skipped when the library needs no scratch space, "
                 "and ROCm's often needs none")
          .note(Query.Call->NameRange, "the size comes from here");
  if (!CanFix)
    return;
  std::string Size = Ctx.portedText(Query.Size->Spelled);
  std::string Rest =
      Code.tokens(Where.File).directiveOf(Code.tokenAt(Where).Index)
          ? " "
          : (" // The work must run even if it needs no space.\n" +
             Code.sources()[Where.File].indentAt(Where.Begin))
                .str();
  Found.fix("ask for at least one byte")
      .insertBefore(Where, "if (" + Size + " == 0) " + Size + " = 1;" + Rest)
      .BothVendors = true;
}

static void followQuery(RuleContext &Ctx, const SizeQuery &Query,
                        const Function &In) {
  bool IsAfter = false;
  anyNode(In.Body, [&](const Node &N) {
    IsAfter |= &N == Query.Size;
    if (!IsAfter)
      return false;
    if (N.Kind == NodeKind::If && skipsOperation(Ctx.Code, Query, N, In)) {
      reportSkip(Ctx, Query, N);
      return true;
    }
    // The variable gets another value, perhaps from an earlier fix. And what is
    // tested after the work can only be whether to free the buffer.
    return ((N.Kind == NodeKind::Assign || N.Op == Operator::AddressOf) &&
            isSameObject(*N[0], *Query.Size)) ||
           (Query.isFor(N) && !N.Name.contains('_'));
  });
}

void mendSkippedCalls(RuleContext &Ctx) {
  const Regex IsQuery(
      "^((cu|hip)(sparse|solver)[A-Za-z0-9_]+)_bufferSize(Ext)?$");
  for (StringRef Name : Ctx.Code.identifiers()) {
    SmallVector<StringRef> Parts;
    if (!Name.contains("_bufferSize") || !IsQuery.match(Name, &Parts))
      continue;
    for (TokenRef At : Ctx.Code.toolkitUses(Name))
      for (auto [Call, In] : nodesNamedAt(Ctx.Code, At))
        if (const Node *Last = withoutCasts(Call->Children.back());
            In && Last && Last->Op == Operator::AddressOf)
          followQuery(Ctx, {Call, Parts[1], (*Last)[0]}, *In);
  }
}

} // namespace wavelift
