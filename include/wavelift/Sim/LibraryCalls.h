// What the simulator's runtime offers the stand-ins for ROCm's libraries.

#ifndef WAVELIFT_SIM_LIBRARYCALLS_H
#define WAVELIFT_SIM_LIBRARYCALLS_H

#include <cstddef>
#include <functional>
#include <string>

#pragma GCC visibility push(default)
namespace wavelift::sim {

/// Runs the work of the function \p Name in a hipStream_t, or captures it.
/// Returns whether the stream took it; a capture takes nothing that the host
/// waits for.
bool submitCall(void *Stream, const char *Name, std::function<void()> Run,
                bool HostWaits = false);

/// Rows of bytes in device memory.
struct DeviceRows {
  const void *Start;
  size_t Bytes;
  size_t Count = 1, Pitch = 0;
};

// For work that is running. The host's side has no gaps between its rows. These
// end the program with a report if the device could not reach the memory.
void readDevice(void *To, const DeviceRows &From);
void writeDevice(const DeviceRows &To, const void *From);
/// Ends the program with a report that the call, which is its subject, does \p
/// What.
[[noreturn]] void stopOutOfBounds(const std::string &What);
/// Hands the host a result.
void writeHost(void *To, const void *From, size_t Bytes);

/// Ends the program with "the simulator does not support" and \p What.
[[noreturn]] void stopUnsupported(const std::string &What);

} // namespace wavelift::sim
#pragma GCC visibility pop

#endif
