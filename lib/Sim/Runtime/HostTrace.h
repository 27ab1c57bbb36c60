// Where in its source the program made a call.

#ifndef WAVELIFT_LIB_SIM_RUNTIME_HOSTTRACE_H
#define WAVELIFT_LIB_SIM_RUNTIME_HOSTTRACE_H

#include <array>
#include <string>

namespace wavelift::sim::hip {

/// Cheap to take. Only a report looks up its lines.
class HostTrace {
public:
  /// The calls that led here, or with \p InHandler to the instruction that
  /// raised the signal.
  static HostTrace take(bool InHandler = false);
  /// The innermost line of the user's own code; empty if none is known.
  std::string place() const;

private:
  std::array<void *, 20> Returns = {};
  bool InHandler = false;
};

} // namespace wavelift::sim::hip

#endif
