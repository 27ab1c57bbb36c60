// Sorts the conflicts in shared memory into hazards, and plans the barriers
// that mend each. The rules warp-tail and shared-reuse report them.

#ifndef WAVELIFT_RULES_RACEREPAIR_H
#define WAVELIFT_RULES_RACEREPAIR_H

#include "GuardMover.h"

namespace wavelift {

class RuleContext;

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

  bool isCertain() const;
  /// The race that its finding tells of, and that finding's place.
  const Conflict &shown() const;
  Range where() const;
};

/// For Program::facts.
std::vector<RaceRepair> planRaceRepairs(const Program &Code);

/// Completes a finding with the repair's fix, or with why it has none.
void attachRepair(RuleContext &Ctx, const RaceRepair &Repair, Finding &To);

} // namespace wavelift

#endif
