// The parts of the api-signature rule.

#ifndef WAVELIFT_RULES_APISIGNATURE_H
#define WAVELIFT_RULES_APISIGNATURE_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Overloads, specialisations and `case` labels that HIP's names make equal.
void separateCollisions(RuleContext &Ctx);

/// Keeps `CUdeviceptr` an integer in a project that calculates with it.
void keepAddressesIntegers(RuleContext &Ctx);

/// Whether a C compiler reads the file.
bool isInCUnit(const Program &Code, FileId Id);

} // namespace wavelift

#endif
