// How a simulation runs. `wavelift run` hands these to the runtime library in
// environment variables, which a project's own test suite can set too.

#ifndef WAVELIFT_SIM_OPTIONS_H
#define WAVELIFT_SIM_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>

namespace wavelift::sim {

constexpr const char *ArchVariable = "WAVELIFT_ARCH";
constexpr const char *ChecksVariable = "WAVELIFT_CHECKS";
constexpr const char *StepLimitVariable = "WAVELIFT_STEP_LIMIT";
constexpr const char *ThreadsVariable = "WAVELIFT_THREADS";
constexpr const char *DevicesVariable = "WAVELIFT_DEVICES";
constexpr const char *CompileAfterVariable = "WAVELIFT_COMPILE_AFTER";
/// A file that gets the reports in the place of standard error, and a line for
/// each kernel that is launched. Its paths are absolute.
constexpr const char *JournalVariable = "WAVELIFT_JOURNAL";
/// What follows a kernel's place in that line, before its name.
constexpr llvm::StringLiteral LaunchMark = ": launch: ";

constexpr unsigned MaxDevices = 64;

/// The status of a program in which the simulator found a fault.
constexpr int FaultStatus = 1;

struct Checks {
  bool Memory = true;
  bool Races = true;
  bool Hangs = true;
  bool StrictBarriers = false;
  bool Streams = true;
  bool Fresh = true;
};

/// Applies a list such as "none,races" or "strict-barriers,no-races", from
/// left to right, to the default checks.
llvm::Expected<Checks> parseChecks(llvm::StringRef List);

struct Options {
  Checks Enabled;
  /// The wavefront instructions after which a block counts as hung.
  uint64_t StepLimit = 500'000'000;
  /// Zero means one for each core.
  unsigned Threads = 0;
  unsigned Devices = 1;
  /// The runs after which a piece of a kernel is compiled for the host. By then
  /// interpreting it has cost about as much as compiling it will.
  uint32_t CompileAfter = 20'000;
};

llvm::Expected<Options> optionsFromEnvironment();

} // namespace wavelift::sim

#endif
