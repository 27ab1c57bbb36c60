// Padding a loop over elements, so that all threads make the same trips:
//
//   for (int e = base + threadIdx.z; e < count; e += stride) {
//
//   for (int first = base; first < count; first += stride) {
//     const int e = first + threadIdx.z;
//     const bool active = e < count;
//
// Where the start cannot be split like that, the block votes on each trip.

#include "GuardMover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {
namespace {

/// Reads expressions through the local variables that never change.
class Definitions {
public:
  Definitions(const Program &Code, const Function &In) : Code(Code), In(In) {}

  /// Whether all threads of a block get one value, at any time.
  bool isUniform(const Node *N) const;
  bool isNonNegative(const Node *N) const;
  bool hasThreadIndex(const Node *N) const;
  /// The operands of a sum.
  void flatten(const Node *N, SmallVectorImpl<const Node *> &Terms) const;

private:
  const Node *definitionOf(const Node &Use) const;

  const Program &Code;
  const Function &In;
};

} // namespace

const Node *Definitions::definitionOf(const Node &Use) const {
  if (Use.Kind != NodeKind::VariableRef || mayChange(In.Body, *Use.Var))
    return nullptr;
  const Node *Init = nullptr;
  forEachNode(In.Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Declare && N.Var == Use.Var)
      Init = N[0];
  });
  auto Varies = [&](const Node &N) {
    return N.Var && (N.Var == Use.Var || mayChange(In.Body, *N.Var));
  };
  return isHarmless(Code, Init) && !anyNode(Init, Varies) ? Init : nullptr;
}

bool Definitions::isUniform(const Node *Root) const {
  return isHarmless(Code, Root) && !anyNode(Root, [&](const Node &N) {
           if (N.Kind == NodeKind::Call || N.Name.starts_with("threadIdx"))
             return true;
           if (N.Kind != NodeKind::VariableRef || N.IsConstant ||
               N.Var->Class == Storage::Global)
             return false;
           if (N.Var->Class == Storage::Parameter)
             return !In.IsKernel || mayChange(In.Body, *N.Var);
           const Node *Init = definitionOf(N);
           return !Init || !isUniform(Init);
         });
}

bool Definitions::hasThreadIndex(const Node *Root) const {
  return anyNode(Root, [&](const Node &N) {
    return N.Name.starts_with("threadIdx") || hasThreadIndex(definitionOf(N));
  });
}

bool Definitions::isNonNegative(const Node *N) const {
  N = withoutCasts(N);
  if (!N || N->IsConstant)
    return N && N->Value >= 0;
  if (N->Kind != NodeKind::Binary)
    return N->Kind == NodeKind::Builtin || isNonNegative(definitionOf(*N));
  return N->Op != Operator::Sub && N->Op <= Operator::Xor &&
         isNonNegative((*N)[0]) && isNonNegative((*N)[1]);
}

void Definitions::flatten(const Node *N,
                          SmallVectorImpl<const Node *> &Terms) const {
  while (N->Kind == NodeKind::Cast && N->IsImplicit)
    N = (*N)[0];
  const Node *Init = isUniform(N) ? nullptr : definitionOf(*N);
  if (Init && withoutCasts(Init)->Op == Operator::Add)
    return flatten(Init, Terms);
  if (N->Kind != NodeKind::Binary || N->Op != Operator::Add)
    return Terms.push_back(N);
  flatten((*N)[0], Terms);
  flatten((*N)[1], Terms);
}

/// A divisor may be zero in just the threads that a guard kept away, and the
/// compiler takes it that no thread divides by zero.
bool GuardMover::isSafeWhenIdle(const Node *Expression, bool AsAddress) const {
  auto IsStale = [&](const Node &N) {
    return N.Var && Here->Stale.contains(N.Var);
  };
  auto MayDivideByZero = [&](const Node &N) {
    return (N.Op == Operator::Div || N.Op == Operator::Rem) &&
           N.Of->Kind != TypeKind::Floating &&
           (anyNode(N[1], IsStale) ||
            Definitions(Code, *Here->In).hasThreadIndex(N[1]));
  };
  return (AsAddress ? isHarmlessAddress(Code, Expression)
                    : isHarmless(Code, Expression)) &&
         !anyNode(Expression, MayDivideByZero);
}

/// The variable in `for (...; e < count; e += stride)`, if only the step
/// changes it and nothing changes the count or the stride.
static const Variable *counterOf(const Program &Code, const Node &Loop) {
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
    return isHarmless(Code, Root) && !anyNode(Root, [&](const Node &N) {
             return N.Var && mayChange(&Loop, *N.Var);
           });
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
std::optional<std::string> GuardMover::uniformHead(const Node &Loop,
                                                   Lines &Body) {
  const Node &Declare = *(*Loop[0])[0];
  const Node &Step = *Loop[2];
  Definitions Known(Code, *Here->In);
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
    return join(
        map_range(make_range(Begin, End),
                  [&](const Node *Term) {
                    bool IsLoose = Term->Kind == NodeKind::Conditional ||
                                   (Term->Kind == NodeKind::Binary &&
                                    Term->Op >= Operator::Shl);
                    return IsLoose ? "(" + text(*Term) + ")" : text(*Term);
                  }),
        " + ");
  };
  std::string First = Here->Source.freshName("first", Here->Names);
  std::string TypeName = Read(Declare.Var->TypeRange);
  Body.push_back("const " + TypeName + " " + Declare.Var->Name.str() + " = " +
                 First + " + " + Sum(Own, Terms.end()) + ";");
  std::string Start = Own == Terms.begin() ? "0" : Sum(Terms.begin(), Own);
  return headOf(
      Loop, {{{Declare.Site.File, Declare.Var->Where.Begin, Declare.Site.End},
              First + " = " + Start},
             {withoutCasts((*Loop[1])[0])->Spelled, First},
             {Step[0]->Spelled, First}});
}

/// Whether a thread that idles goes on failing the loop's test: only the
/// guarded body and a step that adds to the counter can change it.
bool GuardMover::staysFailed(const Node &Loop, const Guard &G) const {
  const Node *Test = conditionOf(Loop);
  if (Loop.Kind == NodeKind::While)
    return isHarmless(Code, Test);
  const Variable *Counter = counterOf(Code, Loop);
  return Counter && (G.empty() || isSteadyUpdate(Loop[0], G)) &&
         Counter->Class <= Storage::Local &&
         Counter->Of->Kind != TypeKind::Reference &&
         (declaresOnly(Loop[0], Counter) || !isUsedAfter(*Counter, Loop));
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
Lines GuardMover::voteOnTrips(const Node &Loop, const Guard &G) {
  const Node *Test = conditionOf(Loop);
  if (Test && Test->IsConstant && !Test->Value)
    return decline(Loop, "only some threads leave this block early");
  Range Place = Test ? Test->Spelled : placeForTest(Code, headRangeOf(Loop));
  if (!Place || reachesBarrier(Code, Test))
    return decline(Loop, "this loop has no test for the block to vote on");
  std::string Flag = Here->Source.freshName("active", Here->Names);
  Lines Out{"bool " + Flag + " = " + (G.empty() ? "true" : textOf(G)) + ";"};
  SaveAndRestore Inside(Here->Scope, &Loop);
  SaveAndRestore Opening(Here->OpenBranches, 1U);
  SaveAndRestore<decltype(Here->Counters)> Counting(Here->Counters, {});
  Guard Own{{Flag}};
  if (Loop.Kind == NodeKind::For &&
      (!(G.empty() || isSteadyUpdate(Loop[0], G)) ||
       !isSteadyUpdate(Loop[2], Own)))
    return decline(Loop, "idle threads cannot take the steps of this loop");
  std::string Stays =
      Test && !Test->IsConstant ? " = " + Flag + " && " + operand(*Test) : "";
  std::string Vote = "__syncthreads_or(" + Flag + Stays + ")";
  markStaleAcrossTrips(Loop);
  if (!isHarmless(Code, Test))
    markStale(*Test);
  Here->Folds.push_back({&Loop, NodeKind::Break, Flag});
  Lines Body = emitArm(*bodyOf(Loop), Own);
  Here->Folds.pop_back();
  bool TestsLast = Loop.Kind == NodeKind::DoWhile;
  append_range(
      Out, Here->Source.braced(
               TestsLast ? "do"
                         : headOf(Loop, Edit{Place, (Test ? "" : " ") + Vote}),
               std::move(Body)));
  if (TestsLast)
    Out.back() += " while (" + Vote + ");";
  return Out;
}

Lines GuardMover::padLoop(const Node &Loop, Guard G) {
  if (!jumpsOutOf(Loop).empty())
    return decline(*jumpsOutOf(Loop).front(), "this jump leaves the loop");
  if (!staysFailed(Loop, G) ||
      any_of(jumpsOutOf(*bodyOf(Loop)),
             [](auto *Jump) { return Jump->Kind == NodeKind::Break; }))
    return voteOnTrips(Loop, G);
  const Node &Test = *conditionOf(Loop);
  G.push_back({operand(Test)});
  Lines Body;
  std::optional<std::string> Head;
  if (Loop.Kind == NodeKind::For &&
      declaresOnly(Loop[0], counterOf(Code, Loop)) &&
      Loop[2]->Op != Operator::None && isSteady(&Test) &&
      isSteadyUpdate(Loop[0], {}) && isSteadyUpdate(Loop[2], {}))
    Head = uniformHead(Loop, Body);
  if (!Head)
    Head =
        headOf(Loop, Edit{Test.Spelled, "__syncthreads_or(" + textOf(G) + ")"});
  std::string Flag = Here->Source.freshName("active", Here->Names);
  Body.push_back("const bool " + Flag + " = " + textOf(G) + ";");

  SaveAndRestore Inside(Here->Scope, bodyOf(Loop));
  SaveAndRestore Opening(Here->OpenBranches, 1U);
  SaveAndRestore<decltype(Here->Counters)> Counting(Here->Counters, {});
  markStaleAcrossTrips(Loop);
  append_range(Body, emitArm(*bodyOf(Loop), {{Flag}}));
  return Here->Source.braced(*Head, std::move(Body));
}

} // namespace wavelift
