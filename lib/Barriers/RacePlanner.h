// Chooses the barriers, and the changes around them, for one hazard.

#ifndef WAVELIFT_LIB_BARRIERS_RACEPLANNER_H
#define WAVELIFT_LIB_BARRIERS_RACEPLANNER_H

#include "NarrowingJudge.h"

namespace wavelift {

/// Whether one of the barriers lies between the accesses of a conflict.
bool separates(const std::map<WrittenPoint, Point> &Barriers,
               const Conflict &Race);
/// Whether a barrier between them needs no guard to move.
bool hasOpenCut(const StatementIndex &Index, const Conflict &Race,
                Arrival Scope);
/// The best such point for the first conflict: the one that separates most of
/// them, and then the earliest.
std::optional<Point> chooseCut(const StatementIndex &Index,
                               llvm::ArrayRef<const Conflict *> Races,
                               Arrival Scope);

/// Likewise, among the statements of the blocks that hold a barrier.
std::optional<Point>
chooseCutBesideBarrier(const Program &Code,
                       llvm::ArrayRef<const Conflict *> Races);

/// Fills in the repair's plan with barriers for the block or for warps, if it
/// can. \p Narrows says how steps that race with themselves are mended.
bool planRepair(const Program &Code, NarrowingJudge &Judge, RaceRepair &Repair,
                Arrival Scope, bool Narrows);

/// The edits that carry out a plan.
std::optional<std::vector<Edit>>
renderRepair(const Program &Code, TextReader Read, const Rewrite &Plan,
             llvm::ArrayRef<const Node *> Regions, Note &Obstacle);

} // namespace wavelift

#endif
