// The start and the end of a run, and who arrives at each statement.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Interpreter::Interpreter(const Program &Code, const Scenario &Setting,
                         const Narrowings *Guards)
    : Code(Code), Setting(Setting), Guards(Guards), Threads(Setting.threads()),
      Races(Setting), Progress(Setting) {}

Value Interpreter::sampleOr(Value Unknown, const Type *Of) const {
  bool IsCount = isKind(Of, TypeKind::Integer) && Of->Size >= 4;
  return Setting.IsSampled && IsCount && Unknown->isUniform() &&
                 !Unknown->constant()
             ? known(Setting.Shape[0])
             : Unknown;
}

/// A helper whose callers are out of view may be given shared memory through
/// any pointer, and a different value in each thread through any number.
void Interpreter::bindRootParameters() {
  const Function &Root = *Setting.Root;
  bool NeedsIndex = !Root.IsKernel &&
                    !anyNodeReached(Code, Root.Body,
                                    [](const Node &N) {
                                      return N.Name.starts_with("threadIdx") ||
                                             baseName(N.Name) == "thread_rank";
                                    }) &&
                    !reachesBarrier(Code, Root.Body);
  for (auto [I, Parameter] : enumerate(Root.Parameters)) {
    const Type *Of = Parameter->Of;
    Value Bound = unknown(++Seeds, Root.IsKernel ? 0 : FromThreadIndex);
    if (Setting.IsSampled && I < Setting.Arguments.size() &&
        Setting.Arguments[I])
      Bound = known(*Setting.Arguments[I]);
    else if (isKind(Of, TypeKind::Integer) && std::exchange(NeedsIndex, false))
      Bound = perThread([](unsigned Lane) { return Term{0, Lane}; });
    else if (Root.IsKernel)
      Bound = sampleOr(Bound, Of);
    else if (isKind(Of, TypeKind::Pointer) && !Of->Element->IsConst)
      Bound = sharedObject(Parameter, {Parameter->Name, 0, true});
    if (isKind(Of, TypeKind::Reference))
      slot(SlotCount++) = std::exchange(Bound, addressOfSlot(SlotCount));
    slot(slotFor(Parameter)) = Bound;
  }
}

/// Notes the reads that a caller's next store could overtake.
void Interpreter::leaveRoot() {
  if (Setting.Root->IsKernel || Barriers == 0)
    return;
  for (const OpenAccess &Open : Now.Open) {
    const Access &Last = *Open.What;
    const SharedObject &From =
        Objects[Address::decode(Last.Touches[0].Where.Offset).Object];
    bool Reads = Last.Does == Access::Read || Last.Does == Access::Collective;
    if (Reads && (!From.IsAssumed || From.WasPublished))
      Races.leaveOpen(Open);
  }
}

RunResult Interpreter::run() {
  const Function &Root = *Setting.Root;
  if (!Root.IsKernel && !reachesBarrier(Code, Root.Body))
    BestArrival = Arrival::Some;
  Now.Reach = known(1);
  Frames.emplace_back(Root, unknown(++Seeds));
  bindRootParameters();
  runBody(Root);
  if (!HasGivenUp)
    leaveRoot();
  Result.Facts.Conflicts = std::move(Races.Conflicts);
  Result.Facts.ProgressHazards = std::move(Progress.Hazards);
  return std::move(Result);
}

void Interpreter::giveUp(const Node &At, StringRef Reason) {
  if (!std::exchange(HasGivenUp, true))
    Result.Facts.Failures.push_back({Setting.Root, &At, Reason});
}

Arrival Interpreter::arrival() const {
  Arrival Best = BestArrival;
  if (Doubts != 0 || FollowsDoubtfulJump)
    Best =
        std::max(Best, Setting.Root->IsKernel ? Arrival::Warps : Arrival::Some);
  const ValueData &Reach = *Now.Reach;
  if (Reach.isUniform())
    return Best;
  std::optional<unsigned> Leader;
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    if (Lane % Setting.WarpSize == 0)
      Leader.reset();
    if (Reach[Lane].isZero() && MayHaveExited[Lane])
      continue;
    if (!Leader)
      Leader = Lane;
    else if (Reach[Lane] != Reach[*Leader] &&
             !inProportion(Reach[Lane], (*Alive)[Lane], Reach[*Leader],
                           (*Alive)[*Leader]))
      return Arrival::Some;
  }
  return std::max(Best, Arrival::Warps);
}

void Interpreter::pass(const Node &Statement, Point::Side Side) {
  if (isStopped())
    return;
  Arrival &Worst = Result.Facts.Statements[&Statement].Arrives[Side];
  if (Worst != Arrival::Some)
    Worst = std::max(Worst, arrival());
  Races.pass({&Statement, Side}, Now.Reach, Now.Open);
}

} // namespace wavelift::lockstep
