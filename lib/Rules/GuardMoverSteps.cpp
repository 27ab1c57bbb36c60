// Steps in which threads read the slots that others write. Either only the
// threads that matter take part, or all reads come before all writes:
//
//   if (t < 16) s[t] += s[t + 16];      const auto peer = s[t + 16];
//                                       __syncwarp();
//                                       s[t] += peer;

#include "GuardMover.h"

using namespace llvm;

namespace wavelift {

Lines GuardMover::emitStep(const Item &Each, const Step &Racing,
                           const Guard &G) {
  if (!jumpsOutOf(Each.front()).empty())
    return decline(Each.front(), "this step holds a jump");
  auto Narrowed = Wanted.Narrowed.find(&Each.front());
  Lines Out = Narrowed != Wanted.Narrowed.end()
                  ? narrowStep(Each, Narrowed->second, G)
                  : splitStep(Each, Racing, G);
  markStale(Each.front());
  return Out;
}

/// Whether it is the same constant in every instance of a template.
static bool isNumber(const Node &N) {
  return N.IsConstant && !anyNode(&N, [](const Node &Part) {
           return !Part.Name.empty() ||
                  (Part.Var && Part.Var->Class != Storage::Global);
         });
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

/// Drops the clauses that `Thread < Limit` implies, as `tid < 16` does `tid <
/// 32`.
void GuardMover::dropImplied(Guard &G, StringRef Thread, int64_t Limit) {
  erase_if(G, [&](const Clause &Outer) {
    if (!Outer.From || Outer.From->Op != Operator::Less)
      return false;
    const Node &Bound = *withoutCasts((*Outer.From)[1]);
    return isNumber(Bound) && Limit <= Bound.Value &&
           StringRef(Outer.Text).starts_with((Thread + " <").str());
  });
}

void GuardMover::dropImpliedBy(const Node &Test, Guard &G) {
  if (Test.Op != Operator::Less && Test.Op != Operator::Equal)
    return;
  const Node &Bound = *withoutCasts(Test[1]);
  if (isNumber(Bound) && Bound.Value >= 0)
    dropImplied(G, text(*Test[0]), Bound.Value + (Test.Op == Operator::Equal));
}

Lines GuardMover::narrowStep(const Item &Each, const Narrowing &To, Guard G) {
  std::string Thread = nameOf(To.Thread) + (To.InEachWarp ? " % 32" : "");
  const Node &Gap = *withoutCasts(To.Gap);
  if (std::optional<int64_t> Limit = limitOf(Gap))
    dropImplied(G, Thread, *Limit);
  bool IsLoose = Gap.Kind == NodeKind::Conditional ||
                 (Gap.Kind == NodeKind::Binary && Gap.Op >= Operator::And);
  G.push_back({Thread + " < " + (IsLoose ? "(" + text(Gap) + ")" : text(Gap))});
  return guarded(G, copy(Each), !Each.front().isExpression());
}

/// The conditions under which a read inside a step may be made ahead of it.
/// Those on data are left out: reading a slot needlessly does no harm.
std::optional<GuardMover::Guard>
GuardMover::guardOfRead(const Node &Read, const Node &Statement, Guard G) {
  auto IsFixed = [&](const Node *Root) {
    return !anyNode(Root, [&](const Node &N) {
      auto Declares = [&](const Node &Other) {
        return Other.Kind == NodeKind::Declare && Other.Var == N.Var;
      };
      bool IsOwn = N.Var && N.Var->Class <= Storage::Local;
      return IsOwn &&
             (mayChange(&Statement, *N.Var) || anyNode(&Statement, Declares));
    });
  };
  if (!isHarmlessAddress(Code, &Read) || !IsFixed(&Read))
    return std::nullopt;
  Guard Inner;
  for (const Node *N = &Read; N != &Statement; N = N->Parent) {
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
      Inner.insert(Inner.begin(),
                   {Holds ? operand(*Condition) : negated(*Condition)});
    else if (!Index.readsShared(Condition))
      return std::nullopt;
  }
  append_range(G, Inner);
  return G;
}

Lines GuardMover::splitStep(const Item &Each, const Step &Racing,
                            const Guard &G) {
  const Node &Statement = Each.front();
  std::vector<const Node *> Reads;
  forEachNode(&Statement, [&](const Node &N) {
    auto IsTwin = [&](const Node *Read) {
      return Read->Spelled == N.Spelled && Read->Kind == N.Kind;
    };
    if (any_of(Racing.Reads, IsTwin))
      Reads.push_back(&N);
  });
  if (Reads.empty() || Statement.Kind == NodeKind::DeclGroup)
    return decline(Statement, "the reads of this step cannot be made first");

  Lines Out;
  std::vector<Edit> Changes;
  StringMap<std::string> Names;
  for (const Node *Read : Reads) {
    std::optional<Guard> Own = guardOfRead(*Read, Statement, G);
    bool IsTarget =
        Read->Parent->Kind == NodeKind::Assign && Read == (*Read->Parent)[0];
    if (!Own || IsTarget)
      return decline(*Read, "this read cannot be made ahead of its step");
    std::string Value =
        orElse(*Own, text(*Read), Read->Of, *Read,
               Read->Kind == NodeKind::Index ? (*Read)[0]->Var : nullptr);
    std::string &Name = Names[Value];
    if (Name.empty()) {
      Name = Here->Source.freshName("peer", Here->Names);
      Out.push_back("const auto " + Name + " = " + Value + ";");
    }
    Changes.push_back({Read->Spelled, Name});
  }
  Out.push_back(Wanted.BarrierText);
  append_range(Out, guarded(G, copy(Each, Changes), !Statement.isExpression()));
  // Each use of a macro would declare the temporaries again.
  return Here->Source.isInMacro() ? Here->Source.braced("", std::move(Out))
                                  : Out;
}

} // namespace wavelift
