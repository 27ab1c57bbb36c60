// The numbers that host code passes to a launch, where they are fixed.

#ifndef WAVELIFT_LIB_ANALYSIS_HOSTCONSTANTS_H
#define WAVELIFT_LIB_ANALYSIS_HOSTCONSTANTS_H

#include "wavelift/Analysis/Program.h"

namespace wavelift::lockstep {

/// Follows the host's variables from a launch back to constants. The device's
/// warp size counts as 32.
class HostConstants {
public:
  HostConstants(const Program &Code, const Function *In) : Code(Code), In(In) {}

  /// A number, or one of the three in a `dim3`.
  std::optional<int64_t> valueOf(const Node *N, unsigned Axis = 0) const;

private:
  std::optional<int64_t> valueOf(const Variable &Var, unsigned Axis) const;
  std::optional<int64_t> argumentFor(size_t Index, unsigned Axis) const;

  const Program &Code;
  const Function *In;
  unsigned Depth = 0;
};

} // namespace wavelift::lockstep

#endif
