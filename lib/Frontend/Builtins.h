// The declarations that stand in for the CUDA toolkit and for ROCm: the headers
// in builtin/, and permissive ones made for the other names in the API tables.

#ifndef WAVELIFT_LIB_FRONTEND_BUILTINS_H
#define WAVELIFT_LIB_FRONTEND_BUILTINS_H

#include "TorchNames.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Core/Embedded.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <map>
#include <set>
#include <string>

namespace wavelift {

/// The files in builtin/, and Clang's own stddef.h and its kin.
llvm::ArrayRef<EmbeddedFile> builtinFiles();
llvm::ArrayRef<EmbeddedFile> freestandingHeaders();

/// The text that stands for a CUDA or ROCm header; nothing for any other.
std::optional<std::string> toolkitHeaderText(llvm::StringRef Name);

/// How a toolkit name is written somewhere, which its stand-in must allow for.
struct Usage {
  NameKind Kind = NameKind::Function;
  bool IsCalled = false;
  bool HasTemplateArguments = false;
  /// The TAG of a `typedef struct TAG *NAME;` that repeats the toolkit's.
  llvm::StringRef Tag;
  /// The ENUM of an `ENUM::NAME`.
  llvm::StringRef Enumeration;
  /// Whether it is anywhere but beside `==` or `!=`, or after `case`.
  bool IsConverted = false;

  void merge(const Usage &Other);
};

using Usages = std::map<llvm::StringRef, Usage>;

/// How much of C++'s library a prelude holds. Each part has those before it.
enum class LibraryPart { FromC, Common, Whole };

/// What a quick scan of a file's identifiers shows.
struct FileScan {
  /// The toolkit names that no built-in header declares.
  Usages Undeclared;
  /// The names that follow `.` or `->`.
  llvm::DenseSet<llvm::StringRef> Fields;
  TorchNames Torch;
  bool MentionsGpu = false;
  /// Whether the host's pass may see other code than the device's.
  bool TestsPass = false;
  LibraryPart Library = LibraryPart::FromC;
  bool NeedsCxx20 = false;
  bool NeedsTextureReferences = false;
};

class ToolkitNames {
public:
  ToolkitNames();

  FileScan scan(llvm::StringRef Text) const;
  /// For a name that Clang did not find, and that was pasted together or has a
  /// prefix reserved for a toolkit: its kind. \p Seen is the kind that the
  /// context suggests.
  std::optional<NameKind> kindOfUndeclared(llvm::StringRef Name,
                                           NameKind Seen) const;
  /// Source text that declares the names. Each record has all the \p Fields.
  std::string declare(const Usages &Names,
                      const std::set<llvm::StringRef> &Fields) const;

private:
  const NameEntry *entryOf(llvm::StringRef Name) const;
  llvm::StringRef mirrorOf(llvm::StringRef Name) const;
  void declareValue(llvm::StringRef Name, const Usage &Use, unsigned Number,
                    llvm::raw_ostream &OS) const;

  llvm::DenseSet<llvm::StringRef> Declared;
  /// By HIP name. An entry whose own name is Declared is preferred.
  llvm::DenseMap<llvm::StringRef, const NameEntry *> ByTarget;
};

/// Whether UnitSyntax::Bindings covers the name.
bool isBoundName(llvm::StringRef Name);

} // namespace wavelift

#endif
