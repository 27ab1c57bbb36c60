// Finds the functions in shared headers that a unit has no use for, so that
// only one unit pays for parsing their bodies.
//
// It goes by names, and is only a guess. If Clang finds that one of them is
// used after all, the unit is parsed again in full.

#ifndef WAVELIFT_LIB_FRONTEND_OUTLINE_H
#define WAVELIFT_LIB_FRONTEND_OUTLINE_H

#include "wavelift/Core/Source.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace wavelift {

/// The functions that a file defines, and the names that it mentions. A name is
/// given by its hash.
struct Outline {
  struct Definition {
    uint64_t Name;
    /// Invalid for a macro.
    Range Where, Body;
    llvm::DenseSet<uint64_t> Mentions;
  };

  explicit Outline(const SourceFile &Source);

  /// Its macros, and the functions that are called only by their names.
  std::vector<Definition> Definitions;
  /// What is mentioned outside their bodies.
  llvm::DenseSet<uint64_t> Mentions;
  llvm::DenseSet<uint64_t> Macros;

  bool mentions(uint64_t Name) const;
};

/// The bodies of functions, by the places of their names.
using Bodies = std::map<Range, Range>;

/// The definitions in \p Shared that are mentioned neither in \p Others, nor by
/// anything in \p Shared that is.
Bodies findIdleBodies(llvm::ArrayRef<const Outline *> Shared,
                      llvm::ArrayRef<const Outline *> Others);

} // namespace wavelift

#endif
