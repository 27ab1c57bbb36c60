#include "WarpCalls.h"
#include "Host/HostFlow.h"
#include "wavelift/Analysis/WarpDomains.h"

using namespace llvm;

namespace wavelift {

bool isWarpCall(const Node &N) {
  return N.Kind == NodeKind::Call && !N.Callee && N.Name.starts_with("__") &&
         is_contained(warpIntrinsics(), N.Name);
}

const Node *maskOf(const Node &Call) {
  bool TakesMask = intrinsicNamed(Call.Name).Spelled == Intrinsic::Form::Masked;
  return TakesMask && !Call.arguments().empty() ? Call.arguments().front()
                                                : nullptr;
}

bool isFullMask(const Node &Mask) {
  const Node &Written = withoutCasts(Mask);
  return Written.IsConstant &&
         (Written.Value == -1 || Written.Value == 0xffffffff);
}

bool isWideMask(const Node &Mask) {
  if (Mask.Kind == NodeKind::Cast && Mask.IsImplicit)
    return isWideMask(*Mask[0]);
  // To nvcc, the support header's mask has 32 bits.
  if (const Variable *V = Mask.Var; V && V->Class == Storage::Global)
    if (V->Where ? V->Init && V->Init->Var && isWideMask(*V->Init)
                 : V->Name == "full_mask")
      return true;
  return Mask.Of->Size == 8;
}

} // namespace wavelift
