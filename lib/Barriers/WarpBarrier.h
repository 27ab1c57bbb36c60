// How a new warp barrier is written, in either style.

#ifndef WAVELIFT_LIB_BARRIERS_WARPBARRIER_H
#define WAVELIFT_LIB_BARRIERS_WARPBARRIER_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

/// The statement, for a whole warp or for its active lanes. The fix gets the
/// aliases that it needs.
std::string spellWarpBarrier(const Program &Code, Fix &Remedy, Range Where,
                             bool ForActiveLanes);
/// Has the barrier's header included before each edit that writes one.
void needWarpHeader(Fix &Remedy);

} // namespace wavelift

#endif
