// Which functions the block analysis starts from, and with what block shapes.
//
//   k<<<grid, dim3(32, 8)>>>();  // one scenario: 32 by 8
//   k<<<grid, threads>>>();      // guesses: 256, 128, 64 or 32 threads
//
// A guess has the axes of threadIdx that the kernel reads, and keeps within its
// launch bounds. BlockFacts.cpp tries the guesses in turn.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_SCENARIOS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_SCENARIOS_H

#include "wavelift/Analysis/BlockFacts.h"

namespace wavelift::lockstep {

/// The kernels, and the device functions whose callers are out of view, that
/// use shared memory, barriers or other means of waiting, or that share a
/// helper with one that does.
std::vector<const Function *> findRoots(const Program &Code);

/// For each launch of a different shape, the scenarios that might describe it,
/// most likely first. A shape that the launch fixes has only one.
std::vector<std::vector<Scenario>> proposeScenarios(const Program &Code,
                                                    const Function &Root);

} // namespace wavelift::lockstep

#endif
