// One thread keeps up to Jobs workers busy and polls their sockets. A worker
// runs many tasks, because a fork takes time for each page of this process. If
// one crashes or runs out of memory, a new worker tries that task again: so no
// outcome depends on which tasks came before it.

#include "Isolate.h"
#include "Worker.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace wavelift {
namespace {

/// On a loaded machine, a second of CPU time takes many on the clock. The
/// deadline catches a worker that blocks.
constexpr unsigned ClockSecondsPerCpuSecond = 20;
constexpr int PollMilliseconds = 20;

bool isOutOfTime(int Status) {
  return WIFSIGNALED(Status) && WTERMSIG(Status) == SIGXCPU;
}

std::string describeDeath(int Status, const ParseLimits &Limits) {
  if (isOutOfTime(Status))
    return formatv("parsing takes more than the limit of {0} s of CPU time",
                   Limits.CpuSeconds);
  if (WIFSIGNALED(Status))
    return formatv("the parser crashed ({0})", strsignal(WTERMSIG(Status)));
  if (WEXITSTATUS(Status) == OutOfMemoryStatus)
    return formatv("parsing needs more than the limit of {0} MB of memory",
                   Limits.MemoryMegabytes);
  return formatv("the parser crashed (status {0})", WEXITSTATUS(Status));
}

/// A place for one worker at a time, and the task that it has.
class Seat {
public:
  Seat(const IsolationOptions &Options, function_ref<std::string(size_t)> Task,
       function_ref<void(size_t, TaskOutcome)> Done)
      : Options(Options), Task(Task), Done(Done) {}

  bool isBusy() const { return IsBusy; }
  pollfd request() const { return {IsBusy ? Socket : -1, POLLIN, 0}; }
  void begin(size_t Which);
  void advance(bool IsReadable);
  /// Ends the worker, if there is one, and returns its wait status.
  int dismiss();

private:
  bool hire();
  void receive();
  void finish(TaskOutcome Outcome);

  const IsolationOptions &Options;
  function_ref<std::string(size_t)> Task;
  function_ref<void(size_t, TaskOutcome)> Done;
  pid_t Process = -1;
  int Socket = -1;
  bool IsFirstTask = false;
  bool IsBusy = false;
  size_t Index = 0;
  Clock::time_point Deadline;
  std::string Received;
};

bool Seat::hire() {
  int Ends[2] = {-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) == 0)
    Process = fork();
  if (Process == 0)
    runWorker(Ends[1], Options.Limits, Task);
  std::string Problem = sys::StrError();
  Socket = Ends[0];
  close(Ends[1]);
  if (Process > 0)
    return true;
  dismiss();
  finish({"", "the parser could not be started: " + Problem});
  return false;
}

int Seat::dismiss() {
  int Status = 0;
  if (Process > 0) {
    kill(Process, SIGKILL);
    sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  }
  if (Socket >= 0)
    close(Socket);
  Process = Socket = -1;
  return Status;
}

void Seat::finish(TaskOutcome Outcome) {
  IsBusy = false;
  Done(Index, std::move(Outcome));
}

void Seat::begin(size_t Which) {
  Index = Which;
  IsBusy = true;
  IsFirstTask = Process < 0;
  Received.clear();
  Deadline = Clock::now() + std::chrono::seconds(Options.Limits.CpuSeconds) *
                                ClockSecondsPerCpuSecond;
  if (Options.isCancelled())
    finish({"", "parsing was cancelled"});
  else if (!IsFirstTask || hire())
    send(Socket, &Index, sizeof Index, MSG_NOSIGNAL);
}

void Seat::receive() {
  char Buffer[1 << 16];
  ssize_t Size =
      sys::RetryAfterSignal(-1, read, Socket, +Buffer, sizeof Buffer);
  if (Size <= 0) {
    int Status = dismiss();
    return IsFirstTask || isOutOfTime(Status)
               ? finish({"", describeDeath(Status, Options.Limits)})
               : begin(Index);
  }
  Received.append(Buffer, Size);
  Reply Head;
  if (Received.size() < sizeof Head)
    return;
  std::memcpy(&Head, Received.data(), sizeof Head);
  if (Received.size() - sizeof Head < Head.Size)
    return;
  if (Head.IsLast)
    dismiss();
  TaskOutcome Outcome;
  (Head.IsAbandoned ? Outcome.Failure : Outcome.Output) =
      Received.substr(sizeof Head);
  finish(std::move(Outcome));
}

void Seat::advance(bool IsReadable) {
  if (IsReadable)
    return receive();
  if (!IsBusy || (!Options.isCancelled() && Clock::now() < Deadline))
    return;
  dismiss();
  finish({"", Options.isCancelled() ? "parsing was cancelled"
                                    : "the parser stopped responding"});
}

} // namespace

void runIsolated(size_t Count, const IsolationOptions &Options,
                 function_ref<std::string(size_t)> Task,
                 function_ref<void(size_t, TaskOutcome)> Done) {
  // Outcomes wait until each worker has its next task.
  std::vector<std::pair<size_t, TaskOutcome>> Ended;
  auto Keep = [&](size_t Index, TaskOutcome Outcome) {
    Ended.emplace_back(Index, std::move(Outcome));
  };
  std::vector<Seat> Seats(std::min<size_t>(std::max(Options.Jobs, 1U), Count),
                          Seat(Options, Task, Keep));
  for (size_t Next = 0;;) {
    SmallVector<pollfd> Sockets;
    for (Seat &Each : Seats) {
      while (!Each.isBusy() && Next < Count)
        Each.begin(Next++);
      if (!Each.isBusy())
        Each.dismiss();
      Sockets.push_back(Each.request());
    }
    for (auto &[Index, Outcome] : std::exchange(Ended, {}))
      Done(Index, std::move(Outcome));
    if (none_of(Seats, std::mem_fn(&Seat::isBusy)))
      return;
    poll(Sockets.data(), Sockets.size(), PollMilliseconds);
    for (auto [Each, Polled] : zip(Seats, Sockets))
      Each.advance(Polled.revents);
  }
}

} // namespace wavelift
