// Reads a project's code, and the headers outside it that the code includes.

#ifndef WAVELIFT_LIB_PROJECT_LOAD_H
#define WAVELIFT_LIB_PROJECT_LOAD_H

#include "Links.h"
#include "Walk.h"
#include "wavelift/Analysis/Program.h"

namespace wavelift {

struct LoadedFiles {
  std::shared_ptr<SourceSet> Sources = std::make_shared<SourceSet>();
  /// One for each of Sources.
  std::vector<ProgramFile> Files;
  /// On what is not ported.
  std::vector<Finding> Refused;
  /// The files that were read, and are not among Sources.
  std::vector<std::string> Inspected;
  /// The sources whose text is not on disk: those that only give a finding its
  /// place, and headers that the build would make.
  std::set<FileId> Placeholders;
  /// As Project::probes gives them.
  std::map<std::string, std::string> Probed;
  /// If there are any, there is one for each file, and of its tokens only the
  /// directives are kept.
  std::vector<Links> Linked;
};

/// Headers that are to be ported too join \p Tree, whose root may widen. If
/// the project \p MayBeSplit and is large enough for that, it gets Linked.
llvm::Expected<LoadedFiles> loadFiles(FoundTree &Tree,
                                      const ProjectOptions &Options,
                                      bool MayBeSplit = false);

/// Gives each file that is code all its tokens.
void tokenise(llvm::MutableArrayRef<ProgramFile> Files);

} // namespace wavelift

#endif
