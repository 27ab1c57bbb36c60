// Ports that are written file by file, and not as the mirror of a project.

#ifndef WAVELIFT_OUTPUT_LOOSEFILES_H
#define WAVELIFT_OUTPUT_LOOSEFILES_H

#include "wavelift/Output/Plan.h"

namespace wavelift {

struct LooseFile {
  std::string Path;
  std::string Bytes;
  /// The file that it was made from; empty if it is generated.
  std::string Source;
};

/// Fails if the path is one of the files that the port was made from.
llvm::Error checkIsNoInput(llvm::StringRef Path, const SourceSet &Inputs);

/// Writes one file, or a stream. Hand edits since the last time are merged, and
/// a file that wavelift did not write is first kept as FILE.orig. A \p DryRun
/// only plans.
llvm::Expected<OutputPlan> writeLooseFile(const LooseFile &File,
                                          bool DryRun = false);

/// The same for the files of one step of a build, whose paths count from
/// \p Folder. No text is stored, so hand edits stay until they clash.
llvm::Expected<OutputPlan> writeBuildStep(llvm::StringRef Folder,
                                          llvm::StringRef StepName,
                                          llvm::ArrayRef<LooseFile> Files);

/// Replaces a source that still has the bytes \p Original. These are kept under
/// its name with \p BackupSuffix, unless that is empty.
llvm::Error replaceSource(llvm::StringRef Path, llvm::StringRef Original,
                          llvm::StringRef Ported, llvm::StringRef BackupSuffix);

} // namespace wavelift

#endif
