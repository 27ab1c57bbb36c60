// Reports the barriers that only some threads reach, and the waiting that lock
// step cannot honour. For SPIR-V it brings all threads to each barrier:
//
//   if (row >= rows) return;         const bool active = row < rows;
//   tile[y][x] = in[i];       ==>    if (active) tile[y][x] = in[i];
//   __syncthreads();                 __syncthreads();
//                                    if (!active) return;

#include "GuardMover.h"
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

static Finding &reportPartial(RuleContext &Ctx, const PartialBarrier &Partial) {
  const StatementIndex &Index = Ctx.Code.facts<indexStatements>();
  // A helper's barrier is at fault only in this call.
  const Node *Where = Partial.Barrier.At;
  for (const Node *Call : Partial.Barrier.Calls)
    if (Partial.Cause &&
        &Index.functionOf(*Call) == &Index.functionOf(*Partial.Cause))
      Where = Call;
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

static void attachFix(RuleContext &Ctx, const Function &In, bool TakesGuard,
                      Finding &To) {
  const Rewrite Wanted{.MendsExisting = true};
  GuardMover Mover(
      Ctx.Code, [&](Range Where) { return Ctx.portedText(Where); }, Wanted);
  Mover.rewriteBody(In, TakesGuard);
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

/// The helpers that the fixes of their callers give a parameter.
static std::set<Range> findGuardedHelpers(const Program &Code,
                                          ArrayRef<const Function *> Parting) {
  const Rewrite Wanted{.MendsExisting = true};
  std::set<Range> Helpers;
  for (const Function *Each : Parting) {
    GuardMover Mover(
        Code, [&](Range Where) { return Code.text(Where).str(); }, Wanted);
    Mover.rewriteBody(*Each, false);
    if (Mover.finish())
      Helpers.merge(Mover.guardedHelpers());
  }
  return Helpers;
}

void runDivergentBarrier(RuleContext &Ctx) {
  const BlockFacts &Facts = Ctx.Code.facts<findBlockFacts>();
  for (const ProgressHazard &Hazard : Facts.ProgressHazards)
    reportProgress(Ctx, Hazard);

  // One finding for each place where threads part, at the first barrier after
  // it.
  std::map<Range, const PartialBarrier *> ByCause;
  for (const PartialBarrier &Partial : Facts.PartialBarriers) {
    const Node *Cause = Partial.Cause ? Partial.Cause : Partial.Barrier.At;
    const PartialBarrier *&First = ByCause[Cause->Site];
    if (!First || (Partial.Rival && !First->Rival))
      First = &Partial;
  }
  if (ByCause.empty())
    return;
  const StatementIndex &Index = Ctx.Code.facts<indexStatements>();
  std::vector<const Function *> Parting;
  for (const PartialBarrier *Partial : make_second_range(ByCause))
    Parting.push_back(&Index.functionOf(Partial->Cause ? *Partial->Cause
                                                       : *Partial->Barrier.At));
  bool Fixes = Ctx.options().TargetsSpirv;
  std::set<Range> Guarded =
      Fixes ? findGuardedHelpers(Ctx.Code, Parting) : std::set<Range>();
  for (auto [Partial, In] : zip(make_second_range(ByCause), Parting)) {
    if (Partial->Rival) {
      reportRivals(Ctx, *Partial);
      continue;
    }
    Finding &New = reportPartial(Ctx, *Partial);
    if (Fixes)
      attachFix(Ctx, *In, Guarded.contains(In->Where), New);
  }
}

} // namespace wavelift
