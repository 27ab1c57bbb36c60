// Reports code that relies on the alignment of a vector type where HIP's
// differs.

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

void reportAlignments(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (const Fact &Each : factsOf(Code, FactKind::MovedLayout))
    Context.report(Level::Error, Each.Where,
                   "HIP aligns '" + Each.Text +
                       "' to 32 bytes and CUDA to 16, which can change this "
                       "struct's size and offsets; if a file or other code "
                       "relies on them, store two vectors of two elements");
  for (const Fact &Each : factsOf(Code, FactKind::MisalignedCast))
    Context.report(Level::Error, Each.Where,
                   "HIP aligns '" + Each.Text +
                       "' to 32 bytes and CUDA to 16, so an access through "
                       "this cast is undefined; align the address to 32 bytes, "
                       "or use two vectors of two elements");
}

} // namespace wavelift
