#include "Prover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

Calls::Calls(Prover &All)
    : Code(All.Context.Code), Algebra(All.Context.Algebra),
      Context(All.Context), Values(All.Values), Reducer(All.Reducer),
      Store(All.Store), Branches(All.Branches), Evaluator(All.Evaluator),
      Executor(All.Executor), Warp(All.Warp), Inlining{&All.Kernel} {}

/// Whether a call is to what is always ported for 32-lane warps, or could be.
static bool isPinnedLibrary(StringRef Name) {
  if (Name.consume_front("cooperative_groups::"))
    return !is_contained({"this_thread_block", "thread_block::sync"}, Name);
  return Name.starts_with("__lane") ||
         (Name.contains("::") && !Name.starts_with("std::") &&
          !Name.starts_with("__")) ||
         Name.starts_with("__builtin_amdgcn") || Name.starts_with("__pipeline");
}

Value Calls::inlined(const Node &N, const Function &F) {
  if (N[0] && Evaluator.data(*N[0]).IsPartial)
    Context.reject(N, "this object holds a partial result");
  std::vector<Value> Arguments;
  for (auto [Parameter, Argument] : zip(F.Parameters, N.arguments())) {
    bool IsReference = Parameter->Of->Kind == TypeKind::Reference;
    Arguments.push_back(IsReference ? Evaluator.address(*Argument)
                                    : Evaluator.evaluate(*Argument));
    // A method could keep it in its object, which is not followed.
    if (F.IsMethod && Values.settle(Arguments.back(), *Argument).Varies)
      Context.reject(N, "this method is not followed");
  }
  for (auto [Parameter, Argument] : zip(F.Parameters, Arguments))
    Context.Now.Variables[Parameter] = Argument;
  Path Before = Context.Now.Known;
  bool WasDead = Context.Now.IsDead;
  Exit End{.Striding = Context.Sharing.Striding};
  {
    SaveAndRestore<Exit *> Inside(Context.Exits.Returns, &End),
        NoBreak(Context.Exits.Breaks, nullptr),
        NoContinue(Context.Exits.Continues, nullptr);
    Inlining.push_back(&F);
    Executor.execute(F.Body);
    Inlining.pop_back();
  }
  Context.Now = Branches.join(std::move(Context.Now), End.Joined);
  Context.Now.Known = std::move(Before);
  Context.Now.IsDead = WasDead;
  return End.Result.value_or(Values.fresh());
}

Value Calls::call(const Node &N) {
  if (isWarpCall(N))
    return Warp.warpCall(N);
  const Function *F = Code.definitionOf(N.Callee);
  if (F && !F->IsVirtual && !is_contained(Inlining, F) && Inlining.size() < 32)
    return inlined(N, *F);
  if (N.Callee || N.Name.empty())
    Context.reject(N, "this call is not followed");
  else if (isPinnedLibrary(N.Name))
    Context.reject(N, "'" + N.Name + "' is always ported for 32 lanes");
  else if (N.Name.contains_insensitive("atomic") && !N.arguments().empty())
    return atomic(N);
  Value All = Values.fresh();
  SmallVector<Value> Operands;
  SmallVector<std::pair<Value, const Node *>> Pointers;
  for (const Node *Operand : N.Children) {
    if (!Operand)
      continue;
    Value Each = Operands.emplace_back(Evaluator.data(*Operand));
    All.absorb(Each);
    if (Operand->Of->Element && Operand->Kind != NodeKind::Literal) {
      All.absorb(Store.load(Each, *Operand));
      if (!Operand->Of->Element->IsConst && !N.Name.starts_with("__ld"))
        Pointers.emplace_back(Each, Operand);
    }
  }
  Values.applyTo(All, N, Operands);
  for (const auto &[Pointer, Where] : Pointers)
    Store.store(Pointer, All, *Where);
  if (intrinsicNamed(N.Name).Is == Primitive::BlockVote || N.Name == "printf")
    Context.reject(N, "what '" + N.Name +
                          "' does depends on the number of threads");
  return All;
}

Value Calls::atomic(const Node &N) {
  const Path &Known = Context.Now.Known;
  Value Address = Evaluator.data(*N.arguments().front()),
        Operand = Values.fresh();
  for (const Node *Each : N.arguments().drop_front())
    Operand.absorb(Evaluator.data(*Each));
  Value All = Values.fresh(Operand);
  All.absorb(Address);
  All.absorb(Known.Control);
  Reducer.checkTeam(All, N);
  Reducer.checkMeaningful(All, ByLane | ByWarp, N);
  Reducer.checkReduction(Operand, reductionOf(N.Name), N);
  bool IsRight = false;
  if (Operand.IsPartial) {
    IsRight = Reducer.hasEachPartialOnce(Operand) &&
              !intrinsicNamed(N.Name).overwrites();
  } else if (All.Across != Team::None) {
    IsRight = Known.Leads == Team::None && !Known.HasLowLane &&
              (!Known.IsFirstWarp || All.Across == Team::Warp);
  } else {
    IsRight = (Known.Leads != Team::None || Known.HasLowLane) &&
              !Operand.IsSlot && !Context.Sharing.LanesTakeTurns;
  }
  Team Covered = std::max(All.Across, Context.Sharing.Striding);
  if (!IsRight || All.IsPartial != Operand.IsPartial ||
      !(Address.Base ? Algebra.Warps.constant() || Covered > Team::Warp
                     : Reducer.runsEquallyOften(Covered)))
    Context.reject(N, "how often this atomic runs depends on the warp size");
  if (Address.Base)
    Store.addToShared(*Address.Base, Reducer.completeBlock(All));
  All.Varies = true;
  return Values.fresh(All);
}

} // namespace wavelift::width
