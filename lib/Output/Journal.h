// The steps of a transaction, as they are stored while it runs.

#ifndef WAVELIFT_LIB_OUTPUT_JOURNAL_H
#define WAVELIFT_LIB_OUTPUT_JOURNAL_H

#include "wavelift/Output/Plan.h"
#include <set>

namespace wavelift {

struct JournalStep {
  enum Kind { Put, Remove, ChangeMode } Is = Put;
  /// Hashes as hashOnDisk gives them, or modes in octal.
  std::string Before;
  std::string After;
  /// Whether the manifest follows the file.
  bool IsRecorded = false;
  /// These are absolute.
  std::string Path;
  /// Where the new file waits, and where the old one is kept.
  std::string New;
  std::string Old;
};

struct Journal {
  std::vector<JournalStep> Steps;
  /// What to remove at the end.
  std::set<std::string> Scratch;
};

/// \p Run tells this run's staging folders from any other's.
std::string printJournal(const std::string &Folder, llvm::StringRef Run,
                         llvm::ArrayRef<PlannedWrite> Writes);
/// Leaves out a last line that was cut short, and paths outside the folder.
Journal parseJournal(const std::string &Folder, llvm::StringRef Text);

} // namespace wavelift

#endif
