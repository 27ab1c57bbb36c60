// Chooses the units to parse: all that reach CUDA or HIP.

#ifndef WAVELIFT_ANALYSIS_PARSESELECTION_H
#define WAVELIFT_ANALYSIS_PARSESELECTION_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Frontend/Parse.h"

namespace wavelift {

std::vector<ParseJob> selectParseJobs(const Program &Code);

/// Adds what the parser takes from the tokens: the sources, what each include
/// means, and stand-ins for text that only nvcc accepts.
void describeForParser(const Program &Code, ParseInput &Input);

/// The names that show code whose meaning depends on how its threads are
/// grouped and ordered: shared memory and barriers.
llvm::ArrayRef<llvm::StringRef> synchronisationNames();

} // namespace wavelift

#endif
