#include "Definitions.h"
#include "FunctionRewriter.h"

using namespace llvm;

namespace wavelift::guards {

StepSplitter::StepSplitter(FunctionRewriter &All)
    : Code(All.Log.Code), Index(All.Log.Index), Wanted(All.Log.Wanted),
      Log(All.Log), Writer(All.Writer), Idle(All.Idle) {}

Lines StepSplitter::emitStep(const Item &Each, const Step &Racing,
                             const Guard &G) {
  if (!jumpsOutOf(Each.front()).empty())
    return Log.decline(Each.front(), "this step holds a jump");
  auto Narrowed = Wanted.Narrowed.find(&Each.front());
  Lines Out = Narrowed != Wanted.Narrowed.end()
                  ? narrowStep(Each, Narrowed->second, G)
                  : splitStep(Each, Racing, G);
  Idle.markStale(Each.front());
  return Out;
}

/// The most that a gap can be: a constant, or the start of a shrinking counter.
static std::optional<int64_t> limitOf(const Node &Gap) {
  if (isNumber(Gap))
    return Gap.Value;
  for (const Node *Up = &Gap; Up && Gap.Var; Up = Up->Parent) {
    const Node &Loop = *Up;
    if (Loop.Kind != NodeKind::For || !Loop[0] || !Loop[2] ||
        Loop[0]->Children.size() != 1 || (*Loop[0])[0]->Var != Gap.Var ||
        Loop[0]->Kind != NodeKind::DeclGroup)
      continue;
    const Node *Start = (*(*Loop[0])[0])[0];
    bool Shrinks = Loop[2]->Op == Operator::Shr || Loop[2]->Op == Operator::Div;
    if (Start && isNumber(*Start) && Shrinks &&
        !mayChange(bodyOf(Loop), *Gap.Var))
      return Start->Value;
  }
  return std::nullopt;
}

static std::string nameOf(const Node *Thread) {
  if (Thread && Thread->Kind == NodeKind::Member)
    return ("this->" + Thread->Name).str();
  return (!Thread       ? "threadIdx.x"
          : Thread->Var ? Thread->Var->Name
                        : Thread->Name)
      .str();
}

Lines StepSplitter::narrowStep(const Item &Each, const Narrowing &To, Guard G) {
  std::string Thread = nameOf(To.Thread) + (To.InEachWarp ? " % 32" : "");
  const Node &Gap = *withoutCasts(To.Gap);
  if (std::optional<int64_t> Limit = limitOf(Gap))
    dropImplied(G, Thread, *Limit);
  bool IsLoose = Gap.Kind == NodeKind::Conditional ||
                 (Gap.Kind == NodeKind::Binary && Gap.Op >= Operator::And);
  G.push_back({Thread + " < " +
               (IsLoose ? "(" + Writer.text(Gap) + ")" : Writer.text(Gap))});
  return Writer.guarded(G, Writer.copy(Each), !Each.front().isExpression());
}

/// The variable that an element is of, if its declaration names their type.
static const Variable *arrayOf(const Node &Element) {
  const Node *Array = &Element;
  while (Array->Kind == NodeKind::Index)
    Array = (*Array)[0];
  return Array == &Element ? nullptr : Array->Var;
}

/// The conditions under which a read inside a step may be made ahead of it.
/// Those on data are left out: reading a slot needlessly does no harm.
std::optional<Guard> StepSplitter::guardOfRead(const Node &Load,
                                               const Node &Statement, Guard G) {
  auto IsFixed = [&](const Node *Root) {
    return Definitions(Code, Index.functionOf(Statement))
               .isInvariant(Root, &Statement) &&
           !anyNode(Root, [&](const Node &N) {
             auto Declares = [&](const Node &Other) {
               return Other.Kind == NodeKind::Declare && Other.Var == N.Var;
             };
             return N.Var && anyNode(&Statement, Declares);
           });
  };
  // A lone assignment makes all its reads before it changes anything.
  const bool ComesFirst =
      Statement.Kind == NodeKind::Assign &&
      !anyNode(&Statement, [&](const Node &N) {
        return (&N != &Statement && changedBy(N)) ||
               (N.Kind == NodeKind::Call && !isPureCall(Code, N)) ||
               N.Kind == NodeKind::Conditional || N.Kind == NodeKind::Unknown ||
               N.Op == Operator::LogicalAnd || N.Op == Operator::LogicalOr;
      });
  if (!ComesFirst && (!isHarmlessAddress(Code, &Load) || !IsFixed(&Load)))
    return std::nullopt;
  Guard Inner;
  for (const Node *N = &Load; N != &Statement; N = N->Parent) {
    const Node &Parent = *N->Parent;
    if ((isLoop(Parent) && !conditionOf(Parent)) ||
        Parent.Kind == NodeKind::Switch ||
        (isLoop(Parent) && !conditionOf(Parent)->IsConstant))
      return std::nullopt;
    bool IsIf = Parent.Kind == NodeKind::If;
    bool Chooses = IsIf || Parent.Kind == NodeKind::Conditional ||
                   Parent.Op == Operator::LogicalAnd ||
                   Parent.Op == Operator::LogicalOr;
    const Node *Condition = Chooses ? Parent[IsIf] : N;
    if (Condition == N)
      continue;
    bool Holds = Parent.Op != Operator::LogicalOr && N == Parent[IsIf + 1];
    while (Holds && Condition->Op == Operator::LogicalAnd &&
           Index.readsShared((*Condition)[1]))
      Condition = (*Condition)[0];
    if (isHarmless(Code, Condition) && IsFixed(Condition))
      Inner.insert(Inner.begin(), {Holds ? Writer.operand(*Condition)
                                         : Writer.negated(*Condition)});
    else if (!Index.readsShared(Condition))
      return std::nullopt;
  }
  append_range(G, Inner);
  return G;
}

/// Whether a copy of the slot would do in its place.
static bool isOnlyRead(const Program &Code, const Node &Load) {
  const Node &User = *Load.Parent;
  if (User.Kind != NodeKind::Call)
    return changedBy(User) != &Load && User.Op != Operator::AddressOf;
  if (!User.Callee)
    return isPureCall(Code, User) ||
           primitiveOf(Code, User) != Primitive::None ||
           !User.Name.contains("::");
  return none_of(zip(User.arguments(), User.Callee->Parameters),
                 [&](auto Pair) {
                   return std::get<0>(Pair) == &Load &&
                          isMutableReference(std::get<1>(Pair)->Of);
                 });
}

Lines StepSplitter::splitStep(const Item &Each, const Step &Racing,
                              const Guard &G) {
  const Node &Statement = Each.front();
  std::vector<const Node *> Reads;
  forEachNode(&Statement, [&](const Node &N) {
    auto IsTwin = [&](const Node *Load) {
      return Load->Spelled == N.Spelled && Load->Kind == N.Kind;
    };
    if (any_of(Racing.Reads, IsTwin))
      Reads.push_back(&N);
  });
  if (Reads.empty() || Statement.Kind == NodeKind::DeclGroup)
    return Log.decline(Statement,
                       "the reads of this step cannot be made first");

  Lines Out;
  std::vector<Edit> Changes;
  StringMap<std::string> Names;
  for (const Node *Load : Reads) {
    std::optional<Guard> Own = guardOfRead(*Load, Statement, G);
    if (!Own || !isOnlyRead(Code, *Load))
      return Log.decline(*Load, "this read cannot be made ahead of its step");
    std::string Value = Writer.orElse(*Own, Writer.text(*Load), Load->Of, *Load,
                                      arrayOf(*Load));
    std::string &Name = Names[Value];
    if (Name.empty()) {
      Name = Writer.freshName("peer");
      Out.push_back("const auto " + Name + " = " + Value + ";");
    }
    Changes.push_back({Load->Spelled, Name});
  }
  Out.push_back(Wanted.BarrierText);
  append_range(Out, Writer.guarded(G, Writer.copy(Each, Changes),
                                   !Statement.isExpression()));
  // Each use of a macro would declare the temporaries again.
  return Writer.source().isInMacro()
             ? Writer.source().braced("", std::move(Out))
             : Out;
}

} // namespace wavelift::guards
