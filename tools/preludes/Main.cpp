// A step of the build: precompiles the standard headers that most units start
// from, so that a run with an empty cache need not.

#include "wavelift/Frontend/Parse.h"
#include "llvm/Support/raw_ostream.h"

int main(int Count, const char **Arguments) {
  if (Count != 2) {
    llvm::errs() << "usage: wavelift-preludes FOLDER\n";
    return 2;
  }
  if (wavelift::precompileCommonPreludes(Arguments[1]))
    return 0;
  llvm::errs() << "wavelift-preludes: cannot precompile the headers into '"
               << Arguments[1] << "'\n";
  return 1;
}
