// Who may use a file, and how a copy is kept from a wider audience.

#ifndef WAVELIFT_SYSTEM_ACCESS_H
#define WAVELIFT_SYSTEM_ACCESS_H

#include "llvm/Support/Error.h"
#include <optional>

namespace wavelift {

struct Access {
  /// As for chmod.
  unsigned Mode = 0777;
  /// Set if the group may read and others may not, so that it matters which
  /// group it is.
  std::optional<uint32_t> Group;

  /// What both allow. The owner's rights are the left side's.
  Access operator&(const Access &Limit) const;
};

/// That of a file that is new and holds nothing of the user's.
Access defaultAccess();
/// Without the set-ID bits of a file, which must not pass to another owner.
llvm::Expected<Access> accessOf(const llvm::Twine &Path);
/// Who can get into the real path \p Folder, going by it and the folders above
/// it that do not also hold \p Elsewhere.
Access entryLimit(llvm::StringRef Folder, llvm::StringRef Elsewhere);
/// The most that a copy of the file \p Source may allow in \p Folder.
Access limitForCopy(llvm::StringRef Source, llvm::StringRef Folder);

/// If the group cannot be set, the file's own group gets no rights.
llvm::Error setAccess(const std::string &Path, Access Wanted);

} // namespace wavelift

#endif
