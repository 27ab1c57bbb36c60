// Sorts the conflicts in shared memory into hazards, and plans the barriers
// that mend each. The rules warp-tail and shared-reuse report them.
//
//   total = s[0];            total = s[0];
//   s[t] = next;      ==>    __syncthreads();
//                            s[t] = next;
//
// Races that one more barrier mends are taken first. The rest are grouped by
// the statements that they touch, since their fixes would overlap. Each group
// tries block barriers and warp barriers, with guards moved to make room. A
// group that nothing mends keeps the reason, for its finding.

#ifndef WAVELIFT_BARRIERS_RACEREPAIR_H
#define WAVELIFT_BARRIERS_RACEREPAIR_H

#include "wavelift/Barriers/GuardMover.h"

namespace wavelift {

struct RaceRepair {
  /// In the order in which they happen.
  std::vector<const Conflict *> Races;
  /// Whether the code counts on the lanes of a warp running in lock step.
  bool IsTail = false;
  /// None if no fix is provably safe.
  std::optional<Rewrite> Plan;
  /// The statements to rewrite.
  std::vector<const Node *> Regions;
  /// Why there is no plan.
  Note Obstacle;

  /// The race that its finding tells of, and that finding's place.
  const Conflict &shown() const;
  Range where() const;
};

/// For Program::facts.
std::vector<RaceRepair> planRaceRepairs(const Program &Code);

/// Completes a finding with the repair's fix, or with why it has none.
void attachRepair(const Program &Code, const TextReader &Read,
                  const RaceRepair &Repair, Finding &To);

} // namespace wavelift

#endif
