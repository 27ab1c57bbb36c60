// The precompiled headers from which units start.

#ifndef WAVELIFT_LIB_FRONTEND_PRELUDES_H
#define WAVELIFT_LIB_FRONTEND_PRELUDES_H

#include "UnitParser.h"
#include "wavelift/Core/Cache.h"

namespace wavelift {

struct Prelude {
  /// Null if there is none; units are then parsed without.
  std::unique_ptr<llvm::MemoryBuffer> Precompiled;
  /// The key of its list of dependencies; 0 for none.
  uint64_t Dependencies = 0;
};

class Preludes {
public:
  Preludes(const ParseInput &Input, Stamps &Stamped)
      : Input(Input), Stamped(Stamped), Installed(Input.PreludeFolder),
        Store(Input.CacheFolder) {}

  /// Loads the language's prelude, or else builds and stores it.
  Prelude get(const UnitParser &Parser, Language Of);
  /// Whether the headers that a prelude was made from are unchanged.
  bool isCurrent(uint64_t Dependencies);

private:
  Prelude load(const Cache &From, uint64_t Key);
  Prelude build(llvm::ArrayRef<std::string> Arguments, const ByteWriter &Key);

  const ParseInput &Input;
  Stamps &Stamped;
  Cache Installed;
  Cache Store;
  std::map<uint64_t, bool> Current = {{0, true}};
};

uint64_t hashOf(llvm::ArrayRef<EmbeddedFile> Files);

} // namespace wavelift

#endif
