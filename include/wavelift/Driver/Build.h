// What `run` and `cc` have in common: they port sources on the fly into a
// temporary folder, and start compilers on them.

#ifndef WAVELIFT_DRIVER_BUILD_H
#define WAVELIFT_DRIVER_BUILD_H

#include "wavelift/Driver/Toolchain.h"
#include "wavelift/Project/Project.h"
#include <mutex>

namespace wavelift {

/// How a build tells of its progress. One call is made at a time.
struct BuildListener {
  std::function<void(llvm::ArrayRef<std::string> Line)> OnCommand;
  std::function<void(const Port &Result)> OnPort;
  /// Text for standard output, and what a compiler had to say.
  std::function<void(llvm::StringRef Text)> OnOutput;
  std::function<void(llvm::StringRef Text)> OnWarnings;
};

/// A step has failed, and has said why itself.
struct StepFailure : llvm::ErrorInfo<StepFailure> {
  static inline char ID = 0;
  int Status;

  explicit StepFailure(int Status) : Status(Status) {}
  void log(llvm::raw_ostream &OS) const override {
    OS << "the program does not build";
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }
};

struct StagedPort {
  Port Result;
  /// With these flags, Clang reads the ported text at the original paths and
  /// finds the support headers. Lines keep their numbers.
  Arguments CompilerFlags;
};

class Build {
public:
  /// \p Folder is for the files in between. A \p DryRun starts nothing.
  Build(llvm::StringRef Folder, BuildListener Listener, bool DryRun = false)
      : Folder(Folder), Listener(std::move(Listener)), IsDryRun(DryRun) {}

  const std::string &folder() const { return Folder; }
  /// Ports the files in `Options.Paths` and the headers that they include. HIP
  /// units stay exactly as they are.
  llvm::Expected<StagedPort> port(ProjectOptions Options);
  /// Runs a compiler or a linker. Any thread may call this and what follows.
  llvm::Error run(const Arguments &Line, const std::string &ErrorFile = "");
  /// Runs what was built, with the user's own temporary folder.
  llvm::Error runProgram(const Arguments &Line);
  void print(llvm::StringRef Text);
  void warn(llvm::StringRef Text);

private:
  llvm::Error start(const Arguments &Line, const ProgramSetting &Setting);

  std::string Folder;
  BuildListener Listener;
  bool IsDryRun;
  unsigned Ports = 0;
  std::mutex Telling;
};

} // namespace wavelift

#endif
