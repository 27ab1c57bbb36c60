// The command lines that do with HIP what one of nvcc's does with CUDA.

#ifndef WAVELIFT_BUILDFILES_HIPCOMMANDS_H
#define WAVELIFT_BUILDFILES_HIPCOMMANDS_H

#include "wavelift/BuildFiles/NvccCommand.h"

namespace wavelift {

struct HipToolchain {
  std::string Clang;
  std::string Rocm;
  Words Architectures;
  /// Added wherever device code is compiled, and wherever it is linked.
  Words CompileFlags;
  Words DeviceLinkFlags;
  /// Added wherever a file has no device code.
  Words HostCompileFlags;
  /// The folders that hold the HIP runtime and ROCm's libraries.
  Words LibraryFolders;
  /// Clang's library of built-in functions, if it is installed.
  std::string Builtins;
};

/// The file that a compile writes for a source; empty for standard output.
std::string outputOf(const NvccCommand &Command, const NvccInput &Source);

/// The host compiler for a language: that of -ccbin, else GCC as with nvcc.
std::string hostCompiler(const NvccCommand &Command, NvccInput::Kind Language);

/// \p PortFlags are those with which a compiler reads the ported source. The
/// line lacks its output and its dependency flags.
Words compileLine(const NvccCommand &Command, const NvccInput &Source,
                  const HipToolchain &Tools, const Words &PortFlags);

/// Makes an archive whose last object holds the files' linked device code.
Words deviceLinkLine(const Words &Files, const HipToolchain &Tools,
                     llvm::StringRef Archive);

/// What the objects of a link turn out to need.
struct LinkNeeds {
  bool DeviceLink = false;
  bool ClangOpenMp = false;
};

/// The command's inputs must all be objects by now.
Words linkLine(const NvccCommand &Command, const HipToolchain &Tools,
               LinkNeeds Needs, llvm::StringRef Output);

} // namespace wavelift

#endif
