#include "wavelift/System/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {

/// LLVM's ExecuteAndWait does not say which signal ended the program.
static Expected<int>
spawn(ArrayRef<std::string> Line,
      const std::map<std::string, std::string> &Changed,
      function_ref<void(posix_spawn_file_actions_t *)> Redirect) {
  std::vector<char *> Words;
  for (const std::string &Each : Line)
    Words.push_back(const_cast<char *>(Each.c_str()));
  Words.push_back(nullptr);
  std::vector<std::string> Own;
  Own.reserve(Changed.size());
  for (const auto &[Name, Value] : Changed)
    Own.push_back((Name + "=").append(Value));
  std::vector<char *> Variables;
  for (char **Each = environ; *Each; ++Each)
    if (!Changed.contains(StringRef(*Each).split('=').first.str()))
      Variables.push_back(*Each);
  for (std::string &Each : Own)
    Variables.push_back(Each.data());
  Variables.push_back(nullptr);
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  Redirect(&Actions);
  sigset_t Unblocked;
  sigemptyset(&Unblocked);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigmask(&Attributes, &Unblocked);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t Child = 0;
  int Problem = posix_spawnp(&Child, Words[0], &Actions, &Attributes,
                             Words.data(), Variables.data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (Problem)
    return createStringError("cannot run '" + Line[0] +
                             "': " + sys::StrError(Problem));
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  return WIFSIGNALED(Status) ? SignalStatusBase + WTERMSIG(Status)
                             : WEXITSTATUS(Status);
}

Expected<int> execute(ArrayRef<std::string> Line,
                      const ProgramSetting &Setting) {
  std::map<std::string, std::string> Changed = Setting.Variables;
  if (!Setting.TemporaryFolder.empty())
    Changed["TMPDIR"] = Setting.TemporaryFolder;
  return spawn(Line, Changed, [&](posix_spawn_file_actions_t *Actions) {
    if (!Setting.ErrorFile.empty())
      posix_spawn_file_actions_addopen(Actions, STDERR_FILENO,
                                       Setting.ErrorFile.c_str(),
                                       O_WRONLY | O_CREAT, 0600);
    if (!Setting.Log.empty()) {
      posix_spawn_file_actions_addopen(Actions, STDIN_FILENO, "/dev/null",
                                       O_RDONLY, 0);
      posix_spawn_file_actions_addopen(Actions, STDOUT_FILENO,
                                       Setting.Log.c_str(),
                                       O_WRONLY | O_CREAT | O_APPEND, 0600);
      posix_spawn_file_actions_adddup2(Actions, STDOUT_FILENO, STDERR_FILENO);
    }
    if (!Setting.Folder.empty())
      posix_spawn_file_actions_addchdir_np(Actions, Setting.Folder.c_str());
  });
}

Expected<ProgramOutput> ask(ArrayRef<std::string> Line, StringRef Input) {
  std::array<int, 3> Streams{};
  for (int &Each : Streams)
    Each = memfd_create("wavelift", MFD_CLOEXEC);
  scope_exit Close([&] { for_each(Streams, ::close); });
  if (pwrite(Streams[0], Input.data(), Input.size(), 0) !=
      ssize_t(Input.size()))
    return createStringError("cannot give '" + Line[0] + "' its input");
  Expected<int> Status =
      spawn(Line, {}, [&](posix_spawn_file_actions_t *Actions) {
        for (auto [Number, Stream] : enumerate(Streams))
          posix_spawn_file_actions_adddup2(Actions, Stream, Number);
      });
  if (!Status)
    return Status.takeError();
  auto Read = [](int Stream) {
    std::string Text(lseek(Stream, 0, SEEK_END), '\0');
    Text.resize(
        std::max<ssize_t>(pread(Stream, Text.data(), Text.size(), 0), 0));
    return Text;
  };
  return ProgramOutput{*Status, Read(Streams[1]), Read(Streams[2])};
}

} // namespace wavelift
