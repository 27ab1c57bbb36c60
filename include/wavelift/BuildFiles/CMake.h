// Reads CMake files, and gives them a HIP build. The edits are few, because
// wavelift/Hip.cmake translates flags, properties and libraries when CMake
// runs.

#ifndef WAVELIFT_BUILDFILES_CMAKE_H
#define WAVELIFT_BUILDFILES_CMAKE_H

#include "wavelift/BuildFiles/Migration.h"

namespace wavelift {

struct CMakeCommand {
  /// In lower case.
  std::string Name;
  TextSpan Where;
  /// Without their quotes or brackets.
  std::vector<Word> Arguments;
  /// How many blocks, such as if() and function(), are open before it.
  unsigned Depth = 0;

  llvm::StringRef argument(size_t I) const {
    return I < Arguments.size() ? Arguments[I].Text : "";
  }
};

struct CMakeFile {
  llvm::StringRef Text;
  std::vector<CMakeCommand> Commands;
  /// The start of a command that never ends, if there is one.
  std::optional<TextSpan> Unfinished;

  /// Its first project() command, if any.
  const CMakeCommand *project() const;
};

/// What is not a command, such as a template's markup, is skipped.
CMakeFile parseCMake(llvm::StringRef Text);

BuildFacts inspectCMake(const CMakeFile &File);

/// \p LoadsModule tells whether this file is to load wavelift/Hip.cmake, or
/// can count on the one that includes it.
Migration migrateCMake(const CMakeFile &File, const MigrationOptions &Options,
                       bool LoadsModule);

} // namespace wavelift

#endif
