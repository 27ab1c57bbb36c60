// Reads nvcc's command line, and restates it in the terms of Clang and GCC.

#ifndef WAVELIFT_BUILDFILES_NVCCCOMMAND_H
#define WAVELIFT_BUILDFILES_NVCCCOMMAND_H

#include "wavelift/BuildFiles/NvccTable.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace wavelift {

/// The last step that a command asks for.
enum class NvccStage {
  Link,
  Run,
  Compile,
  Assemble, ///< -S, which nvcc lacks; for use as the host compiler.
  Preprocess,
  Dependencies,
  DeviceCode, ///< -ptx, -cubin and -fatbin
  DeviceLink,
  Library,
  Version,
  Help,
  ListTargets,
};

struct NvccInput {
  enum Kind {
    Cuda,
    Cxx,
    C,
    Object,     ///< Any file that goes to the linker.
    LinkerFlag, ///< CUDA's libraries are already replaced.
  } Is = Object;
  std::string Text;

  bool isSource() const { return Is <= C; }
  bool operator==(const NvccInput &) const = default;
};

struct NvccCommand {
  NvccStage Stage = NvccStage::Link;
  /// What a DeviceCode stage's output ends in by default.
  std::string DeviceSuffix;
  /// In their order, which matters to the linker.
  std::vector<NvccInput> Inputs;
  std::string Output;
  std::string OutputFolder;
  std::string HostCompiler;
  /// As in "c++17".
  std::string Standard;
  /// -I, -isystem, -iquote, -include, -D and -U flags, each as one string.
  Words Preprocessor;
  /// What the host compiler gets, as it was written.
  Words HostFlags;
  /// What Clang gets in place of nvcc's own options.
  Words DeviceFlags;
  /// -M and its relatives, without -MF and -MT.
  Words DependencyFlags;
  std::string DependencyFile;
  Words DependencyTargets;
  /// AMD's, from --offload-arch or -arch.
  Words Architectures;
  Words RunArguments;
  /// The libraries that it links and that have no counterpart.
  Words MissingLibraries;
  bool IsRelocatable = false;
  bool DebugsDevice = false;
  bool LinksRuntime = true;
  bool IsVerbose = false;
  bool IsDryRun = false;

  /// Takes the CUDA toolkit's folders off the include path, where NVIDIA's
  /// Thrust would be found in place of ROCm's.
  void dropToolkitFolders();
  /// The flags that decide how a source is read, with absolute paths, for a
  /// command that runs in \p Folder.
  Words parserFlags(llvm::StringRef Folder) const;
};

using FileReader =
    llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef Path)>;

/// The FileReader for files on disk.
llvm::Expected<std::string> readOptionsFile(llvm::StringRef Path);

/// \p Arguments are without the program's name. Options that nvcc does not have
/// count as the host compiler's, so a command line of GCC or Clang is read too.
/// \p Read supplies the text of `--options-file` and `@` files.
llvm::Expected<NvccCommand>
parseNvccCommand(llvm::ArrayRef<std::string> Arguments, FileReader Read);

/// Splits as a POSIX shell would, without expanding anything.
Words splitCommandLine(llvm::StringRef Line);
/// The inverse.
std::string joinCommandLine(llvm::ArrayRef<std::string> Arguments);

} // namespace wavelift

#endif
