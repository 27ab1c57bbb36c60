// The single files that commands read and write beside a port.

#ifndef WAVELIFT_TOOLS_FILES_H
#define WAVELIFT_TOOLS_FILES_H

#include "wavelift/Core/Port.h"
#include "wavelift/Project/SingleOutput.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace wavelift {

/// With the links resolved, as the paths of sources are.
std::string currentFolder();

/// Writes the files that are missing. Fails, before it writes any, if another
/// text is in the place of one.
llvm::Error addFiles(llvm::ArrayRef<GeneratedFile> Files);

/// Tell the user what became of a file that was in the way of an output.
void tellOfBackup(const SingleOutput &Output);
void tellOfConflict(llvm::StringRef Path);

bool hasSourceSuffix(llvm::StringRef Path);

/// The files with their paths counted from the folder of \p Neighbour.
std::vector<GeneratedFile> placeBeside(llvm::StringRef Neighbour,
                                       llvm::ArrayRef<GeneratedFile> Files);
/// The bytes of the file after the port; as they are, if it was not ported.
llvm::Expected<std::string> portedSource(const Port &Result,
                                         llvm::StringRef Path);

} // namespace wavelift

#endif
