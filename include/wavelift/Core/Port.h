// The outcome of porting a project: what to write, and what to tell the user.

#ifndef WAVELIFT_CORE_PORT_H
#define WAVELIFT_CORE_PORT_H

#include "wavelift/Core/Finding.h"
#include "llvm/ADT/STLExtras.h"
#include <memory>

namespace wavelift {

/// Something in the input that an output folder mirrors.
struct TreeEntry {
  enum Kind { File, Folder, Link } Is = File;
  std::string Path; ///< Relative to the project's root.
  /// Set if the file was read as code or as a build file.
  FileId Source = NoFile;
  /// Whether its suffix .cu becomes .hip, and for a link whether its target's
  /// does.
  bool IsRenamed = false;
  bool LeadsToRenamed = false;
};

inline std::string withHipSuffix(llvm::StringRef CudaPath) {
  return (CudaPath.drop_back(2) + "hip").str();
}

/// The warp width that a kernel runs at.
struct KernelWidth {
  enum Kind {
    Any,    ///< Nothing in it depends on the width.
    Pinned, ///< Logical 32-lane warps.
    Native, ///< The hardware's width.
  } Is = Any;
  std::string Name;
  Range Where;
  std::string Reason;
  Range Cause; ///< What decided it, if one place did.
  /// Whether the port edits its body, or that of a function which it calls.
  bool IsChanged = false;
};

struct Changes {
  /// Sorted, and without overlaps. The includes that fixes need are among them.
  std::vector<Edit> Edits;
  /// Sorted by path.
  std::vector<GeneratedFile> Files;
};

/// What applying one finding's fix, and no other, comes to.
struct LoneFix {
  std::vector<Edit> Edits;
  /// Indices into Port::LoneFiles, since most fixes need the same few.
  std::vector<uint32_t> Files;
};

struct Port {
  std::shared_ptr<const SourceSet> Sources;
  /// The folder that the output mirrors. Absolute.
  std::string Root;
  /// The paths that were given, from the root, which is itself "".
  std::vector<std::string> Scope;
  /// The excluded files and folders that could not be read, from the root.
  std::vector<std::string> Unreadable;
  /// Sorted by path.
  std::vector<TreeEntry> Tree;
  /// Sorted by path and position.
  std::vector<Finding> Findings;
  /// Those of all safe fixes.
  Changes Applied;
  std::vector<KernelWidth> Kernels;
  /// The API tables whose names or headers the code uses, such as "cublas".
  std::vector<std::string> Libraries;
  /// If asked for, one for each finding. A mechanical change's is empty.
  std::vector<LoneFix> Alone;
  std::vector<GeneratedFile> LoneFiles;
};

inline bool hasErrors(const Port &Result) {
  return llvm::any_of(Result.Findings, [](const Finding &Each) {
    return Each.Severity == Level::Error;
  });
}

} // namespace wavelift

#endif
