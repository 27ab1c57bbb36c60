// What wavelift keeps about an output between runs: the manifest, the texts
// that merges start from, and which conflicts this working copy has been shown.

#ifndef WAVELIFT_LIB_OUTPUT_STATE_H
#define WAVELIFT_LIB_OUTPUT_STATE_H

#include "Layout.h"
#include "Manifest.h"

namespace wavelift {

/// A text that a later merge may need.
struct BaseText {
  std::string Hash;
  /// Nothing if it is stored already, or never was.
  std::optional<llvm::StringRef> Text;
  Access Limit;
  /// Why it must not be stored: git ignores its file, or cannot be asked.
  enum Secrecy { Public, Unknown, Ignored } Is = Public;
};

class State {
public:
  /// \p Place counts from the output's folder.
  static llvm::Expected<State> read(const std::string &Folder,
                                    std::string Place);

  const Manifest &manifest() const { return Last; }
  const std::string &place() const { return Place; }
  std::optional<std::string> base(llvm::StringRef Hash) const;
  /// Whether the conflict's file has ever been in this working copy, so that
  /// its absence means that someone deleted it.
  bool hasShown(const FileRecord &Conflicted) const;

  /// Takes over the record of a single file in version 1: its last port, whole,
  /// at \p Path from the output's folder.
  void adopt(llvm::StringRef Name, std::string Path);

  /// Plans the new state. Stored texts that are not among \p Bases go.
  void update(const Manifest &Next, llvm::ArrayRef<BaseText> Bases,
              llvm::ArrayRef<std::string> OpenConflicts, Layout &Files) const;

private:
  void updateBases(llvm::ArrayRef<BaseText> Bases, Layout &Files) const;
  void releaseAll(const std::string &Below, Layout &Files) const;
  std::string markOf(const FileRecord &Conflicted) const;

  std::string Folder;
  std::string Place;
  Manifest Last;
  std::string AdoptedPath;
  std::optional<std::string> AdoptedText;
};

} // namespace wavelift

#endif
