// What the words of a Makefile stand for, going by their looks.

#ifndef WAVELIFT_LIB_BUILDFILES_MAKEWORDS_H
#define WAVELIFT_LIB_BUILDFILES_MAKEWORDS_H

#include "wavelift/BuildFiles/Make.h"

namespace wavelift {

/// The name in $(NAME) or ${NAME}; empty for any other word.
llvm::StringRef referencedBy(llvm::StringRef Text);
/// A program's name, without its folder.
llvm::StringRef programOf(llvm::StringRef Text);

/// Whether the word is nvcc, or a function whose result is.
bool isNvcc(llvm::StringRef Text);
/// Whether the name is nvcc's by convention, and so may be set from outside.
bool isNvccVariable(llvm::StringRef Name);
bool isHostCompiler(llvm::StringRef Text);
/// Whether the word holds one of CUDA's libraries.
bool linksCuda(llvm::StringRef Text);
/// The same, or the folder of its headers, unless the word is migrated.
bool isToolkitFlag(llvm::StringRef Text);

bool isAssignment(const MakeLine &Line);
/// The words that a shell takes for programs, without make's prefixes.
std::vector<Word> programsOf(const MakeLine &Line);
/// The words of a line that run nvcc or name it.
std::vector<Word> nvccWords(const MakeLine &Line);

} // namespace wavelift

#endif
