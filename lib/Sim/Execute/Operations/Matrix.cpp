// The matrix cores' multiply-and-add, D = A B + C, which a whole wavefront does
// together. Sums are kept in double precision and rounded once.

#include "Lanewise.h"
#include "Operations.h"

using namespace llvm;

namespace wavelift::sim {

/// The row of D that a lane's Index-th accumulator belongs to.
static unsigned rowOf(MatrixShape Shape, unsigned Lane, unsigned Index) {
  unsigned Group = Lane / Shape.Side % Shape.Groups;
  return Index / Shape.RowsTogether * Shape.RowsTogether * Shape.Groups +
         Group * Shape.RowsTogether + Index % Shape.RowsTogether;
}

void ops::multiplyMatrices(Wave &W, const Op &O) {
  auto Shape = std::bit_cast<MatrixShape>(O.Immediate);
  if (popcount(W.active()) != int(W.Size))
    return W.fail("partial-wavefront", "a matrix instruction needs all " +
                                           Twine(W.Size) +
                                           " lanes of the wavefront");
  // A lane holds part of one row of A, and the same part of one column of B.
  size_t PerLane = (O.In.size() - O.Out.size()) / 2;
  auto At = [&](size_t Operand, unsigned Lane) {
    return fromBits<double>(W.in(O.In[Operand])[Lane]);
  };
  // Where half of the lanes hold all of A and B, as on gfx11.
  if (Shape.Groups == 2 && PerLane == Shape.Depth)
    for (const auto &Operand : ArrayRef(O.In).take_front(2 * PerLane))
      if (const auto *Lanes = &W.in(Operand)[0];
          !std::equal(Lanes, Lanes + Shape.Side, Lanes + Shape.Side))
        return W.fail("matrix-operands",
                      "the upper 16 lanes of a matrix instruction must repeat "
                      "the factors of the lower 16");
  unsigned Together = Shape.Side * Shape.Groups;
  for (auto [Index, Row] : enumerate(O.Out)) {
    for (unsigned Lane = 0; Lane < W.Size; ++Lane) {
      unsigned Own = Lane / Together;
      unsigned FromA = (Own - Own % Shape.Borrowers + Shape.Lender) * Together +
                       rowOf(Shape, Lane, Index);
      unsigned FromB = Own * Together + Lane % Shape.Side;
      double Sum = At(2 * PerLane + Index, Lane);
      for (size_t K = 0; K < Shape.Depth; ++K) {
        unsigned Holders = K / PerLane * Shape.Side;
        Sum = std::fma(At(K % PerLane, Holders + FromA),
                       At(PerLane + K % PerLane, Holders + FromB), Sum);
      }
      W.out(Row)[Lane] = toBits(Sum);
    }
  }
}

} // namespace wavelift::sim
