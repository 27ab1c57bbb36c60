// Runs tasks in forked processes, under limits on time and memory.

#ifndef WAVELIFT_LIB_FRONTEND_ISOLATE_H
#define WAVELIFT_LIB_FRONTEND_ISOLATE_H

#include "wavelift/Frontend/Parse.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace wavelift {

struct TaskOutcome {
  std::string Output;
  /// Why the process gave no output, as a phrase. Empty on success.
  std::string Failure;
};

struct IsolationOptions {
  unsigned Jobs = 1;
  ParseLimits Limits;
  const std::atomic<bool> *Cancelled = nullptr;

  bool isCancelled() const { return Cancelled && *Cancelled; }
};

/// Calls \p Task with each index below \p Count in other processes, and \p Done
/// in this one as each ends. A process may run several tasks, one at a time.
void runIsolated(size_t Count, const IsolationOptions &Options,
                 llvm::function_ref<std::string(size_t)> Task,
                 llvm::function_ref<void(size_t, TaskOutcome)> Done);

/// Ends the calling task's process, with \p Reason as its Failure.
[[noreturn]] void abandonTask(const llvm::Twine &Reason);

} // namespace wavelift

#endif
