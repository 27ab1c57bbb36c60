// How partial results may be combined.
//
// A loop whose items a team deals out leaves a partial result in each thread. A
// reduction across lanes makes that one for each warp, and a slot for each warp
// in shared memory makes it one for each block. An atomic finishes it at any
// stage, if each partial result gets there exactly once.
//
// Partial sums may be summed again, but their maximum depends on how the items
// were dealt out. So does their sum if each starts from 1, or is squared. A
// value therefore carries the reductions that it has ruled out.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_REDUCTIONS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_REDUCTIONS_H

#include "ProofContext.h"

namespace wavelift::width {

class Reductions {
public:
  explicit Reductions(Prover &All);

  void checkReduction(const Value &Partials, unsigned By, const Node &Where);
  /// An item must mean the same to whichever member of its team gets it.
  void checkTeam(const Value &Of, const Node &Where);
  void checkMeaningful(const Value &Of, unsigned Ranks, const Node &Where);
  /// Whether exactly one holder of each partial result is on this path.
  bool hasEachPartialOnce(const Value &Partials) const;
  /// Whether as many teams of this size are on this path at every width.
  bool runsEquallyOften(Team Covered) const;
  Value completeBlock(const Value &Partials);
  /// What all the lanes of a warp make of their values together.
  Value combine(const Value &Lanes, unsigned By, const Node &Where);

private:
  const LaunchShape &Shape;
  LaneAlgebra &Algebra;
  ProofContext &Context;
  Arithmetic &Values;
};

} // namespace wavelift::width

#endif
