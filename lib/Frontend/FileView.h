// The file system that Clang sees while it parses one unit.

#ifndef WAVELIFT_LIB_FRONTEND_FILEVIEW_H
#define WAVELIFT_LIB_FRONTEND_FILEVIEW_H

#include "wavelift/Core/Bytes.h"
#include "wavelift/Frontend/Parse.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>

namespace wavelift {

/// The folders that exist only in a FileView.
namespace folder {
inline constexpr llvm::StringLiteral Root = "/wavelift";
/// The project's headers by the names that its #include lines give them.
inline constexpr llvm::StringLiteral Quoted = "/wavelift/quoted";
inline constexpr llvm::StringLiteral Angled = "/wavelift/angled";
/// Those that yield to a system header of the same name, as a project's
/// <unistd.h> for Windows must.
inline constexpr llvm::StringLiteral Last = "/wavelift/last";
/// CUDA's, ROCm's and the support headers, by their usual names.
inline constexpr llvm::StringLiteral Toolkit = "/wavelift/toolkit";
inline constexpr llvm::StringLiteral Builtin = "/wavelift/builtin";
inline constexpr llvm::StringLiteral Freestanding = "/wavelift/freestanding";
} // namespace folder

/// The text that Clang reads for a file.
llvm::StringRef parsedText(const ParseInput &Input, FileId File);

/// Numbers that change when what is at a path does. Each is worked out once.
class Stamps {
public:
  explicit Stamps(const ParseInput &Input) : Input(Input) {}

  uint64_t of(llvm::StringRef Path);
  /// Reads what FileView::dependencies returned.
  bool areCurrent(llvm::StringRef Dependencies);
  /// In that form, the stamps so far that are of no file of the SourceSet.
  std::string onDisk() const;
  /// The same paths, with each file stamped by its text and not by its date.
  /// That takes longer, but holds on any machine that has the same files.
  std::string byText(llvm::StringRef Dependencies);

private:
  const ParseInput &Input;
  llvm::StringMap<uint64_t> Known;
};

/// Serves the SourceSet and the built-in folders from memory and the rest from
/// disk, and notes every path that the parse depended on, missing ones too.
class FileView : public llvm::vfs::ProxyFileSystem {
public:
  FileView(const ParseInput &Input, Stamps &Stamped);

  /// Fills the Quoted, Angled and Last folders with what these files include.
  void mapIncludes(llvm::ArrayRef<FileId> Includers);
  /// Adds or replaces a file below the Root. The text must outlive the view.
  void addFile(llvm::StringRef Path, llvm::StringRef Text);
  /// Serves the sources with each mend's place replaced by its text.
  void setMends(const std::set<Fact> &All);
  /// Turns a range of the text that is served into one of the source.
  Range original(Range Served) const;
  /// The file of the SourceSet at a path, which may have dots.
  const SourceFile *sourceAt(llvm::StringRef Path) const;
  std::string dependencies() const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

private:
  struct Served {
    llvm::vfs::Status Status;
    llvm::StringRef Text;
  };

  std::optional<Served> serve(llvm::StringRef Path);
  std::optional<llvm::StringRef> builtinText(llvm::StringRef Path);
  bool isFolder(llvm::StringRef Path) const;

  const ParseInput &Input;
  Stamps &Stamped;
  llvm::StringMap<FileId> Included;
  llvm::StringMap<llvm::StringRef> Added;
  struct Mended {
    std::vector<Fact> Mends;
    std::string Text;
  };
  std::map<FileId, Mended> MendedFiles;
  llvm::StringSet<> Folders;
  std::map<std::string, uint64_t> Dependencies;
  llvm::BumpPtrAllocator Arena;
};

} // namespace wavelift

#endif
