#ifndef WAVELIFT_LIB_RULES_WARPMASK_TORCHWARPS_H
#define WAVELIFT_LIB_RULES_WARPMASK_TORCHWARPS_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Gives PyTorch's warp helpers the width of the code around them.
void pinTorchWarps(RuleContext &Ctx);

} // namespace wavelift

#endif
