// What writing a port comes to. Making a plan changes nothing.

#ifndef WAVELIFT_OUTPUT_PLAN_H
#define WAVELIFT_OUTPUT_PLAN_H

#include "wavelift/Core/Port.h"
#include "wavelift/System/Access.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavelift {

class OutputFolder;

struct PlannedWrite {
  enum Kind { File, Copy, Folder, Link, Removal, Mode } Is = File;
  std::string Path; ///< Relative to the plan's folder.
  /// A File's bytes, the path to Copy from, or a Link's target.
  std::string Content;
  /// What hashOnDisk is to give afterwards, and what it gives now.
  std::string Hash;
  std::string Replaces;
  Access Rights{0644};
  enum Role {
    Source,   ///< The user's file, or a backup of one.
    Recorded, ///< One whose port the manifest follows.
    State,    ///< Part of wavelift's own record, and not of the port.
  } Of = Recorded;
};

/// Its paths count from the output's folder.
struct OutputPlan {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::string Folder;
  /// In their order. There are none if the output is up to date.
  std::vector<PlannedWrite> Writes;
  /// The files whose hand edits were merged with the new port.
  std::vector<std::string> Merged;
  /// The old and new names of the files whose hand edits follow a rename.
  Pairs Moved;
  /// The files that upstream has removed, and that stay for their hand edits.
  std::vector<std::string> Orphans;
  /// The files in which hand edits and the new port clash. Each stays as it is,
  /// beside a FILE.wavelift-conflict.
  std::vector<std::string> Conflicts;
  /// The files that wavelift did not write, and the names that they are kept
  /// as.
  Pairs Backups;
};

/// What an output folder already mirrors.
struct MirrorScope {
  std::string Root;
  /// The real paths of the files and folders upstream.
  std::vector<std::string> Mirrored;
};

/// The root is the paths' common parent, unless the output is the mirror of a
/// folder above that.
llvm::Expected<MirrorScope> findMirrorScope(const OutputFolder &Output,
                                            llvm::ArrayRef<std::string> Paths);

/// Both fail if the port would overwrite what wavelift did not write.
llvm::Expected<OutputPlan> planMirror(const Port &Result,
                                      const OutputFolder &Output);
llvm::Expected<OutputPlan> planInPlace(const Port &Result,
                                       const OutputFolder &Root);

/// What a port in place would make of a generated file that now has \p Text.
/// Nothing if that would take a person.
std::optional<std::string> updateGeneratedFile(const Port &Result,
                                               const GeneratedFile &New,
                                               llvm::StringRef Text);

/// The bytes of a source after the port, in its own encoding.
std::string portedBytes(const Port &Result, FileId Id);

} // namespace wavelift

#endif
