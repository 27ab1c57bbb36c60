// A folder that one run at a time plans for and writes to.

#ifndef WAVELIFT_OUTPUT_OUTPUTFOLDER_H
#define WAVELIFT_OUTPUT_OUTPUTFOLDER_H

#include "wavelift/Output/Plan.h"

namespace wavelift {

class OutputFolder {
public:
  /// Waits for other runs, makes the folder if it is missing, and clears up
  /// after a run that was killed. A new folder allows no more than \p Limit.
  static llvm::Expected<OutputFolder> openToWrite(llvm::StringRef Path,
                                                  Access Limit = {});
  /// Waits for the runs that write, and changes nothing.
  static llvm::Expected<OutputFolder> openToRead(llvm::StringRef Path);
  OutputFolder(OutputFolder &&Other) noexcept;
  /// Removes the folder again if it is new and nothing was written.
  ~OutputFolder();

  /// With its links resolved.
  const std::string &path() const { return Path; }
  bool isWritable() const { return IsWritable; }
  /// Whether a killed run has left its work half done.
  bool isHalfWritten() const;
  /// Carries out all of the plan, or none of it.
  llvm::Error write(const OutputPlan &Plan);

private:
  OutputFolder(llvm::StringRef Path, bool IsWritable);
  llvm::Error lock();

  std::string Path;
  bool IsWritable;
  /// The lock is on this descriptor, so the system releases it on any exit.
  int Handle = -1;
  /// The topmost folder that was made for this run, if any.
  std::string Made;
};

} // namespace wavelift

#endif
