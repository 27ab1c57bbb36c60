// The start and the end of a run, and who arrives at each statement.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Interpreter::Interpreter(const Program &Code, const Scenario &Setting,
                         const Narrowings *Guards)
    : Code(Code), Setting(Setting), Guards(Guards), Threads(Setting.threads()),
      Races(Setting), Progress(Setting) {}

Value Interpreter::sampleOr(const Value &Unknown, const Type *Of) const {
  bool IsCount = isKind(Of, TypeKind::Integer) && Of->Size >= 4;
  return Setting.IsSampled && IsCount && Unknown->isUniform() &&
                 !Unknown->constant()
             ? known(Setting.Sample ? Setting.Sample : Setting.Shape[0])
             : Unknown;
}

/// The parameter of a helper that must be the thread's index: the helper has no
/// other means of telling threads apart, and stores to the slot that it names.
static const Variable *threadIndexOf(const Program &Code, const Function &F) {
  if (F.IsKernel || anyNodeReached(Code, F.Body, [](const Node &N) {
        return N.Name.starts_with("threadIdx") ||
               baseName(N.Name) == "thread_rank";
      }))
    return nullptr;
  const Variable *Found = nullptr;
  anyNode(F.Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Assign && N[0]->Kind == NodeKind::Index)
      if (const Variable *Var = withoutCasts((*N[0])[1])->Var;
          is_contained(F.Parameters, Var))
        Found = Var;
    return Found != nullptr;
  });
  return Found;
}

/// A helper whose callers are out of view may be given shared memory through
/// any pointer, and a different value in each thread through any number.
void Interpreter::bindRootParameters() {
  const Function &Root = *Setting.Root;
  const Variable *ThreadIndex = threadIndexOf(Code, Root);
  for (auto [I, Parameter] : enumerate(Root.Parameters)) {
    const Type *Of = Parameter->Of;
    Value Bound = unknown(++Seeds, Root.IsKernel ? 0 : FromThreadIndex);
    if (Setting.IsSampled && I < Setting.Arguments.size() &&
        Setting.Arguments[I])
      Bound = known(*Setting.Arguments[I]);
    else if (Parameter == ThreadIndex)
      Bound = perThread([](unsigned Lane) { return Term{0, Lane}; });
    else if (Root.IsKernel)
      Bound = sampleOr(Bound, Of);
    else if (isKind(Of, TypeKind::Pointer) && !Of->Element->IsConst)
      Bound = sharedObject(Parameter,
                           {Parameter->Name, 0, true, Of->Element->IsVolatile});
    if (isKind(Of, TypeKind::Reference))
      slot(SlotCount++) = std::exchange(Bound, addressOfSlot(SlotCount));
    slot(slotFor(Parameter)) = Bound;
  }
}

/// Notes the reads that a caller's next store could overtake, and drops what
/// was found in memory that is unlikely to be shared.
void Interpreter::leaveRoot() {
  if (Setting.Root->IsKernel)
    return;
  for (const OpenAccess &Open : Now.Open)
    if (Barriers != 0 && (Open.What->Does == Access::Read ||
                          Open.What->Does == Access::Collective))
      Races.leaveOpen(Open);
  for (const SharedObject &Object : Objects)
    if (Object.IsAssumed && !Object.IsExchanged)
      erase_if(Races.Conflicts, [&](const Conflict &Race) {
        return Race.Buffer == Object.Name;
      });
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
  // A loop that fills an array overlaps itself if the guessed block is too big.
  if (Setting.ShapeIsGuess)
    Result.Misfits += std::erase_if(Races.Conflicts, [](const Conflict &Race) {
      return Race.First == Race.Second && Race.FirstWrites && Race.SecondWrites;
    });
  Result.Facts.Conflicts = std::move(Races.Conflicts);
  Result.Facts.ProgressHazards = std::move(Progress.Hazards);
  Result.Work = work();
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
