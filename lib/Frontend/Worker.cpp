// The kernel enforces the limits: on memory for the worker's whole life, and on
// CPU time for each task afresh.

#include "Worker.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {
namespace {

constexpr int OwnSocket = 3;
constexpr unsigned StackBytes = 64 << 20;
/// A worker whose heap has grown by more than this makes way for a new one.
constexpr rlim_t MostGrowth = 256 << 20;

void sendAll(StringRef Bytes) {
  while (!Bytes.empty()) {
    ssize_t Written =
        sys::RetryAfterSignal(-1, write, OwnSocket, Bytes.data(), Bytes.size());
    if (Written < 0)
      abort();
    Bytes = Bytes.drop_front(Written);
  }
}

void answer(StringRef Bytes, bool IsAbandoned, bool IsLast) {
  Reply Head{Bytes.size(), IsAbandoned, IsLast};
  sendAll({reinterpret_cast<const char *>(&Head), sizeof Head});
  sendAll(Bytes);
}

/// What RLIMIT_DATA counts, which includes what the parent had.
rlim_t dataBytesInUse() {
  auto File = MemoryBuffer::getFileAsStream("/proc/self/statm");
  SmallVector<StringRef> Fields;
  if (File)
    (*File)->getBuffer().split(Fields, ' ');
  rlim_t Pages = 0;
  if (Fields.size() > 5)
    Fields[5].getAsInteger(10, Pages);
  return Pages * sysconf(_SC_PAGESIZE);
}

/// The hard limit is left alone, so that the soft one can be raised again.
void setLimit(int Resource, rlim_t Most) {
  rlimit Limit{};
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = std::min(Most, Limit.rlim_max);
  setrlimit(Resource, &Limit);
}

void limitMemory(rlim_t Bytes) {
  setLimit(RLIMIT_DATA, Bytes);
  std::set_new_handler([] { _exit(OutOfMemoryStatus); });
  remove_bad_alloc_error_handler();
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemoryStatus); });
  // Each task reuses the pages of the one before, which saves their faults.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, MostGrowth);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
}

/// The parent's signal handlers would print a stack trace and delete its
/// temporary files, and its descriptors may carry a protocol.
void detachFromParent(int Socket) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    signal(Signal, SIG_DFL);
  setLimit(RLIMIT_CORE, 0);
  dup2(Socket, OwnSocket);
  int Null = open("/dev/null", O_RDWR);
  for (int Standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(Null, Standard);
  closefrom(OwnSocket + 1);
}

void serve(const ParseLimits &Limits, function_ref<std::string(size_t)> Task) {
  const rlim_t Inherited = dataBytesInUse();
  limitMemory(Inherited + (rlim_t(Limits.MemoryMegabytes) << 20));
  size_t Index = 0;
  while (recv(OwnSocket, &Index, sizeof Index, MSG_WAITALL) == sizeof Index) {
    setLimit(RLIMIT_CPU,
             divideNearest(clock(), CLOCKS_PER_SEC) + Limits.CpuSeconds);
    std::string Output = Task(Index);
    answer(Output, /*IsAbandoned=*/false,
           /*IsLast=*/dataBytesInUse() > Inherited + MostGrowth);
  }
}

} // namespace

void abandonTask(const Twine &Reason) {
  answer(Reason.str(), /*IsAbandoned=*/true, /*IsLast=*/true);
  _exit(0);
}

void runWorker(int Socket, const ParseLimits &Limits,
               function_ref<std::string(size_t)> Task) {
  detachFromParent(Socket);
  thread(std::optional(StackBytes), [&] { serve(Limits, Task); }).join();
  _exit(0);
}

} // namespace wavelift
