// Mends the waits that a wavefront's lock step would make endless. There are
// two ways. A loop that is answered from inside gets a warp barrier at its end,
// which keeps the compiler from moving the answer out of the loop:
//
//   while (!done) {
//     if (atomicCAS(lock, 0, 1) == 0) { ...; *lock = 0; done = true; }
//     wavelift::syncwarp(wavelift::activemask());
//   }
//
// An endless loop that the compiler would split gets that barrier at its start.
//
// For any other lock, the lanes go from taking it to releasing it one by one:
//
//   WAVELIFT_ONE_LANE_AT_A_TIME {
//     while (atomicCAS(lock, 0, 1) != 0) {}
//     ...
//     atomicExch(lock, 0);
//   }

#ifndef WAVELIFT_BARRIERS_WAITREPAIR_H
#define WAVELIFT_BARRIERS_WAITREPAIR_H

#include "wavelift/Analysis/BlockFacts.h"
#include "wavelift/Barriers/SourceLines.h"

namespace wavelift {

struct WaitRepair {
  const ProgressHazard *Hazard = nullptr;
  /// The loop to give a barrier, or the statements to run in turn. With
  /// neither, Obstacle may say why.
  const Node *Loop = nullptr;
  llvm::ArrayRef<const Node *> Statements;
  Note Obstacle;
};

/// One for each wait, with its calls.
std::vector<WaitRepair> planWaitRepairs(const Program &Code);
/// Completes a finding with the repair's fix, or with why it has none.
void attachRepair(const Program &Code, const TextReader &Read,
                  const WaitRepair &Repair, Finding &To);

} // namespace wavelift

#endif
