// Running other programs.

#ifndef WAVELIFT_SYSTEM_PROCESS_H
#define WAVELIFT_SYSTEM_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <map>

namespace wavelift {

/// A program that a signal ended has this status plus the signal's number.
constexpr int SignalStatusBase = 128;

struct ProgramSetting {
  /// Where its standard error goes, if not to ours.
  std::string ErrorFile;
  /// Its $TMPDIR, if not ours. A compiler that is stopped leaves files there.
  std::string TemporaryFolder;
  /// Where it starts, if not in the current folder.
  std::string Folder;
  /// The file that both its outputs are added to. It then has no input.
  std::string Log;
  /// Variables of its environment, in the place of ours.
  std::map<std::string, std::string> Variables;
};

/// Runs a program to its end, and returns its status as a shell would. A name
/// with no slash is looked up in $PATH.
llvm::Expected<int> execute(llvm::ArrayRef<std::string> Line,
                            const ProgramSetting &Setting = {});

struct ProgramOutput {
  int Status = 0;
  std::string Output;
  std::string Errors;
};

/// Runs a program on \p Input, and collects what it prints.
llvm::Expected<ProgramOutput> ask(llvm::ArrayRef<std::string> Line,
                                  llvm::StringRef Input = "");

/// Calls \p Work in a process of its own with a private temporary folder, and
/// returns its status. If a signal ends this process, even SIGKILL, all that
/// \p Work started is stopped, and the folder is removed. Call it before any
/// thread is started.
llvm::Expected<int>
withTemporaryFolder(llvm::StringRef Prefix,
                    llvm::function_ref<int(llvm::StringRef Folder)> Work);

} // namespace wavelift

#endif
