// Where registered host memory goes.

#ifndef WAVELIFT_ANALYSIS_HOSTPOINTERS_H
#define WAVELIFT_ANALYSIS_HOSTPOINTERS_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

/// A call of cudaHostRegister or its kin, and the fate of its pointer.
struct Registration {
  const Node *Call = nullptr;
  /// The arguments of launches that may point into the memory.
  std::vector<const Node *> Arguments;
  /// Those of them that the kernel only stores, and those that it also uses.
  std::vector<const Node *> OnlyStored, AlsoStored;
  /// Whether the code asks for the memory's device pointer.
  bool IsTranslated = false;
  /// Where the pointer may reach the device in a way that cannot be mended.
  /// Each message continues "the pointer ...".
  std::vector<Note> Escapes;
};

std::vector<Registration> findRegistrations(const Program &Code);

/// The files that allocate or register host memory which a kernel may get.
std::vector<FileId> filesThatShareHostMemory(const Program &Code);

llvm::ArrayRef<llvm::StringRef> registrationFunctions();

} // namespace wavelift

#endif
