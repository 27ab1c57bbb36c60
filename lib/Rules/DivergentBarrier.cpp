// Reports the barriers that only some threads reach, and the waiting that lock
// step cannot honour. For SPIR-V it brings all threads to each barrier:
//
//   if (row >= rows) return;         const bool active = row < rows;
//   tile[y][x] = in[i];       ==>    if (active) tile[y][x] = in[i];
//   __syncthreads();                 __syncthreads();
//                                    if (!active) return;

#include "wavelift/Barriers/PaddingPlan.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static void reportProgress(RuleContext &Ctx, const ProgressHazard &Hazard) {
  if (Hazard.Kind == ProgressHazard::Spin)
    Ctx.report(Level::Error, Hazard.At->Site,
               "this loop waits for another thread of its wavefront, which "
               "cannot run until the loop ends, so the kernel may hang")
        .note(Hazard.Other->Site, "it waits for this store");
  else
    Ctx.report(Level::Error, Hazard.At->Site,
               "'" + Hazard.At->Name +
                   "' waits for lanes in another branch, but a wavefront runs "
                   "one branch at a time, so the calls never meet")
        .note(Hazard.Other->Site, "the other lanes are here");
}

static void reportRivals(RuleContext &Ctx, const PartialBarrier &Partial) {
  Ctx.report(Level::Error, Partial.Barrier.At->Site,
             "threads of one block wait at different barriers; a wavefront "
             "runs one branch at a time, so they are not ordered as in CUDA")
      .note(Partial.Rival->Site, "the others wait here");
}

static Finding &reportPartial(RuleContext &Ctx, const PartialBarrier &Partial,
                              const Node *Where) {
  Finding &New =
      Ctx.report(Level::Warning, Where->Site,
                 Ctx.options().TargetsSpirv
                     ? "not every thread of the block reaches this barrier, so "
                       "the kernel hangs on SPIR-V"
                     : "not every thread of the block reaches this barrier, "
                       "which is safe only if the others have finished");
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
  To.Severity = Level::Error;
  To.note(Mover.obstacle().Where,
          "not fixed, because " + Mover.obstacle().Message);
}

void runDivergentBarrier(RuleContext &Ctx) {
  const BlockFacts &Facts = Ctx.Code.facts<findBlockFacts>();
  for (const ProgressHazard &Hazard : Facts.ProgressHazards)
    reportProgress(Ctx, Hazard);

  const PaddingPlan &Plan = Ctx.Code.facts<planPadding>();
  for (const PaddingPlan::Parting &Each : Plan.Partings) {
    if (Each.Partial->Rival) {
      reportRivals(Ctx, *Each.Partial);
      continue;
    }
    Finding &New = reportPartial(Ctx, *Each.Partial, Each.At);
    if (Ctx.options().TargetsSpirv)
      attachFix(Ctx, *Each.In, Plan, New);
  }
}

} // namespace wavelift
