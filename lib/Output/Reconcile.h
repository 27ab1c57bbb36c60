// Brings an output in line with a new port, and keeps what was done to it by
// hand.

#ifndef WAVELIFT_LIB_OUTPUT_RECONCILE_H
#define WAVELIFT_LIB_OUTPUT_RECONCILE_H

#include "State.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace wavelift {

/// A file, link or folder of the new port.
struct WantedFile {
  PlannedWrite Write;
  /// The real path that it was made from; empty if it is generated.
  std::string Source;
};

struct ReconcileOptions {
  /// The folder that holds the sources. Empty if no text is to be stored.
  std::string Root;
  /// Whether a recorded file that the port lacks has been removed upstream.
  /// Without this, none has.
  std::function<bool(llvm::StringRef Path)> IsGone;
  /// Whether a file that wavelift did not write is set aside, and is no error.
  bool MakesBackups = false;
  /// Whether the files are written even if they do not change, as Make expects
  /// of a rule.
  bool Touches = false;
  /// Whether only a plan is wanted, which settles no conflict.
  bool IsDryRun = false;
  /// For the new manifest.
  bool MayMixRoots = false;
};

/// \p Files may already hold other writes.
llvm::Expected<OutputPlan> reconcile(llvm::ArrayRef<WantedFile> Wanted,
                                     const State &Stored, Layout Files,
                                     const ReconcileOptions &Options);

/// The first of NAME, NAME.1, NAME.2 and so on that is free or holds the hash.
std::string freeBackupName(Layout &Files, const std::string &Name,
                           llvm::StringRef Hash);

} // namespace wavelift

#endif
