// Adds the barrier that keeps one warp from reusing shared memory while another
// is still at it:
//
//   total += partial[w];          total += partial[w];
//   return total;          ==>    __syncthreads();
//                                 return total;

#include "wavelift/Barriers/RaceRepair.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static Finding &reportHardening(RuleContext &Ctx, const Conflict &Race) {
  return Ctx.report(Level::Remark, Race.First.At->Site,
                    "a warp may still be reading '" + Race.Buffer +
                        "' when this helper returns, and its callers are out "
                        "of view; a trailing barrier is hardening");
}

static Finding &reportRace(RuleContext &Ctx, const Conflict &Race) {
  StringRef Problem =
      !Race.FirstWrites
          ? "is overwritten while another warp may still be reading it"
      : Race.SecondWrites
          ? "is overwritten while another warp may still be writing it"
          : "is read while another warp may still be writing it";
  Finding &New = Ctx.report(Level::Warning, Race.Second.At->Site,
                            "'" + Race.Buffer + "' " + Problem);
  if (!Race.Second.Calls.empty())
    New.note(Race.Second.Calls.front()->Site, "in this call");
  return New.note(Race.First.At->Site, Race.FirstWrites
                                           ? "no barrier follows this write"
                                           : "no barrier follows this read");
}

void runSharedReuse(RuleContext &Ctx) {
  for (const RaceRepair &Repair : Ctx.Code.facts<planRaceRepairs>()) {
    if (Repair.IsTail)
      continue;
    const Conflict &Race = Repair.shown();
    attachRepair(Ctx.Code, Ctx.portedReader(), Repair,
                 Race.Second.At ? reportRace(Ctx, Race)
                                : reportHardening(Ctx, Race));
  }
  for (const Unanalysed &Failure : Ctx.Code.facts<findBlockFacts>().Failures)
    Ctx.report(Level::Error, Failure.Root->Where,
               "the barriers and shared memory of '" + Failure.Root->Name +
                   "' could not be checked in full, because " + Failure.Reason)
        .note(Failure.At->Site, "here");
}

} // namespace wavelift
