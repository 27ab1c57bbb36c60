// The rest of HIP's functions. A program that mentions one still links, and
// stops with the function's name if it calls it.

#include "Runtime.h"
#include "wavelift/Sim/LibraryCalls.h"

// NOLINTBEGIN(readability-identifier-naming): HIP's names.
#define UNSUPPORTED(Name)                                                      \
  WAVELIFT_API void Name() { wavelift::sim::stopUnsupported(#Name); }
#include "Unsupported.def"
// NOLINTEND(readability-identifier-naming)
