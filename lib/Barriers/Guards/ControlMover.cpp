#include "Definitions.h"
#include "FunctionRewriter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::guards {

ControlMover::ControlMover(FunctionRewriter &All)
    : Code(All.Log.Code), Index(All.Log.Index), Wanted(All.Log.Wanted),
      In(All.In), Log(All.Log), Writer(All.Writer), Idle(All.Idle),
      Jumper(All.Jumper), Lists(All.Lists), Padder(All.Padder),
      Steps(All.Steps), Callers(All.Callers) {}

Lines ControlMover::emitHolder(const Item &Each, const Guard &G) {
  const Node &S = Each.front();
  auto Racing = Wanted.Steps.find(ownText(S));
  Lines Out = Each.Lead;
  Lines Loose = isLoop(S) ? Writer.looseComments(S) : Lines();
  if (S.HasErrors)
    Log.decline(S, "this code has errors");
  if (Racing == Wanted.Steps.end() && isLoop(S))
    Out.insert(Out.begin(), Loose.begin(), Loose.end());
  if (Racing != Wanted.Steps.end())
    append_range(Out, Steps.emitStep(Each, Racing->second, G));
  else if (S.Kind == NodeKind::If) {
    append_range(Out, Writer.looseComments(S));
    append_range(Out, emitIf(S, G));
  } else if (isLoop(S))
    Out = emitLoop(S, G, std::move(Out));
  else if (S.Kind == NodeKind::Block)
    append_range(Out, Writer.source().braced("", Lists.emitArm(S, G)));
  else if (Wanted.Barriers.contains(writtenPointOf({&S, Point::Leaving})))
    append_range(Out, Lists.emitReturn(Each, G));
  else if (S.isExpression() || S.Kind == NodeKind::DeclGroup ||
           S.Kind == NodeKind::Return || S.Kind == NodeKind::Asm)
    append_range(Out, Callers.emitCall(Each, G));
  else
    Log.decline(S, "a guard cannot be moved into this statement");
  return Out;
}

/// Whether threads could part at a branch, so that it must become a guard.
bool ControlMover::mustOpen(const Node &If, const Guard &G) const {
  StatementFacts Facts = Index.factsOf(If);
  if (If.IsConstexprIf)
    return false;
  if (!G.empty())
    return Facts.DivergesForAll || !Idle.isSteady(If[1]) ||
           (Facts.Arrives[0] == Arrival::Never && !If[1]->IsConstant);
  return Facts.Diverges && any_of(If.Children.drop_front(2), [&](auto *Arm) {
           return Arm && Index.arrivalAt({Arm}) > Wanted.Scope;
         });
}

Lines ControlMover::emitIf(const Node &If, const Guard &G) {
  if (If[0])
    return Log.decline(If, "this branch declares a variable");
  if (mustOpen(If, G))
    return openIf(If, G);
  const SourceLines &Source = Writer.source();
  std::string Head = If.IsConstexprIf ? "if constexpr (" : "if (";
  Lines Out =
      Source.braced(Head + Writer.text(*If[1]) + ")", Lists.emitArm(*If[2], G));
  const Node *Else = If[3];
  if (!Else)
    return Out;
  bool IsChain =
      Else->Kind == NodeKind::If && Log.needsAll(*Else, G) &&
      !mustOpen(*Else, G) && Writer.looseComments(*Else).empty() &&
      !Wanted.Steps.contains(ownText(*Else)) &&
      !Wanted.Barriers.contains(writtenPointOf({Else, Point::Before})) &&
      !Wanted.Barriers.contains(writtenPointOf({Else, Point::After}));
  Source.appendElse(Out, IsChain ? emitIf(*Else, G)
                                 : Source.braced("", Lists.emitArm(*Else, G)));
  return Out;
}

/// Whether a name that a block declares means something else outside it.
static bool declaresClashingName(const Program &Code, const Function &In,
                                 const Node &Arm) {
  if (Arm.Kind != NodeKind::Block)
    return false;
  auto IsOutside = [&](TokenRef Use) {
    Range At = Code.range(Use);
    return At.File == In.Where.File && In.Where.Begin <= At.Begin &&
           At.End <= In.Body->Site.End && !Arm.Site.contains(At);
  };
  return any_of(Arm.Children, [&](const Node *Each) {
    return Each->Kind == NodeKind::DeclGroup &&
           (Each->Children.empty() ||
            any_of(Each->Children, [&](auto *Declare) {
              return !Declare->SiteIsExact ||
                     any_of(Code.occurrences(Declare->Var->Name), IsOutside);
            }));
  });
}

Lines ControlMover::openIf(const Node &If, const Guard &G) {
  const Node &Condition = *If[1];
  if (Wanted.MendsExisting && reachesBarrier(Code, If[2]) &&
      reachesBarrier(Code, If[3]))
    return Log.decline(If, "both arms of this branch hold a barrier");
  if (reachesBarrier(Code, &Condition))
    return Log.decline(Condition, "this condition holds a barrier");
  constexpr size_t ShortEnough = 40;
  bool IsCopied = isHarmless(Code, &Condition) &&
                  Code.text(Condition.Site).size() <= ShortEnough &&
                  !anyNode(&Condition,
                           [&](const Node &N) {
                             auto Shadows = [&](const Node &Other) {
                               return Other.Kind == NodeKind::Declare &&
                                      Other.Var->Name == N.Var->Name;
                             };
                             return N.Var && anyNode(&If, Shadows);
                           }) &&
                  Definitions(Code, In).isInvariant(&Condition, &If);
  Lines Out;
  Guard Then = G;
  Guard Else = G;
  Writer.dropImpliedBy(Condition, Then);
  Then.push_back({Writer.operand(Condition), &Condition});
  if (!IsCopied) {
    std::string Flag = Writer.freshName("active");
    Out.push_back("const bool " + Flag + " = " + Writer.textOf(Then) + ";");
    Then = {{Flag}};
    Idle.markStale(Condition);
  }
  if (If[3])
    Else.push_back({IsCopied ? Writer.negated(Condition) : "!" + Then[0].Text});

  SaveAndRestore Opening(Idle.nesting().OpenBranches,
                         Idle.nesting().OpenBranches + 1);
  // The code after the branch goes on to use the variables outside it.
  SaveAndRestore Inside(Idle.nesting().Scope, &If);
  for (auto [Arm, Own] : {std::pair(If[2], &Then), std::pair(If[3], &Else)}) {
    if (!Arm)
      continue;
    Lines Body = Lists.emitArm(*Arm, *Own);
    append_range(Out, declaresClashingName(Code, In, *Arm)
                          ? Writer.source().braced("", std::move(Body))
                          : Body);
  }
  return Out;
}

Lines ControlMover::emitLoop(const Node &Loop, Guard G, Lines Lead) {
  const SourceLines &Source = Writer.source();
  const Node *Condition = conditionOf(Loop);
  StatementFacts Facts = Index.factsOf(Loop);
  bool Parts = G.empty() ? Facts.Diverges &&
                               Index.arrivalAt({bodyOf(Loop)}) > Wanted.Scope
                         : Facts.DivergesForAll || !Idle.isSteady(Condition);
  bool IsFor = Loop.Kind == NodeKind::For;
  bool IsEndless =
      Condition ? Condition->IsConstant && Condition->Value : IsFor;
  if (Wanted.MendsExisting &&
      (Parts || (IsEndless && Jumper.breaksApart(Loop)))) {
    // A pragma stays with its loop, after any flag that is declared for that.
    Lines Padded = Padder.padLoop(Loop, G);
    Padded.insert(Padded.begin() + StringRef(Padded[0]).starts_with("bool "),
                  Lead.begin(), Lead.end());
    return Padded;
  }
  Lines Out;
  size_t OuterFlags = Jumper.flagCount();
  SaveAndRestore Counting(Idle.nesting().Counters);
  SaveAndRestore Inside(Idle.nesting().Scope, Jumper.flagBreaks(Loop, G, Out)
                                                  ? &Loop
                                                  : Idle.nesting().Scope);
  SaveAndRestore Opening(Idle.nesting().OpenBranches, 0U);
  append_range(Out, Lead);
  forEachNode(Condition, [&](const Node &N) {
    if (N.Var)
      Idle.nesting().Counters.push_back(N.Var);
  });
  if (!G.empty())
    Idle.markStaleAcrossTrips(Loop);
  Lines Body = Lists.emitArm(*bodyOf(Loop), G);
  bool IsFlagged = Jumper.flagCount() != 0;
  Jumper.closeFlagsTo(OuterFlags);

  bool HasOwnTrips =
      Loop.Kind == NodeKind::RangeFor &&
      (Loop[1]->Of->Kind != TypeKind::Array || !Idle.isSteady(Loop[1]));
  if (Parts || HasOwnTrips || (IsFlagged && IsEndless) ||
      (!G.empty() && (!Idle.isSteady(Condition) ||
                      (IsFor && !(Idle.isSteadyUpdate(Loop[0], G) &&
                                  Idle.isSteadyUpdate(Loop[2], G))))))
    return Log.decline(
        Loop, "not all threads would make the same trips of this loop");
  if (Loop.Kind != NodeKind::DoWhile) {
    append_range(Out, Source.braced(Writer.headOf(Loop), std::move(Body)));
    return Out;
  }
  append_range(Out, Source.braced("do", std::move(Body)));
  Out.back() += " while (" + Writer.text(*Condition) + ");";
  return Out;
}

} // namespace wavelift::guards
