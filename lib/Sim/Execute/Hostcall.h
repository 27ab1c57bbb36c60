// The host's end of the mailbox through which ROCm's device library prints
// and gets memory. Its code is inlined into kernels, so the simulator has to
// speak its protocol: a wavefront posts a packet and sleeps until it is served.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_HOSTCALL_H
#define WAVELIFT_LIB_SIM_EXECUTE_HOSTCALL_H

#include "wavelift/Sim/Simulator.h"
#include <map>

namespace wavelift::sim {

/// Each block sees its own mailbox here.
constexpr uint64_t MailboxAddress = uint64_t(4) << 60;

class Mailbox {
public:
  explicit Mailbox(DeviceMemory &Memory);
  ~Mailbox();

  llvm::MutableArrayRef<char> bytes();
  /// Answers the posted packets, and returns whether there were any.
  llvm::Expected<bool> serve(std::vector<Printed> &Output);

private:
  struct Layout;
  void continueMessage(uint64_t *Words, std::vector<Printed> &Output);
  void exchangeMemory(uint64_t *Words);

  DeviceMemory &Memory;
  std::unique_ptr<Layout> Shared;
  /// The `printf` calls whose arguments are still arriving.
  std::map<uint64_t, std::vector<uint64_t>> Messages;
  uint64_t NextMessage = 0;
};

/// Formats a device `printf`: the format and its arguments, each padded to
/// whole words, with strings in place.
std::string formatMessage(llvm::ArrayRef<uint64_t> Words);

} // namespace wavelift::sim

#endif
