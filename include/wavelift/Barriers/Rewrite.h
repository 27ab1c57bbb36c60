// A plan for where barriers go, and for the statements that must make room.

#ifndef WAVELIFT_BARRIERS_REWRITE_H
#define WAVELIFT_BARRIERS_REWRITE_H

#include "wavelift/Barriers/SourceLines.h"
#include "wavelift/Barriers/StatementIndex.h"

namespace wavelift {

/// A statement in which threads read the slots that others write.
struct Step {
  /// The reads to make first, into temporaries, with a barrier after them.
  std::vector<const Node *> Reads;
};

/// What a rewrite is to achieve. Statements are named by their own text.
struct Rewrite {
  /// Who must arrive together.
  Arrival Scope = Arrival::Block;
  /// The barriers to add.
  std::map<WrittenPoint, Point> Barriers;
  /// Those of them that have the same threads as a barrier that is there.
  std::set<WrittenPoint> BesideOthers = {};
  std::map<Range, Step> Steps;
  /// If not empty, the steps are not split, but get these guards, which leave
  /// out the threads whose results are not needed.
  Narrowings Narrowed = Narrowings();
  /// The statements that hold one of those, and so are taken apart, and the
  /// names of the helpers that do.
  std::set<Range> Holders;
  /// Whether the barriers that are already there are the ones to reach, so that
  /// jumps become flags and loops padded. New ones are then added only in the
  /// code that this takes apart.
  bool MendsExisting = false;
  /// Whether helpers restate their callers' guard instead of being passed it.
  bool RestatesGuard = false;
  /// The names that other rewrites declare, by their functions' places.
  std::map<Range, std::set<std::string>> TakenNames;
  std::string BarrierText = "__syncthreads();";
};

} // namespace wavelift

#endif
