// Leads from a line of the port back to the original file.

#ifndef WAVELIFT_LIB_TESTING_ORIGINS_H
#define WAVELIFT_LIB_TESTING_ORIGINS_H

#include "wavelift/Core/Port.h"

namespace wavelift {

class Origins {
public:
  /// The port is in \p Mirror.
  Origins(const Port &Result, std::string Mirror)
      : Result(Result), Mirror(std::move(Mirror)) {}

  /// Takes "FILE:LINE" or "FILE:LINE:COLUMN", counted from \p Folder. Text that
  /// the port wrote leads to the place of its edit, and a file that is not the
  /// project's to nothing.
  Range find(llvm::StringRef Place, llvm::StringRef Folder) const;

private:
  const Port &Result;
  std::string Mirror;
};

} // namespace wavelift

#endif
