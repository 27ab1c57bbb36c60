// CUDA's names and headers, and what stands for each under HIP. The tables are
// the data files in lib/ApiMap/data.

#ifndef WAVELIFT_APIMAP_APIMAP_H
#define WAVELIFT_APIMAP_APIMAP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace wavelift {

enum class NameKind {
  Function,
  Record,     ///< A struct or union, by its tag or by a typedef.
  Enum,       ///< An enumeration, by its tag or by a typedef.
  Handle,     ///< A typedef of a pointer.
  Scalar,     ///< A typedef of an arithmetic type.
  Enumerator, ///< Also a macro that stands for an integer constant.
  Macro,
  Namespace,
  Member, ///< A field of a toolkit struct that HIP spells differently.
};

struct NameEntry {
  /// May be qualified, as "thrust::cuda" is: it then matches that sequence.
  llvm::StringRef Name;
  NameKind Kind;
  /// Empty if there is no counterpart. Equal to Name where only Support is
  /// needed, or nothing at all.
  llvm::StringRef Target;
  /// The header that the target needs beyond those that the CUDA code's own
  /// includes turn into, such as "wavelift/runtime.h". Usually empty.
  llvm::StringRef Support;
  /// A caveat, or without a target the advice that names the AMD route.
  llvm::StringRef Note;
  /// The table that it is from, such as "runtime" or "cublas".
  llvm::StringRef Library;
};

struct HeaderEntry {
  /// As written between the quotes. A final '/' matches a whole folder.
  llvm::StringRef Name;
  /// What to include in its place. For a folder, a target that ends in '/'
  /// takes the rest of the path. Empty if there is no counterpart.
  llvm::SmallVector<llvm::StringRef, 1> Targets;
  llvm::StringRef Note;
  llvm::StringRef Library;
};

/// A way to call a function that its target lacks: an overload, or a call that
/// leaves out default arguments.
struct FormEntry {
  unsigned Arguments;
  /// The header that adds it to the target.
  llvm::StringRef Support;
};

/// A pointer parameter that lacks one of CUDA's `const`s in HIP.
struct ConstEntry {
  unsigned Position;
  /// HIP's type in CUDA's words, such as "cuComplex *const *".
  llvm::StringRef Type;
};

/// What a type or an enumerator is on each side, where HIP makes one of
/// several. Two names collide if they are the same in HIP only.
struct MergeEntry {
  llvm::StringRef InCuda;
  llvm::StringRef InHip;
};

const NameEntry *findName(llvm::StringRef Name);
/// The entry for exactly this header, else that of its nearest folder.
const HeaderEntry *findHeader(llvm::StringRef Name);
llvm::ArrayRef<FormEntry> findForms(llvm::StringRef Function);
const MergeEntry *findMerge(llvm::StringRef Name);
llvm::ArrayRef<ConstEntry> findLackingConsts(llvm::StringRef Function);

/// One way in which an enumeration's values, or the order of a struct's fields,
/// differ in HIP, as a clause. Empty if they do not.
llvm::StringRef findLayoutChange(llvm::StringRef Type);

llvm::ArrayRef<NameEntry> allNames();
llvm::ArrayRef<HeaderEntry> allHeaders();

/// Whether the header belongs to HIP or to a ROCm library and not to CUDA too.
bool isHipHeader(llvm::StringRef Name);

/// The releases that the tables were derived from, such as "13.0" and "7.2.4".
llvm::StringRef cudaRelease();
llvm::StringRef rocmRelease();

} // namespace wavelift

#endif
