// Arithmetic on single terms, for the files that build values.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_LANETERMS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_LANETERMS_H

#include "LaneValue.h"

namespace wavelift::lockstep {

template <typename Callback>
Draft zipLanes(const Value &A, const Value &B, Callback &&Compute) {
  Draft New = new ValueData;
  New->Origins = A->Origins | B->Origins;
  const size_t Count = std::max(A->Lanes.size(), B->Lanes.size());
  New->Lanes.resize_for_overwrite(Count);
  Term *To = New->Lanes.data();
  const Term *X = A->Lanes.data(), *Y = B->Lanes.data();
  // With a loop for each case, what is uniform is worked out once.
  if (const Term Same = *Y; B->isUniform())
    for (size_t Lane = 0; Lane != Count; ++Lane)
      To[Lane] = Compute(X[Lane], Same);
  else
    for (size_t Lane = 0, Step = !A->isUniform(); Lane != Count; ++Lane)
      To[Lane] = Compute(X[Lane * Step], Y[Lane]);
  return New;
}

inline Term plus(Term A, Term B) {
  return {A.Unknown + B.Unknown, int64_t(uint64_t(A.Offset) + B.Offset)};
}
inline Term minus(Term A, Term B) {
  return {A.Unknown - B.Unknown, int64_t(uint64_t(A.Offset) - B.Offset)};
}
inline Term times(Term A, Term B) {
  return {A.Unknown * (B.Unknown + B.Offset) + B.Unknown * A.Offset,
          int64_t(uint64_t(A.Offset) * B.Offset)};
}

/// What the whole value is a multiple of, in every lane.
uint64_t divisorOf(const Value &V);

} // namespace wavelift::lockstep

#endif
