#include "Definitions.h"
#include "FunctionRewriter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::guards {

LoopPadder::LoopPadder(FunctionRewriter &All)
    : Code(All.Log.Code), Read(All.Log.Read), In(All.In), Log(All.Log),
      Writer(All.Writer), Idle(All.Idle), Jumper(All.Jumper), Lists(All.Lists) {
}

/// The variable in `for (...; e < count; e += stride)`, if only the step
/// changes it and nothing changes the count or the stride.
static const Variable *counterOf(const Program &Code, const Function &In,
                                 const Node &Loop) {
  if (Loop.Kind != NodeKind::For || !Loop[1] || !Loop[2] ||
      (Loop[1]->Op != Operator::Less && Loop[1]->Op != Operator::LessEqual))
    return nullptr;
  const Node &Test = *Loop[1];
  const Node &Step = *Loop[2];
  const Variable *Counter = withoutCasts(Test[0])->Var;
  auto IsCounter = [&](const Node *N) {
    return withoutCasts(N)->Var == Counter;
  };
  auto IsFixed = [&](const Node *Root) {
    return isHarmless(Code, Root) &&
           Definitions(Code, In).isInvariant(Root, &Loop);
  };
  bool Adds =
      Step.Op == Operator::PreIncrement || Step.Op == Operator::PostIncrement;
  if (Step.Kind == NodeKind::Assign) {
    const Node &Sum = *withoutCasts(Step[1]);
    Adds = Step.Op == Operator::None
               ? Sum.Op == Operator::Add && IsCounter(Sum[0]) && IsFixed(Sum[1])
               : Step.Op == Operator::Add && IsFixed(&Sum);
  }
  return Counter && Adds && IsCounter(Step[0]) && IsFixed(Test[1]) &&
                 !mayChange(bodyOf(Loop), *Counter)
             ? Counter
             : nullptr;
}

static bool declaresOnly(const Node *Init, const Variable *Counter) {
  return Init && Init->Kind == NodeKind::DeclGroup &&
         Init->Children.size() == 1 && (*Init)[0]->Var == Counter &&
         (*(*Init)[0])[0];
}

/// The head of a loop that counts from the block's first element, with the
/// declaration of the thread's own element added to \p Body.
std::optional<std::string> LoopPadder::uniformHead(const Node &Loop,
                                                   Lines &Body) {
  const Node &Declare = *(*Loop[0])[0];
  const Node &Step = *Loop[2];
  Definitions Known(Code, In);
  SmallVector<const Node *> Terms;
  Known.flatten(Declare[0], Terms);
  auto Own = std::stable_partition(Terms.begin(), Terms.end(), [&](auto *Term) {
    return Known.isUniform(Term);
  });
  if (!Known.isUniform((*Loop[1])[1]) || !Declare.Var->TypeRange ||
      !Declare.SiteIsExact || Declare.Var->Of->Size < 4 ||
      (Step.Kind == NodeKind::Assign && !Known.isUniform(Step[1])) ||
      !std::all_of(
          Own, Terms.end(), [&](auto *T) { return Known.isNonNegative(T); }))
    return std::nullopt;
  auto Sum = [&](auto Begin, auto End) {
    return join(map_range(make_range(Begin, End),
                          [&](const Node *Term) {
                            bool IsLoose =
                                Term->Kind == NodeKind::Conditional ||
                                (Term->Kind == NodeKind::Binary &&
                                 Term->Op >= Operator::Shl);
                            return IsLoose ? "(" + Writer.text(*Term) + ")"
                                           : Writer.text(*Term);
                          }),
                " + ");
  };
  std::string First = Writer.freshName("first");
  std::string TypeName = Read(Declare.Var->TypeRange);
  Body.push_back("const " + TypeName + " " + Declare.Var->Name.str() + " = " +
                 First + " + " + Sum(Own, Terms.end()) + ";");
  std::string Start = Own == Terms.begin() ? "0" : Sum(Terms.begin(), Own);
  return Writer.headOf(
      Loop, {{{Declare.Site.File, Declare.Var->Where.Begin, Declare.Site.End},
              First + " = " + Start},
             {withoutCasts((*Loop[1])[0])->Spelled, First},
             {Step[0]->Spelled, First}});
}

/// Whether a thread that idles goes on failing the loop's test: only the
/// guarded body and a step that adds to the counter can change it.
bool LoopPadder::staysFailed(const Node &Loop, const Guard &G) const {
  const Node *Test = conditionOf(Loop);
  if (Loop.Kind == NodeKind::While)
    return isHarmless(Code, Test);
  const Variable *Counter = counterOf(Code, In, Loop);
  return Counter && (G.empty() || Idle.isSteadyUpdate(Loop[0], G)) &&
         Counter->Class <= Storage::Local &&
         Counter->Of->Kind != TypeKind::Reference &&
         (declaresOnly(Loop[0], Counter) || !Idle.isUsedAfter(*Counter, Loop));
}

/// Just after the first semicolon in the head of a `for`.
static Range placeForTest(const Program &Code, Range Head) {
  if (!Head)
    return {};
  const TokenFile &Tokens = Code.tokens(Head.File);
  for (TokenIndex I = Tokens.at(Head.Begin); Tokens[I].End < Head.End; ++I)
    if (Tokens[I].is(";"))
      return Tokens.range(I).finish();
  return {};
}

/// Any other loop goes on while a flag is set in some thread:
///
///   bool active = true;
///   for (...; __syncthreads_or(active = active && i >= 0); ...)
Lines LoopPadder::voteOnTrips(const Node &Loop, const Guard &G) {
  const Node *Test = conditionOf(Loop);
  if (Test && Test->IsConstant && !Test->Value)
    return Log.decline(Loop, "only some threads leave this block early");
  Range Place =
      Test ? Test->Spelled : placeForTest(Code, Writer.headRangeOf(Loop));
  if (!Place || reachesBarrier(Code, Test))
    return Log.decline(Loop, "this loop has no test for the block to vote on");
  std::string Flag = Writer.freshName("active");
  Lines Out{"bool " + Flag + " = " + (G.empty() ? "true" : Writer.textOf(G)) +
            ";"};
  SaveAndRestore Inside(Idle.nesting().Scope, &Loop);
  SaveAndRestore Opening(Idle.nesting().OpenBranches, 1U);
  SaveAndRestore<std::vector<const Variable *>> Counting(
      Idle.nesting().Counters, {});
  Guard Own{{Flag}};
  if (Loop.Kind == NodeKind::For &&
      (!(G.empty() || Idle.isSteadyUpdate(Loop[0], G)) ||
       !Idle.isSteadyUpdate(Loop[2], Own)))
    return Log.decline(Loop, "idle threads cannot take the steps of this loop");
  std::string Stays = Test && !Test->IsConstant
                          ? " = " + Flag + " && " + Writer.operand(*Test)
                          : "";
  std::string Vote = "__syncthreads_or(" + Flag + Stays + ")";
  Idle.markStaleAcrossTrips(Loop);
  if (!isHarmless(Code, Test))
    Idle.markStale(*Test);
  Jumper.pushFlag({&Loop, NodeKind::Break, Flag});
  Lines Body = Lists.emitArm(*bodyOf(Loop), Own);
  Jumper.closeFlagsTo(Jumper.flagCount() - 1);
  bool TestsLast = Loop.Kind == NodeKind::DoWhile;
  append_range(
      Out, Writer.source().braced(
               TestsLast
                   ? "do"
                   : Writer.headOf(Loop, Edit{Place, (Test ? "" : " ") + Vote}),
               std::move(Body)));
  if (TestsLast)
    Out.back() += " while (" + Vote + ");";
  return Out;
}

Lines LoopPadder::padLoop(const Node &Loop, Guard G) {
  if (!jumpsOutOf(Loop).empty())
    return Log.decline(*jumpsOutOf(Loop).front(), "this jump leaves the loop");
  if (!staysFailed(Loop, G) ||
      any_of(jumpsOutOf(*bodyOf(Loop)),
             [](auto *Jump) { return Jump->Kind == NodeKind::Break; }))
    return voteOnTrips(Loop, G);
  const Node &Test = *conditionOf(Loop);
  G.push_back({Writer.operand(Test)});
  Lines Body;
  std::optional<std::string> Head;
  if (Loop.Kind == NodeKind::For &&
      declaresOnly(Loop[0], counterOf(Code, In, Loop)) &&
      Loop[2]->Op != Operator::None && Idle.isSteady(&Test) &&
      Idle.isSteadyUpdate(Loop[0], {}) && Idle.isSteadyUpdate(Loop[2], {}))
    Head = uniformHead(Loop, Body);
  if (!Head)
    Head = Writer.headOf(
        Loop, Edit{Test.Spelled, "__syncthreads_or(" + Writer.textOf(G) + ")"});
  std::string Flag = Writer.freshName("active");
  Body.push_back("const bool " + Flag + " = " + Writer.textOf(G) + ";");

  SaveAndRestore Inside(Idle.nesting().Scope, bodyOf(Loop));
  SaveAndRestore Opening(Idle.nesting().OpenBranches, 1U);
  SaveAndRestore<std::vector<const Variable *>> Counting(
      Idle.nesting().Counters, {});
  Idle.markStaleAcrossTrips(Loop);
  append_range(Body, Lists.emitArm(*bodyOf(Loop), {{Flag}}));
  return Writer.source().braced(*Head, std::move(Body));
}

} // namespace wavelift::guards
