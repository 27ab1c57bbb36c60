// Finds the values that are the same in all active lanes, which compiled code
// works out once. Every value is taken to be so until it is shown to vary.

#include "Execute/Operations/Operations.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace wavelift::sim {

/// Whether equal operands give equal results in all lanes.
static bool keepsUniform(const Op &O) {
  if (O.Computes == Formula::Load)
    return !O.Traits.IsFlat && O.Aperture != PrivateAperture;
  return O.Computes != Formula::None || O.Run == ops::blockIndex;
}

void markUniformOperands(FunctionCode &Code, unsigned Count,
                         ArrayRef<Reg> Steady) {
  BitVector Varies(Count), IsSteady(Count);
  for (Reg Each : Code.Parameters)
    Varies.set(Each);
  for (Reg Each : Steady)
    IsSteady.set(Each);
  auto IsUniform = [&](Reg Each) {
    return Each & ConstantFlag || !Varies[Each];
  };
  for (size_t Before = SIZE_MAX; Before != Varies.count();) {
    Before = Varies.count();
    for (const Op &O : Code.Ops)
      for (Reg Result : O.Out)
        if (!(O.Run == ops::move ? IsSteady[Result] : keepsUniform(O)) ||
            !all_of(O.In, IsUniform))
          Varies.set(Result);
  }
  for (Op &O : Code.Ops)
    for (auto [Index, Operand] : enumerate(ArrayRef(O.In).take_front(32)))
      O.UniformOperands |= uint32_t(IsUniform(Operand)) << Index;
}

} // namespace wavelift::sim
