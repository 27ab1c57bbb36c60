// Writes a port: first a plan, which changes nothing, and then all of it.

#ifndef WAVELIFT_PROJECT_OUTPUT_H
#define WAVELIFT_PROJECT_OUTPUT_H

#include "wavelift/Core/Port.h"
#include "llvm/Support/Error.h"

namespace wavelift {

struct OutputOptions {
  /// The folder that mirrors the project. Empty to port in place.
  std::string Folder;
  /// Whether .cu files become .hip files, in includes and build files too.
  bool RenamesToHip = false;
};

struct PlannedWrite {
  enum Kind { File, Copy, Folder, Link, Removal } Is = File;
  std::string Path; ///< Relative to the plan's folder.
  /// A File's bytes, the path to Copy from, or a Link's target.
  std::string Content;
  /// For what is there now, the hash of its bytes; empty if nothing is.
  std::string Replaces;
  unsigned Permissions = 0644;
  /// Part of wavelift's own record of the output, and not of the port.
  bool IsState = false;
};

struct OutputPlan {
  std::string Folder;
  /// Only what differs from what is there: none if the output is up to date.
  std::vector<PlannedWrite> Writes;
  /// The files whose hand edits were merged with the new port.
  std::vector<std::string> Merged;
  /// The files in which hand edits and the new port clash. Each is left as it
  /// is, and the merge with conflict markers is planned beside it as
  /// FILE.wavelift-conflict. `port` exits with 1.
  std::vector<std::string> Conflicts;
};

/// Fails if the port would overwrite what wavelift did not write, or a file
/// that has changed since it was read.
llvm::Expected<OutputPlan> planOutput(const Port &Result,
                                      const OutputOptions &Options);

/// Carries out all of the plan, or none of it.
llvm::Error writeOutput(const OutputPlan &Plan);

/// Finishes or undoes the write of a run that was killed, if there was one.
/// Call it on the output's folder before the project is read.
llvm::Error recoverOutput(llvm::StringRef Folder);

/// Replaces one file atomically, through a link and keeping its permissions.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

/// The bytes of a source after the port, in its own encoding.
std::string portedBytes(const Port &Result, FileId Id);

} // namespace wavelift

#endif
