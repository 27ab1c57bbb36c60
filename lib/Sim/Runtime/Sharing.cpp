// Sharing memory between processes. The calls are checked as ROCm checks them,
// but no other process can reach this one's memory.

#include "Runtime.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift::sim::hip {

namespace {
/// hipIpcMemHandle_t.
struct SharedHandle {
  uint64_t Address, Size, Process;
  char Rest[40];
};
} // namespace

static Status refuseOrStop(bool IsValid, StringRef Name) {
  if (IsValid)
    Runtime::stop("the simulator does not support " + Name);
  return finish(InvalidValue);
}

WAVELIFT_API Status hipIpcGetMemHandle(SharedHandle *Into, void *Pointer) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findMemory(Pointer);
    return Found ? give(Into, SharedHandle{addressOf(Pointer), Found->Size,
                                           uint64_t(getpid())})
                 : InvalidValue;
  });
}

WAVELIFT_API Status hipIpcOpenMemHandle(void **Into, SharedHandle From,
                                        unsigned Flags) {
  bool IsValid = Into && Flags == 1 && From.Size != 0;
  if (IsValid && From.Process == uint64_t(getpid()))
    return finish(InvalidContext);
  return refuseOrStop(IsValid, "hipIpcOpenMemHandle");
}

WAVELIFT_API Status hipIpcCloseMemHandle() { return finish(InvalidValue); }

WAVELIFT_API Status hipMemPoolExportToShareableHandle(int *Into, Pool *Shared,
                                                      int Type,
                                                      unsigned Flags) {
  return enter([&](Runtime &R) {
    bool IsValid =
        R.Pools.has(Shared) && !Flags && Type && Type == Shared->HandleTypes;
    return IsValid && Into ? give(Into, memfd_create("pool", 0)) : InvalidValue;
  });
}

WAVELIFT_API Status hipMemPoolImportFromShareableHandle(Pool **Into,
                                                        void *Handle, int Type,
                                                        unsigned Flags) {
  return refuseOrStop(Into && Handle && Type && !Flags,
                      "hipMemPoolImportFromShareableHandle");
}

WAVELIFT_API Status hipMemPoolExportPointer(SharedHandle *Into, void *Pointer) {
  return hipIpcGetMemHandle(Into, Pointer);
}

WAVELIFT_API Status hipMemPoolImportPointer(void **Into, Pool *Shared,
                                            const SharedHandle *From) {
  return refuseOrStop(Into && Shared && From, "hipMemPoolImportPointer");
}

} // namespace wavelift::sim::hip
