// Turns what compilers, linkers, CMake and the simulator print into findings.

#ifndef WAVELIFT_LIB_TESTING_MESSAGES_H
#define WAVELIFT_LIB_TESTING_MESSAGES_H

#include "Origins.h"

namespace wavelift {

/// The errors of Clang, GCC and the simulator, which get \p Rule unless they
/// are the simulator's and name their kind. One in a library's header stands at
/// the project's line that led there.
std::vector<Finding> readErrors(llvm::StringRef Text, llvm::StringRef Folder,
                                llvm::StringRef Rule, const Origins &Places);
std::vector<Finding> readLinkErrors(llvm::StringRef Text,
                                    llvm::StringRef Folder,
                                    const Origins &Places);
/// \p Folder has the topmost CMakeLists.txt, or is where Make ran.
std::vector<Finding> readBuildErrors(llvm::StringRef Text,
                                     llvm::StringRef Folder,
                                     const Origins &Places);

/// A finding with no place, whose notes are the end of a log.
Finding failureWithLog(llvm::StringRef Rule, const llvm::Twine &Message,
                       llvm::StringRef Log);

} // namespace wavelift

#endif
