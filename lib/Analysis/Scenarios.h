// Which functions the block analysis starts from, and with what block shapes.

#ifndef WAVELIFT_LIB_ANALYSIS_SCENARIOS_H
#define WAVELIFT_LIB_ANALYSIS_SCENARIOS_H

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
