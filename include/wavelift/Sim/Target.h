// The GPU that the simulator stands in for.

#ifndef WAVELIFT_SIM_TARGET_H
#define WAVELIFT_SIM_TARGET_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace wavelift::sim {

constexpr unsigned MaxBlockThreads = 1024;

struct Target {
  /// The processor, such as "gfx90a", without features.
  std::string Name;
  unsigned Major = 0;
  unsigned Minor = 0;
  unsigned WaveSize = 0;
  unsigned SharedBytes = 0;
  /// The vector registers of each lane of a SIMD unit, and how many are handed
  /// out at a time.
  unsigned Registers = 0, RegisterGranule = 0;
  bool HasImages = true;
};

/// Accepts a gfx9 to gfx12 processor, with or without features
/// ("gfx90a:xnack-").
llvm::Expected<Target> parseTarget(llvm::StringRef Arch);

} // namespace wavelift::sim

#endif
