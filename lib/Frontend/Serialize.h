// Turns a unit's syntax into bytes and back.

#ifndef WAVELIFT_LIB_FRONTEND_SERIALIZE_H
#define WAVELIFT_LIB_FRONTEND_SERIALIZE_H

#include "wavelift/Frontend/Syntax.h"

namespace wavelift {

/// Files are written by path, so the bytes suit any SourceSet that has them.
std::string serialize(const UnitSyntax &Unit, const SourceSet &Sources);

/// Gives nothing if the bytes are cut short or name a file that is not there.
std::optional<UnitSyntax> deserialize(llvm::StringRef Bytes,
                                      const SourceSet &Sources);

} // namespace wavelift

#endif
