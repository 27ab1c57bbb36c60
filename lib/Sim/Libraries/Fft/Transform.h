// Fourier transforms of any rank and layout.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_FFT_TRANSFORM_H
#define WAVELIFT_LIB_SIM_LIBRARIES_FFT_TRANSFORM_H

#include "Common/Operand.h"

namespace wavelift::sim::lib {

/// Where the elements of one side of a transform lie.
struct Layout {
  hipDataType Type;
  /// The extents of the enclosing array; empty if there are no gaps.
  std::vector<Size> Extents;
  Size Step = 1, Distance = 0;
};

struct Transform {
  std::vector<Size> Lengths;
  Layout From, To;
  Size Count;
  double Scale = 1;

  /// For work that is running. A transform from or to real numbers has only the
  /// first half of the last axis on its complex side.
  void run(const void *Input, void *Output, bool IsInverse) const;
};

} // namespace wavelift::sim::lib

#endif
