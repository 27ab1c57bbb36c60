// Which files of a project may be linked into one program.

#ifndef WAVELIFT_ANALYSIS_LINKAGE_H
#define WAVELIFT_ANALYSIS_LINKAGE_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// Units are in one program if calls connect them. Those that no `main` reaches
/// may be a library, and go with each other and with the units beside them.
bool mayShareProgram(const Program &Code, FileId A, FileId B);

} // namespace wavelift

#endif
