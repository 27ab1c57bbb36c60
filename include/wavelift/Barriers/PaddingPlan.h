// Where threads part before a barrier and, for SPIR-V, the rewrite that brings
// them all to it.
//
//   if (i >= n) return;  // threads part here
//   __syncthreads();     // and SPIR-V waits for ever for those that left
//
// Barriers are grouped by the branch at which threads part, and each function's
// rewrite is tried. That rewrite also makes room for the barriers that races in
// such code need, so it adds those too.

#ifndef WAVELIFT_BARRIERS_PADDINGPLAN_H
#define WAVELIFT_BARRIERS_PADDINGPLAN_H

#include "wavelift/Barriers/RaceRepair.h"

namespace wavelift {

struct PaddingPlan {
  struct Parting {
    /// The first barrier after the place where threads part.
    const PartialBarrier *Partial = nullptr;
    const Function *In = nullptr;
    /// The barrier, or the call in that function which leads to it.
    const Node *At = nullptr;
  };
  std::vector<Parting> Partings;
  Rewrite Wanted{.MendsExisting = true};
  /// The helpers that the fixes of their callers give a parameter.
  std::set<Range> GuardedHelpers;
  /// The repairs that are carried out as a part of the rewrite.
  llvm::DenseSet<const RaceRepair *> Included;
};

/// For Program::facts.
PaddingPlan planPadding(const Program &Code);

} // namespace wavelift

#endif
