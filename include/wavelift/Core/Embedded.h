// Text files that the build compiles into the tool, with wavelift_embed.

#ifndef WAVELIFT_CORE_EMBEDDED_H
#define WAVELIFT_CORE_EMBEDDED_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace wavelift {

struct EmbeddedFile {
  llvm::StringRef Name;
  llvm::StringRef Text; ///< Followed by a null character.
};

inline std::optional<llvm::StringRef>
findEmbedded(llvm::ArrayRef<EmbeddedFile> Files, llvm::StringRef Name) {
  for (const EmbeddedFile &File : Files)
    if (File.Name == Name)
      return File.Text;
  return std::nullopt;
}

} // namespace wavelift

#endif
