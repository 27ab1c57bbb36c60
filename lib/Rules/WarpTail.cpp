// Puts barriers between the steps that count on a warp running in lock step:
//
//   if (tid < 32) {                   if (tid < 32) s[tid] += s[tid + 32];
//     s[tid] += s[tid + 32];   ==>    __syncthreads();
//     s[tid] += s[tid + 16];          if (tid < 16) s[tid] += s[tid + 16];
//   }

#include "wavelift/Barriers/RaceRepair.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

void runWarpTail(RuleContext &Ctx) {
  for (const RaceRepair &Repair : Ctx.Code.facts<planRaceRepairs>()) {
    if (!Repair.IsTail)
      continue;
    const Conflict &Race = Repair.shown();
    Finding &New =
        Ctx.report(Level::Warning, Race.First.At->Site,
                   "the lanes of a warp pass data through '" + Race.Buffer +
                       "' with no barrier between the steps, so they may see "
                       "stale values");
    if (Race.Second.At->Site != New.Where)
      New.note(Race.Second.At->Site, Race.SecondWrites
                                         ? "another lane writes the slot here"
                                         : "another lane reads the slot here");
    attachRepair(Ctx.Code, Ctx.portedReader(), Repair, New);
  }
}

} // namespace wavelift
