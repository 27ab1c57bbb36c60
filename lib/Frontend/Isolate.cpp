// One thread forks up to Jobs children and polls their pipes. The kernel
// enforces the limits on CPU time and memory; a deadline catches a child that
// blocks without using either.

#include "Isolate.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/thread.h"
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace wavelift {
namespace {

/// A child's exit status. After Abandoned, its output is the reason.
enum ChildStatus { Succeeded = 0, Abandoned = 70, OutOfMemory = 71 };

constexpr int OutputDescriptor = 3;
constexpr unsigned StackBytes = 64 << 20;
/// On a loaded machine, a second of CPU time takes many on the clock.
constexpr unsigned ClockSecondsPerCpuSecond = 20;
constexpr int PollMilliseconds = 20;

[[noreturn]] void sendAndExit(StringRef Bytes, ChildStatus Status) {
  while (!Bytes.empty()) {
    ssize_t Written = sys::RetryAfterSignal(-1, write, OutputDescriptor,
                                            Bytes.data(), Bytes.size());
    if (Written < 0)
      abort();
    Bytes = Bytes.drop_front(Written);
  }
  _exit(Status);
}

/// What RLIMIT_DATA counts, as inherited from the parent.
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

void applyLimits(const ParseLimits &Limits) {
  rlim_t Bytes =
      dataBytesInUse() + StackBytes + (rlim_t(Limits.MemoryMegabytes) << 20);
  const rlimit Memory{Bytes, Bytes}, NoCore{0, 0};
  const rlimit Time{Limits.CpuSeconds, Limits.CpuSeconds + 1};
  setrlimit(RLIMIT_DATA, &Memory);
  setrlimit(RLIMIT_CPU, &Time);
  setrlimit(RLIMIT_CORE, &NoCore);
  std::set_new_handler([] { _exit(OutOfMemory); });
  remove_bad_alloc_error_handler();
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemory); });
}

/// The parent's signal handlers would print a stack trace and delete its
/// temporary files, and its descriptors may carry a protocol.
void detachFromParent(int Output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    signal(Signal, SIG_DFL);
  dup2(Output, OutputDescriptor);
  int Null = open("/dev/null", O_RDWR);
  for (int Standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(Null, Standard);
  closefrom(OutputDescriptor + 1);
}

[[noreturn]] void runChild(int Output, const ParseLimits &Limits,
                           function_ref<std::string()> Task) {
  detachFromParent(Output);
  applyLimits(Limits);
  // A thread's own arena would grow by a system call for every page.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 4 << 20);
  thread(std::optional(StackBytes), [&] {
    sendAndExit(Task(), Succeeded);
  }).join();
  abort();
}

struct Child {
  size_t Index = 0;
  pid_t Process = -1;
  int Pipe = -1;
  Clock::time_point Deadline;
  TaskOutcome Outcome;
};

Child spawn(size_t Index, const ParseLimits &Limits,
            function_ref<std::string(size_t)> Task) {
  Child New;
  New.Index = Index;
  New.Deadline = Clock::now() + std::chrono::seconds(Limits.CpuSeconds) *
                                    ClockSecondsPerCpuSecond;
  int Ends[2] = {-1, -1};
  if (pipe2(Ends, O_CLOEXEC) == 0)
    New.Process = fork();
  if (New.Process == 0)
    runChild(Ends[1], Limits, [&] { return Task(Index); });
  if (New.Process < 0)
    New.Outcome.Failure = "the parser could not be started: " + sys::StrError();
  New.Pipe = Ends[0];
  close(Ends[1]);
  return New;
}

std::string describeFailure(int Status, const Child &Ended,
                            const ParseLimits &Limits) {
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGXCPU)
    return formatv("parsing takes more than the limit of {0} s of CPU time",
                   Limits.CpuSeconds);
  if (WIFSIGNALED(Status))
    return formatv("the parser crashed ({0})", strsignal(WTERMSIG(Status)));
  switch (WEXITSTATUS(Status)) {
  case Succeeded:
    return "";
  case Abandoned:
    return Ended.Outcome.Output;
  case OutOfMemory:
    return formatv("parsing needs more than the limit of {0} MB of memory",
                   Limits.MemoryMegabytes);
  default:
    return formatv("the parser crashed (status {0})", WEXITSTATUS(Status));
  }
}

/// Reads what the child has sent. Returns whether it is over.
bool advance(Child &Running, bool IsReadable, bool IsCancelled) {
  if (IsReadable) {
    char Buffer[1 << 16];
    ssize_t Size =
        sys::RetryAfterSignal(-1, read, Running.Pipe, +Buffer, sizeof Buffer);
    if (Size <= 0)
      return true;
    Running.Outcome.Output.append(Buffer, Size);
  }
  if (!IsCancelled && Clock::now() < Running.Deadline)
    return false;
  Running.Outcome.Failure =
      IsCancelled ? "parsing was cancelled" : "the parser stopped responding";
  kill(Running.Process, SIGKILL);
  return true;
}

TaskOutcome reap(Child &Ended, const ParseLimits &Limits) {
  close(Ended.Pipe);
  int Status = 0;
  if (Ended.Process > 0)
    sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  if (Ended.Outcome.Failure.empty())
    Ended.Outcome.Failure = describeFailure(Status, Ended, Limits);
  return std::move(Ended.Outcome);
}

} // namespace

void abandonTask(const Twine &Reason) { sendAndExit(Reason.str(), Abandoned); }

void runIsolated(size_t Count, const IsolationOptions &Options,
                 function_ref<std::string(size_t)> Task,
                 function_ref<void(size_t, TaskOutcome)> Done) {
  auto IsCancelled = [&] { return Options.Cancelled && *Options.Cancelled; };
  std::vector<Child> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && IsCancelled()) {
      Done(Next++, {"", "parsing was cancelled"});
      continue;
    }
    if (Next < Count && Running.size() < std::max(Options.Jobs, 1U)) {
      Child New = spawn(Next++, Options.Limits, Task);
      if (New.Process < 0)
        Done(New.Index, reap(New, Options.Limits));
      else
        Running.push_back(std::move(New));
      continue;
    }
    SmallVector<pollfd> Pipes;
    for (const Child &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), PollMilliseconds);
    for (size_t I = Running.size(); I--;) {
      if (!advance(Running[I], Pipes[I].revents, IsCancelled()))
        continue;
      Done(Running[I].Index, reap(Running[I], Options.Limits));
      Running.erase(Running.begin() + I);
    }
  }
}

} // namespace wavelift
