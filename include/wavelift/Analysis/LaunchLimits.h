// Launches whose constant sizes CUDA allows and AMD's GPUs do not.

#ifndef WAVELIFT_ANALYSIS_LAUNCHLIMITS_H
#define WAVELIFT_ANALYSIS_LAUNCHLIMITS_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

struct OversizedLaunch {
  enum Limit : uint8_t {
    Threads,     ///< Along x, where a dispatch counts them in 32 bits.
    SharedBytes, ///< For one block, static and dynamic together.
  };
  Limit Passes = Threads;
  Range Where;
  int64_t Size = 0;
};

std::vector<OversizedLaunch> findOversizedLaunches(const Program &Code);

/// The one value that an expression of host code has, if it is known.
std::optional<int64_t> hostConstantOf(const Program &Code, const Node &N);

} // namespace wavelift

#endif
