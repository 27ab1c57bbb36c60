// The single files that commands read and write beside a port.

#ifndef WAVELIFT_TOOLS_SUPPORT_FILES_H
#define WAVELIFT_TOOLS_SUPPORT_FILES_H

#include "wavelift/Core/Port.h"
#include "wavelift/Output/LooseFiles.h"
#include "wavelift/Output/Products.h"
#include "wavelift/System/Files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace wavelift {

/// With the links resolved, as the paths of sources are.
std::string currentFolder();

/// Writes the files that are missing. Fails, before it writes any, if another
/// text is in the place of one.
llvm::Error addFiles(llvm::ArrayRef<GeneratedFile> Files);

/// Tells the user what became of hand edits, and of files that were in the way.
/// The paths get \p Prefix in front.
void tellOfOutcome(const OutputPlan &Plan, llvm::StringRef Prefix,
                   bool IsQuiet);
/// The folder of a path as the user wrote it, with its slash.
llvm::StringRef folderPrefix(llvm::StringRef Path);

/// Who may read a report that quotes the sources, if it is at \p Path.
Access limitForReport(const Port &Result, llvm::StringRef Path);

bool hasSourceSuffix(llvm::StringRef Path);

/// The files with their paths counted from the folder of \p Neighbour.
std::vector<GeneratedFile> placeBeside(llvm::StringRef Neighbour,
                                       llvm::ArrayRef<GeneratedFile> Files);
/// The bytes of the file after the port; as they are, if it was not ported.
llvm::Expected<std::string> portedSource(const Port &Result,
                                         llvm::StringRef Path);

} // namespace wavelift

#endif
