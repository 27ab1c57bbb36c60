// Finds the file that an #include means, with or without a search path.

#ifndef WAVELIFT_LIB_PROJECT_INCLUDESEARCH_H
#define WAVELIFT_LIB_PROJECT_INCLUDESEARCH_H

#include "Walk.h"
#include "wavelift/Frontend/Tokens.h"

namespace wavelift {

class IncludeSearch {
public:
  IncludeSearch(const FoundTree &Tree, const ProjectOptions &Options);

  /// Adds the folders of -I and its kin.
  void addFolders(llvm::ArrayRef<std::string> Flags);

  /// The header's real path. Empty for the toolkit's, the system's and those
  /// that are nowhere.
  std::string find(const Directive &Include, llvm::StringRef From,
                   llvm::ArrayRef<std::string> Flags);

  /// Whether the toolkit, the system or wavelift has the header.
  bool isProvided(const Directive &Include);

  /// The real path of the file, if there is one. The answer is remembered.
  std::string probe(llvm::StringRef Folder, llvm::StringRef Name);
  std::map<std::string, std::string> takeProbes() { return std::move(Probed); }

private:
  std::string nearestWithSuffix(llvm::StringRef Name,
                                llvm::StringRef From) const;
  std::string nearby(llvm::StringRef Name, llvm::StringRef From);

  const ProjectOptions &Options;
  /// The tree's files and links, by their names.
  llvm::StringMap<std::vector<std::string>> ByName;
  std::map<std::string, std::string> Probed;
  std::vector<std::string> Folders;
};

} // namespace wavelift

#endif
