// Splits a large tree into parts that share no program.

#ifndef WAVELIFT_LIB_PROJECT_LINKS_H
#define WAVELIFT_LIB_PROJECT_LINKS_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// How much text a part has on average, if its programs are small.
inline constexpr size_t PartBytes = 1 << 20;

/// How a file may be tied to others, besides its includes.
struct Links {
  /// The hashes of the names of functions, variables and files. Those that it
  /// offers are the ones that another program could link to, or load.
  std::vector<uint64_t> Defined, Offered, Wanted;
  /// The hash of the signature of each function that it defines.
  std::vector<uint64_t> Signatures;
  /// The hashes of the name and the signature of each that it only declares.
  std::vector<std::pair<uint64_t, uint64_t>> Prototypes;
  bool HasMain = false;
  bool HasKernels = false;
  /// Whether it compiles or loads kernels as it runs.
  bool LoadsKernels = false;
};

/// A call cannot mean a variable of the same name.
uint64_t hashOfName(llvm::StringRef Name, bool IsFunction);

Links findLinks(const ProgramFile &File);

/// The files of each part, in order. The build files are in none. A file then
/// wants only the names that its own program lacks.
std::vector<std::vector<FileId>> findParts(llvm::ArrayRef<ProgramFile> Files,
                                           llvm::MutableArrayRef<Links> Linked);

} // namespace wavelift

#endif
