// Reads Makefiles, and gives them a HIP build. The recipes stay: nvcc is
// replaced by a script that takes its command line.

#ifndef WAVELIFT_BUILDFILES_MAKE_H
#define WAVELIFT_BUILDFILES_MAKE_H

#include "wavelift/BuildFiles/Migration.h"
#include <set>

namespace wavelift {

/// A line with its continuations, and without its comment.
struct MakeLine {
  enum Kind {
    Assignment,
    /// An assignment that is for some targets only.
    TargetAssignment,
    Rule,
    /// Also a line of a `define`.
    Recipe,
    Conditional,
    Include,
    Other,
  } Is = Other;
  TextSpan Where;
  llvm::StringRef Variable;
  /// The value, the command or what follows the keyword. A reference such as
  /// $(shell which nvcc) is one word.
  std::vector<Word> Words;
};

struct Makefile {
  llvm::StringRef Text;
  std::vector<MakeLine> Lines;
};

Makefile parseMakefile(llvm::StringRef Text);

/// The variables that matter, over all of the files that make up a build.
struct MakeVariables {
  using Names = std::set<std::string, std::less<>>;
  /// Those that hold nvcc, perhaps among other things.
  Names Nvcc;
  /// Those that hold a host compiler.
  Names HostCompilers;
  /// Those that hold CUDA's libraries, or the folder of its headers.
  Names Toolkit;

  void addFrom(const Makefile &File);
};

BuildFacts inspectMakefile(const Makefile &File);

/// \p Variables are those of the file and of the files that it includes.
Migration migrateMakefile(const Makefile &File, const MakeVariables &Variables,
                          const MigrationOptions &Options);

} // namespace wavelift

#endif
