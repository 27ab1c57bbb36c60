// The editor's open buffers, and the analysis of each.

#ifndef WAVELIFT_LIB_LSP_WORKSPACE_H
#define WAVELIFT_LIB_LSP_WORKSPACE_H

#include "wavelift/Project/Project.h"

namespace wavelift::lsp {

struct Document {
  /// As the editor spells it.
  std::string Uri;
  /// With its links resolved.
  std::string Path;
  std::string Text;
  int64_t Version = 0;
  /// Whether the rest is older than the text, or than a file that it includes.
  bool IsStale = true;
  /// Of the file and its headers.
  std::optional<Project> Analysis;
  /// Why there is no analysis.
  std::string Problem;

  /// Null if the file was not analysed, as when it is excluded.
  const SourceFile *source() const;
};

class Workspace {
public:
  void addFolder(llvm::StringRef Uri);
  void removeFolder(llvm::StringRef Uri);

  /// Does nothing for what is not a local file.
  void open(llvm::StringRef Uri, llvm::StringRef Text, int64_t Version);
  void close(const Document &Open);
  Document *find(llvm::StringRef Uri);
  const Document *findByPath(llvm::StringRef Path) const;
  std::string uriOf(llvm::StringRef Path) const;

  /// Marks the documents that read the file as stale; without one, all.
  void invalidate(llvm::StringRef Path = {});
  /// The one that was edited last comes first.
  Document *nextStale();

  /// Leaves the document stale if it is \p Cancelled.
  void analyse(Document &Open, const std::atomic<bool> &Cancelled);
  /// Analyses the whole project that holds the document.
  llvm::Expected<Project>
  analyseProject(const Document &Open,
                 const std::atomic<bool> &Cancelled) const;

private:
  llvm::Expected<ProjectOptions>
  optionsFor(const Document &Open, const std::atomic<bool> &Cancelled) const;

  std::set<std::string> Folders;
  std::map<std::string, Document, std::less<>> Documents;
  std::string LastEdited;
};

} // namespace wavelift::lsp

#endif
