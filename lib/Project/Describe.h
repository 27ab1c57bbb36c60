// The parts of a Port that need no more of the code than its directives.

#ifndef WAVELIFT_LIB_PROJECT_DESCRIBE_H
#define WAVELIFT_LIB_PROJECT_DESCRIBE_H

#include "Walk.h"
#include "wavelift/Core/Embedded.h"

namespace wavelift {

/// Fills in the Root, the Scope, the Tree and what is Unreadable.
void describeInput(const ProjectOptions &Options, const FoundTree &Tree,
                   const Program &Code, Port &Result);

/// The findings' indices, by path and position.
std::vector<size_t> reportOrder(const SourceSet &Sources,
                                llvm::ArrayRef<Finding> Findings);

/// Someone who reads an error in a header needs a source to compile.
void nameIncluder(const Program &Code, Finding &Each);

/// A support header, shielded from the project's macros.
GeneratedFile supportFile(const Program &Code, const EmbeddedFile &Header);

} // namespace wavelift

#endif
