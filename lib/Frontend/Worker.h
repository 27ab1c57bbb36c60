// The forked side of runIsolated: a process that runs tasks on request.

#ifndef WAVELIFT_LIB_FRONTEND_WORKER_H
#define WAVELIFT_LIB_FRONTEND_WORKER_H

#include "Isolate.h"

namespace wavelift {

/// A worker reads a task's index from its socket, and answers with this and
/// then Size bytes.
struct Reply {
  uint64_t Size = 0;
  /// Whether the bytes are the reason for a failure, and not the output.
  uint32_t IsAbandoned = 0;
  /// Whether the worker takes no more tasks.
  uint32_t IsLast = 0;
};

inline constexpr int OutOfMemoryStatus = 71;

/// Serves requests until the socket is closed. Only for a forked process.
[[noreturn]] void runWorker(int Socket, const ParseLimits &Limits,
                            llvm::function_ref<std::string(size_t)> Task);

} // namespace wavelift

#endif
