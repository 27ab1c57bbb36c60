// The files of a port, as an output is to have them.

#ifndef WAVELIFT_LIB_OUTPUT_DESCRIBE_H
#define WAVELIFT_LIB_OUTPUT_DESCRIBE_H

#include "Reconcile.h"

namespace wavelift {

/// The ported entry under its new name, with the rights of its source.
llvm::Expected<WantedFile> describeEntry(const Port &Result,
                                         const TreeEntry &Entry);

/// The header of dual style's aliases lists the names that the ported files
/// use. If only some files were ported, it must keep the names that it has.
WantedFile describeGenerated(const GeneratedFile &File, const State &Stored,
                             const std::optional<std::string> &Present,
                             bool IsPartial);

} // namespace wavelift

#endif
