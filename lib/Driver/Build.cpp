#include "wavelift/Driver/Build.h"
#include "Staging.h"

using namespace llvm;

namespace wavelift {

Expected<StagedPort> Build::port(ProjectOptions Options) {
  Expected<StagedPort> Staged = portForCompiler(
      std::move(Options), Folder + "/" + std::to_string(++Ports));
  if (Staged)
    Listener.OnPort(Staged->Result);
  return Staged;
}

Error Build::start(const Arguments &Line, const ProgramSetting &Setting) {
  if (std::scoped_lock Guard(Telling); Listener.OnCommand)
    Listener.OnCommand(Line);
  if (IsDryRun)
    return Error::success();
  Expected<int> Status = execute(Line, Setting);
  if (!Status)
    return Status.takeError();
  return *Status == 0 ? Error::success() : make_error<StepFailure>(*Status);
}

Error Build::run(const Arguments &Line, const std::string &ErrorFile) {
  return start(Line, {ErrorFile, Folder});
}

Error Build::runProgram(const Arguments &Line) { return start(Line, {}); }

void Build::print(StringRef Text) {
  std::scoped_lock Guard(Telling);
  Listener.OnOutput(Text);
}

void Build::warn(StringRef Text) {
  std::scoped_lock Guard(Telling);
  Listener.OnWarnings(Text);
}

} // namespace wavelift
