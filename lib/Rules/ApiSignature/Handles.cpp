// Plans, textures and surfaces have integers for handles in CUDA, and pointers
// in HIP. A cast means the same to both.
//
//   cufftHandle plan = -1;   ->   hipfftHandle plan = (hipfftHandle)(-1);

#include "ApiSignature.h"

using namespace llvm;

namespace wavelift {

void convertHandles(RuleContext &Ctx) {
  for (const Fact &Each : factsOf(Ctx.Code, FactKind::HandleConversion)) {
    if (Each.IsHidden || isDisputed(Ctx.Code, Each)) {
      Ctx.report(Level::Error, Each.Where,
                 "this takes a handle for an integer, but HIP's is a pointer; "
                 "keep it in a variable of the handle's own type");
      continue;
    }
    Fix &Remedy =
        Ctx.change(Each.Where, "convert the handle, which is a pointer in HIP");
    StringRef Name = StringRef(Each.Text).rtrim(" *");
    Remedy.wrap(Each.Where, "(" + Ctx.spell(Remedy, Name, Each.Where) +
                                Each.Text.substr(Name.size()) + ")");
  }
}

} // namespace wavelift
