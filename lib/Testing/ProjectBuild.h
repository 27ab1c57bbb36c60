// The commands that configure, build and test a project with CMake or Make.

#ifndef WAVELIFT_LIB_TESTING_PROJECTBUILD_H
#define WAVELIFT_LIB_TESTING_PROJECTBUILD_H

#include "wavelift/BuildFiles/BuildSystems.h"
#include "wavelift/Driver/Toolchain.h"
#include "wavelift/Testing/Trial.h"

namespace wavelift {

struct ProjectBuild {
  BuildSystem System = BuildSystem::Make;
  /// The folder of its topmost file, and the one in which it is built.
  std::string Sources;
  std::string Folder;

  bool isCMake() const { return System == BuildSystem::CMake; }
  bool isPython() const { return System == BuildSystem::Python; }
  Arguments configureLine(const TrialRequest &Request) const;
  /// What Make and the tests need in their environment.
  std::map<std::string, std::string>
  variables(const TrialRequest &Request) const;
};

/// The topmost build in the port. An error says why there is not just one.
llvm::Expected<ProjectBuild> findBuild(const Port &Result,
                                       const TrialRequest &Request);

/// A command for each folder that has tests which no folder above it runs.
std::vector<Arguments> ctestLines(llvm::StringRef Folder);
/// The target that runs the tests, given what `make -p` prints.
std::optional<std::string> makeTestTarget(llvm::StringRef Database);

} // namespace wavelift

#endif
