// The condition under which each thread is active at a statement.
//
//   if (n > 0) a(); else b();  // a runs under c, and b under 1 - c
//   __syncthreads();           // c + (1 - c) = 1: all threads are here
//
// A condition is a number modulo a prime: 0 for never, 1 for always, a product
// for a conjunction and a sum where paths join. An unknown test, like c, gets a
// number of its own. So paths that part and join again give back the condition
// that they started with, and two threads are sure to arrive together if their
// conditions are equal.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_PATHCONDITION_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_PATHCONDITION_H

#include "LaneValue.h"

namespace wavelift::lockstep {

Value onlyIf(const Value &Active, const Value &Truth);
Value unite(const Value &A, const Value &B);
Value without(const Value &Active, const Value &Part);
/// Whether A is to B as C is to D.
bool inProportion(const Term &A, const Term &B, const Term &C, const Term &D);
inline bool isNobody(const Value &Active) { return Active->constant() == 0; }
/// The threads that may be there.
LaneSet lanesOf(const Value &Active, unsigned Threads);
/// Whether no thread is at both, as after `if (c)` and `if (!c)`.
bool areComplements(const Value &A, const Value &B, unsigned Threads);
/// Whether the threads of each 64-lane wavefront are all there, or none is.
bool agreesInWaves(const Value &Active);
/// The term that \p V has in all threads that may be there, if they agree.
std::optional<Term> commonTerm(const Value &V, const Value &Active);

} // namespace wavelift::lockstep

#endif
