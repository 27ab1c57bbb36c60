// The fragments of nvcuda::wmma, and whether code depends on which of their
// lanes holds which element.

#ifndef WAVELIFT_ANALYSIS_FRAGMENTS_H
#define WAVELIFT_ANALYSIS_FRAGMENTS_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

/// The part of a product of an M by K and a K by N matrix that a warp holds.
struct Fragment {
  enum Role : uint8_t { Left, Right, Sum };
  Role Is;
  int64_t M, N, K;

  int64_t rows() const { return Is == Right ? K : M; }
  int64_t columns() const { return Is == Left ? K : N; }
  /// The others keep NVIDIA's layout, and are multiplied on shuffles.
  bool suitsMatrixCores() const { return M == 16 && N == 16 && K == 16; }
};

std::optional<Fragment> fragmentOf(const Type *Of);

/// The includes of CUDA's header for fragments.
std::vector<TokenRef> fragmentIncludes(const Program &Code);
/// A use of a fragment that is not shown to work in every layout, if any.
std::optional<Note> findLayoutDependence(const Program &Code);

} // namespace wavelift

#endif
