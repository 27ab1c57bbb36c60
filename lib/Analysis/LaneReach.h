// The condition under which each thread is at a statement: its reach.
//
// A reach is a number modulo a prime: 0 for never, 1 for always, a product for
// a conjunction and a sum where paths join. So paths that part and join again
// give back the reach that they started with, and threads are sure to arrive
// together if their reaches are equal.

#ifndef WAVELIFT_LIB_ANALYSIS_LANEREACH_H
#define WAVELIFT_LIB_ANALYSIS_LANEREACH_H

#include "LaneValue.h"

namespace wavelift::lockstep {

Value onlyIf(const Value &Reach, const Value &Truth);
Value unite(const Value &A, const Value &B);
Value without(const Value &Reach, const Value &Part);
/// Whether A is to B as C is to D.
bool inProportion(const Term &A, const Term &B, const Term &C, const Term &D);
inline bool isNobody(const Value &Reach) { return Reach->constant() == 0; }
/// The threads that may be there.
LaneSet lanesOf(const Value &Reach, unsigned Threads);
/// The term that \p V has in all threads that may be there, if they agree.
std::optional<Term> commonTerm(const Value &V, const Value &Reach);

} // namespace wavelift::lockstep

#endif
