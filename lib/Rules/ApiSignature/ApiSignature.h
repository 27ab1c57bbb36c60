// The parts of the api-signature rule.

#ifndef WAVELIFT_LIB_RULES_APISIGNATURE_APISIGNATURE_H
#define WAVELIFT_LIB_RULES_APISIGNATURE_APISIGNATURE_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Overloads and specialisations that HIP's types make equal or ambiguous.
void separateOverloads(RuleContext &Ctx);

/// `case` labels that HIP's enumerators make equal.
void separateLabels(RuleContext &Ctx);

/// Reports code that relies on an enumeration's numbers or a struct's order.
void reportLayoutReliance(RuleContext &Ctx);

/// Includes of ROCm's headers that host compilers, or C, cannot read.
void mendHostIncludes(RuleContext &Ctx);

/// Keeps `CUdeviceptr` an integer in a project that calculates with it, and
/// returns whether it does.
bool keepAddressesIntegers(RuleContext &Ctx);

/// Casts between integers and the handles that are pointers in HIP.
void convertHandles(RuleContext &Ctx);

/// Arguments with a `const` that HIP's parameter lacks.
void dropLackingConsts(RuleContext &Ctx);

/// Addresses of functions that are overloaded in HIP only.
void selectOverloads(RuleContext &Ctx, bool AddressesAreIntegers);

/// Whether no build can have both: they are in two arms of one conditional.
bool areExclusive(const Program &Code, TokenRef A, TokenRef B);

/// Whether a C compiler reads the file.
bool isInCUnit(const Program &Code, FileId Id);

} // namespace wavelift

#endif
