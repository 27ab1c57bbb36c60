#include "PathCondition.h"
#include "llvm/ADT/Sequence.h"

namespace wavelift::lockstep {

static constexpr uint64_t Prime = (uint64_t(1) << 61) - 1;

static uint64_t reduce(uint64_t N) {
  N = (N & Prime) + (N >> 61);
  return N >= Prime ? N - Prime : N;
}

static uint64_t multiply(uint64_t A, uint64_t B) {
  __uint128_t Product = __uint128_t(A) * B;
  return reduce((uint64_t(Product) & Prime) + uint64_t(Product >> 61));
}

/// A condition and its negation get weights that add up to 1.
static uint64_t weightOf(const Term &Truth) {
  if (Truth.isKnown())
    return Truth.Offset != 0;
  return Truth.Offset == 0 ? reduce(Truth.Unknown)
                           : reduce(Prime + 1 - reduce(-Truth.Unknown));
}

template <typename Callback>
static Value combine(const Value &A, const Value &B, Callback &&Compute) {
  return generate(std::max(A->Lanes.size(), B->Lanes.size()), 0,
                  [&](unsigned Lane) {
                    return Term{0, int64_t(Compute((*A)[Lane], (*B)[Lane]))};
                  });
}

Value onlyIf(const Value &Active, const Value &Truth) {
  return combine(Active, Truth, [](const Term &Here, const Term &Holds) {
    return multiply(Here.Offset, weightOf(Holds));
  });
}

Value unite(const Value &A, const Value &B) {
  return combine(A, B, [](const Term &X, const Term &Y) {
    return reduce(X.Offset + Y.Offset);
  });
}

Value without(const Value &Active, const Value &Part) {
  return combine(Active, Part, [](const Term &X, const Term &Y) {
    return reduce(X.Offset + Prime - Y.Offset);
  });
}

bool inProportion(const Term &A, const Term &B, const Term &C, const Term &D) {
  return multiply(A.Offset, D.Offset) == multiply(C.Offset, B.Offset);
}

LaneSet lanesOf(const Value &Active, unsigned Threads) {
  LaneSet Lanes;
  if (Active->isUniform())
    return isNobody(Active) ? Lanes : ~Lanes >> (MaxThreads - Threads);
  for (unsigned Lane = 0; Lane != Threads; ++Lane)
    Lanes[Lane] = !(*Active)[Lane].isZero();
  return Lanes;
}

bool areComplements(const Value &A, const Value &B, unsigned Threads) {
  return (lanesOf(A, Threads) & lanesOf(B, Threads)).none() ||
         unite(A, B)->isUniform();
}

bool agreesInWaves(const Value &Active) {
  return llvm::all_of(llvm::seq(Active->Lanes.size()), [&](size_t Lane) {
    return (*Active)[Lane] == (*Active)[Lane / 64 * 64];
  });
}

std::optional<Term> commonTerm(const Value &V, const Value &Active) {
  if (V->isUniform())
    return (*V)[0];
  std::optional<Term> Common;
  for (auto [Lane, Each] : llvm::enumerate(V->Lanes)) {
    if ((*Active)[Lane].isZero())
      continue;
    if (Common && *Common != Each)
      return std::nullopt;
    Common = Each;
  }
  return Common;
}

} // namespace wavelift::lockstep
