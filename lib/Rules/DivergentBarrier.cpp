// Reports the barriers that only some threads reach, and the waiting that lock
// step cannot honour. For SPIR-V it brings all threads to each barrier:
//
//   if (row >= rows) return;         const bool active = row < rows;
//   tile[y][x] = in[i];       ==>    if (active) tile[y][x] = in[i];
//   __syncthreads();                 __syncthreads();
//                                    if (!active) return;

#include "wavelift/Barriers/PaddingPlan.h"
#include "wavelift/Barriers/WaitRepair.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static void reportWait(RuleContext &Ctx, const WaitRepair &Repair) {
  const ProgressHazard &Hazard = *Repair.Hazard;
  const Node &At = *Hazard.At.At;
  Range Other = Hazard.Other.At->Site;
  if (Hazard.Kind == ProgressHazard::Meet) {
    // In a helper, the two are one call.
    auto [Mine, Theirs] = mismatch(Hazard.At.Calls, Hazard.Other.Calls);
    Finding &New =
        Ctx.report(Level::Error, At.Site,
                   "'" + At.Name +
                       "' waits for lanes in another branch, but a wavefront "
                       "runs one branch at a time, so the calls never meet");
    if (Mine != Hazard.At.Calls.end())
      New.note((*Mine)->Site, "in this call");
    New.note(Theirs == Hazard.Other.Calls.end() ? Other : (*Theirs)->Site,
             "the other lanes are here");
    return;
  }
  if (Hazard.Kind == ProgressHazard::Shortcut) {
    Finding &New =
        Ctx.report(Level::Warning, At.Site,
                   "this loop ends with the test that it starts with, so Clang "
                   "lets some "
                   "lanes go round without the others, and the kernel may hang")
            .note(Other, "they skip this");
    return attachRepair(Ctx.Code, Ctx.portedReader(), Repair, New);
  }
  Finding &New =
      Ctx.report(Level::Warning, At.Site,
                 Twine(isLoop(At) ? "this loop" : "this") +
                     " waits for another thread of its wavefront, which "
                     "cannot run until the wait ends, so the kernel may hang")
          .note(Other, Hazard.Kind == ProgressHazard::Lock
                           ? "the lock is released here"
                       : Hazard.Kind == ProgressHazard::Kept
                           ? "this takes a lock whose release was not found"
                           : "it waits for this store");
  attachRepair(Ctx.Code, Ctx.portedReader(), Repair, New);
}

/// ROCm's votes of a block need all of its wavefronts, with their first lanes.
static void mendVote(RuleContext &Ctx, const Node &Vote) {
  if (primitiveOf(Ctx.Code, Vote) != Primitive::BlockVote ||
      !Vote.Name.starts_with("__"))
    return;
  Finding &New = Ctx.report(Level::Warning, Vote.Site,
                            "not every thread of the block reaches this vote, "
                            "and ROCm's then gives a wrong result");
  if (Vote.NameRange)
    New.fix("count only the threads that are there")
        .replace(Vote.NameRange, "wavelift::" + baseName(Vote.Name))
        .need("wavelift/block_votes.h", Vote.NameRange);
}

static void reportRivals(RuleContext &Ctx, const PartialBarrier &Partial) {
  Ctx.report(Level::Error, Partial.Barrier.At->Site,
             "threads of one block wait at different barriers; a wavefront "
             "runs one branch at a time, so they are not ordered as in CUDA")
      .note(Partial.Rival->Site, "the others wait here");
}

static Finding &reportPartial(RuleContext &Ctx, const PartialBarrier &Partial,
                              const Node *Where) {
  Finding &New = Ctx.report(
      Ctx.options().TargetsSpirv ? Level::Warning : Level::Remark, Where->Site,
      Ctx.options().TargetsSpirv
          ? "not every thread of the block reaches this barrier, so "
            "the kernel hangs on SPIR-V"
          : "not every thread of the block reaches this barrier, "
            "which on AMD GPUs does not wait for those that have finished");
  if (Where != Partial.Barrier.At)
    New.note(Partial.Barrier.At->Site, "the call leads to this barrier");
  if (Partial.Cause)
    New.note(Partial.Cause->Site,
             isLoop(*Partial.Cause)
                 ? "threads make different numbers of trips of this loop"
                 : "some threads leave here");
  return New;
}

static void attachFix(RuleContext &Ctx, const Function &In,
                      const PaddingPlan &Plan, Finding &To) {
  GuardMover Mover(Ctx.Code, Ctx.portedReader(), Plan.Wanted);
  Mover.rewriteBody(In, Plan.GuardedHelpers.contains(In.Where));
  if (std::optional<std::vector<Edit>> Edits = Mover.finish()) {
    Fix &Remedy = To.fix("let all threads reach each barrier");
    Remedy.Edits = std::move(*Edits);
    Remedy.BothVendors = true;
    return;
  }
  To.note(Mover.obstacle().Where,
          "not fixed, because " + Mover.obstacle().Message);
}

void runDivergentBarrier(RuleContext &Ctx) {
  const BlockFacts &Facts = Ctx.Code.facts<findBlockFacts>();
  for (const WaitRepair &Repair : planWaitRepairs(Ctx.Code))
    reportWait(Ctx, Repair);
  if (!Ctx.options().TargetsSpirv)
    for (const PartialBarrier &Partial : Facts.PartialBarriers)
      mendVote(Ctx, *Partial.Barrier.At);

  const PaddingPlan &Plan = Ctx.Code.facts<planPadding>();
  for (const PaddingPlan::Parting &Each : Plan.Partings) {
    // Whole wavefronts may wait at different barriers, which only count them.
    if (Each.Partial->SplitsWave ||
        (Each.Partial->Rival && Ctx.options().TargetsSpirv)) {
      reportRivals(Ctx, *Each.Partial);
      continue;
    }
    Finding &New = reportPartial(Ctx, *Each.Partial, Each.At);
    if (Ctx.options().TargetsSpirv)
      attachFix(Ctx, *Each.In, Plan, New);
  }
}

} // namespace wavelift
