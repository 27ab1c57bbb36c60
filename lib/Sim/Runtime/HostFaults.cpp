// Catches the host's accesses to device memory, and to the pages that Ordering
// has protected.

#include "Runtime.h"
#include <csignal>

using namespace llvm;

namespace wavelift::sim::hip {

/// Returns whether the address is the simulator's, and may now be used.
static bool admit(Runtime &R, uint64_t Address) {
  std::optional<Allocation> Near = R.Memory.findNearest(Address);
  if (!Near || Near->Kind == MemoryKind::Registered)
    return false;
  std::scoped_lock Guard(R.Lock);
  if (!Near->isHostVisible())
    R.report({.Kind = "host-access",
              .Main = {HostTrace::take(true).place(),
                       "the host reads or writes device memory; copy it with "
                       "hipMemcpy, or allocate it with hipMallocManaged"},
              .Fatal = true,
              .Subject = Near->Address});
  if (Near->Freed ||
      !Near->contains(alignDown(Address, DeviceMemory::PageSize)))
    return false;
  if (std::optional<Report> Fault =
          R.Order.admitHost(Address, R.Current ? *R.Current->Known : Clock()))
    R.report(*Fault);
  return true;
}

static void handleFault(int Signal, siginfo_t *Fault, void *Context) {
  Runtime &R = Runtime::get();
  if (Fault->si_code == SEGV_ACCERR && admit(R, addressOf(Fault->si_addr)))
    return;
  const struct sigaction &Other = R.OtherHandler;
  if (Other.sa_flags & SA_SIGINFO)
    return Other.sa_sigaction(Signal, Fault, Context);
  sigaction(Signal, &Other, nullptr);
  raise(Signal);
}

void Runtime::catchHostFaults() {
  struct sigaction Own = {}, Found = {};
  sigaction(SIGSEGV, nullptr, &Found);
  if (Found.sa_sigaction == handleFault)
    return;
  OtherHandler = Found;
  Own.sa_sigaction = handleFault;
  Own.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &Own, nullptr);
}

} // namespace wavelift::sim::hip
