#include "Definitions.h"
#include "FunctionRewriter.h"

using namespace llvm;

namespace wavelift::guards {

IdleThreads::IdleThreads(FunctionRewriter &All)
    : Code(All.Log.Code), In(All.In) {}

bool IdleThreads::isStale(const Node *Expression) const {
  return anyNode(Expression,
                 [&](auto &N) { return N.Var && Stale.contains(N.Var); }) ||
         (IsMemoryStale && Definitions(Code, In).isExposed(Expression));
}

bool IdleThreads::isSteady(const Node *Expression) const {
  return isSafeWhenIdle(Expression) && !isStale(Expression);
}

void IdleThreads::markStale(const Node &Statement) {
  IsMemoryStale |= Definitions(Code, In).storesIndirectly(&Statement);
  forEachNode(&Statement, [&](const Node &N) {
    if (N.Var && (N.Kind == NodeKind::Declare || mayChange(&Statement, *N.Var)))
      Stale.insert(N.Var);
  });
}

void IdleThreads::markStaleAcrossTrips(const Node &Loop) {
  IsMemoryStale |= Definitions(Code, In).storesIndirectly(bodyOf(Loop));
  DenseSet<const Variable *> Own(Nest.Counters.begin(), Nest.Counters.end());
  forEachNode(bodyOf(Loop), [&](const Node &S) {
    if (S.Kind == NodeKind::Declare)
      Own.insert(S.Var);
    if (S.isExpression() && isStatement(S))
      forEachNode(&S, [&](const Node &N) {
        if (N.Var && !Own.contains(N.Var) && mayChange(&S, *N.Var))
          Stale.insert(N.Var);
      });
  });
}

bool IdleThreads::isUsedAfter(const Variable &Var,
                              const Node &Statement) const {
  // In a loop, what comes before it comes after it too.
  uint32_t From = Statement.Site.End;
  for (const Node *Up = Statement.Parent; Up; Up = Up->Parent)
    if (isLoop(*Up))
      From = Up->Site.Begin;
  return anyNode(In.Body, [&](const Node &N) {
    return N.Kind == NodeKind::VariableRef && N.Var == &Var &&
           N.Site.Begin >= From &&
           (!isWithin(&N, &Statement) || From != Statement.Site.End);
  });
}

bool IdleThreads::outlivesRegion(const Variable &Var, const Guard &G) const {
  if (G.empty())
    return false;
  if (Var.Of->Kind == TypeKind::Reference ||
      (Var.Class != Storage::Local && Var.Class != Storage::Parameter))
    return true;
  if (all_of(G, [](const Clause &C) { return C.IsFinal; }))
    return false;
  const Node *Scope = Nest.Scope ? Nest.Scope : Nest.Region;
  auto Declares = [&](const Node &N) {
    return N.Kind == NodeKind::Declare && N.Var == &Var;
  };
  return !anyNode(Scope, Declares) && isUsedAfter(Var, *Scope);
}

bool IdleThreads::isSteadyUpdate(const Node *Part, const Guard &G) const {
  if (!Part)
    return true;
  if (Part->Kind == NodeKind::DeclGroup || Part->Op == Operator::Comma)
    return all_of(Part->Children,
                  [&](auto *Each) { return isSteadyUpdate(Each, G); });
  if (Part->Kind == NodeKind::Declare)
    return isSteady((*Part)[0]);
  if (Part->Kind != NodeKind::Assign && Part->Kind != NodeKind::Unary)
    return false;
  const Node &Target = *(*Part)[0];
  return Target.Kind == NodeKind::VariableRef &&
         !outlivesRegion(*Target.Var, G) &&
         (Part->Kind == NodeKind::Unary || isSteady((*Part)[1]));
}

bool IdleThreads::isSafeWhenIdle(const Node *Expression, bool AsAddress) const {
  auto MayDivideByZero = [&](const Node &N) {
    return (N.Op == Operator::Div || N.Op == Operator::Rem) &&
           N.Of->Kind != TypeKind::Floating &&
           (isStale(N[1]) || Definitions(Code, In).hasThreadIndex(N[1]));
  };
  return (AsAddress ? isHarmlessAddress(Code, Expression)
                    : isHarmless(Code, Expression)) &&
         !anyNode(Expression, MayDivideByZero);
}

} // namespace wavelift::guards
