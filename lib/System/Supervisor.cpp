// Stops what a command has started, and removes its temporary folder, however
// the command ends.
//
//   the command --> the supervisor --> the worker --> compilers, the program
//
// The command only passes signals on. The supervisor gets those, or SIGTERM
// when the command is killed, and inherits each process below it whose parent
// dies.

#include "wavelift/System/Files.h"
#include "wavelift/System/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <set>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {

/// SIGCHLD, and the signals that ask a program to stop and are not ignored.
static sigset_t awaitedSignals() {
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGCHLD);
  for (int Each : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction Action = {};
    sigaction(Each, nullptr, &Action);
    if (Action.sa_handler != SIG_IGN)
      sigaddset(&Signals, Each);
  }
  return Signals;
}

namespace {
/// A child's status, or the signal that came before it ended.
struct Ending {
  int Status = 0;
  int Signal = 0;
};
} // namespace

static Ending await(pid_t Child, const sigset_t &Signals) {
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0)
    if (int Signal = sigwaitinfo(&Signals, nullptr);
        Signal > 0 && Signal != SIGCHLD)
      return {.Signal = Signal};
  return {WIFSIGNALED(Status) ? SignalStatusBase + WTERMSIG(Status)
                              : WEXITSTATUS(Status)};
}

/// Each process gets the signal once, and SIGKILL if it lingers.
static void stopDescendants(pid_t Worker, int Signal) {
  constexpr unsigned PauseMicroseconds = 10'000, PausesOfGrace = 200;
  std::string List = "/proc/self/task/" + itostr(getpid()) + "/children";
  kill(Worker, SIGKILL);
  std::set<pid_t> Asked;
  for (unsigned Pauses = 0; waitpid(-1, nullptr, WNOHANG) >= 0; ++Pauses) {
    if (auto Children = MemoryBuffer::getFileAsStream(List))
      for (StringRef Word : split((*Children)->getBuffer(), ' '))
        if (pid_t Child = 0; to_integer(Word, Child))
          if (Asked.insert(Child).second || Pauses > PausesOfGrace)
            kill(Child, Pauses > PausesOfGrace ? SIGKILL : Signal);
    usleep(PauseMicroseconds);
  }
}

[[noreturn]] static void supervise(const std::string &Folder,
                                   const sigset_t &Signals,
                                   function_ref<int()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t Worker = fork();
  if (Worker == 0) {
    sigprocmask(SIG_UNBLOCK, &Signals, nullptr);
    std::exit(Work());
  }
  Ending End = Worker < 0 ? Ending{EXIT_FAILURE} : await(Worker, Signals);
  if (End.Signal)
    stopDescendants(Worker, End.Signal);
  removeFolder(Folder);
  _exit(End.Status);
}

Expected<int> withTemporaryFolder(StringRef Prefix,
                                  function_ref<int(StringRef)> Work) {
  // LLVM's handlers hide which signals are ignored, as under nohup.
  sys::unregisterHandlers();
  signal(SIGCHLD, SIG_DFL);
  sigset_t Signals = awaitedSignals();
  sigprocmask(SIG_BLOCK, &Signals, nullptr);
  Expected<std::string> Folder = makeTemporaryFolder(Prefix);
  if (!Folder)
    return Folder.takeError();
  pid_t Supervisor = fork();
  if (Supervisor == 0)
    supervise(*Folder, Signals, [&] { return Work(*Folder); });
  if (Supervisor < 0) {
    std::error_code Problem = errnoAsErrorCode();
    removeFolder(*Folder);
    return createStringError("cannot start a process: " + Problem.message());
  }
  Ending End = await(Supervisor, Signals);
  if (End.Signal) {
    kill(Supervisor, End.Signal);
    waitpid(Supervisor, nullptr, 0);
    raise(End.Signal);
  }
  sigprocmask(SIG_UNBLOCK, &Signals, nullptr);
  return End.Status;
}

} // namespace wavelift
