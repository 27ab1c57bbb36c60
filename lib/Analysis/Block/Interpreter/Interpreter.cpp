// The start and the end of a run.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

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
  const Function &Root = *Run.Setting.Root;
  const Variable *ThreadIndex = threadIndexOf(Run.Code, Root);
  for (auto [I, Parameter] : enumerate(Root.Parameters)) {
    const Type *Of = Parameter->Of;
    Value Bound = unknown(Run.newSeed(), Root.IsKernel ? 0 : FromThreadIndex);
    if (Run.Setting.IsSampled && I < Run.Setting.Arguments.size() &&
        Run.Setting.Arguments[I])
      Bound = known(*Run.Setting.Arguments[I]);
    else if (Parameter == ThreadIndex)
      Bound = Run.perThread([](unsigned Lane) { return Term{0, Lane}; });
    else if (Root.IsKernel)
      Bound = Run.sampleOr(Bound, Of);
    else if (isKind(Of, TypeKind::Pointer) && !Of->Element->IsConst)
      Bound = Shared.sharedObject(
          Parameter, {Parameter->Name, 0, true, Of->Element->IsVolatile});
    if (isKind(Of, TypeKind::Reference))
      Bound = Stack.addressOfCopy(Bound);
    Stack.slot(Stack.slotFor(Parameter)) = Bound;
  }
}

/// Notes the reads that a caller's next store could overtake, and drops what
/// was found in memory that is unlikely to be shared.
void Interpreter::leaveRoot() {
  if (Run.Setting.Root->IsKernel)
    return Run.Progress.finish();
  for (const OpenAccess &Open : Flow.now().Open)
    if (Shared.barriers() != 0 && (Open.What->Does == Access::Read ||
                                   Open.What->Does == Access::Collective))
      Run.Races.leaveOpen(Open);
  for (const SharedObject &Object : Shared.objects())
    if (Object.IsAssumed && !Object.IsExchanged)
      erase_if(Run.Races.Conflicts, [&](const Conflict &Race) {
        return Race.Buffer == Object.Name;
      });
}

RunResult Interpreter::run() {
  const Function &Root = *Run.Setting.Root;
  Stack.enter(Root, unknown(Run.newSeed()), nullptr);
  bindRootParameters();
  Executor.runBody(Root);
  if (!Run.hasGivenUp())
    leaveRoot();
  // A loop that fills an array overlaps itself if the guessed block is too big.
  if (Run.Setting.ShapeIsGuess)
    Run.Result.Misfits +=
        std::erase_if(Run.Races.Conflicts, [](const Conflict &Race) {
          return Race.First == Race.Second && Race.FirstWrites &&
                 Race.SecondWrites;
        });
  Run.Result.Facts.Conflicts = std::move(Run.Races.Conflicts);
  Run.Result.Facts.ProgressHazards = std::move(Run.Progress.Hazards);
  Run.Result.Work = Run.work();
  return std::move(Run.Result);
}

} // namespace wavelift::lockstep
