#include "Execute/Operations/Operations.h"

using namespace llvm;

namespace wavelift::sim {

/// Compiling time grows faster than the length.
static constexpr uint32_t MostOperations = 128;

static bool canCompile(const Op &O) {
  return O.Computes != Formula::None ||
         is_contained(
             {ops::move, ops::threadIndex, ops::blockIndex, ops::laneIndex},
             O.Run);
}

/// All lanes must load before any stores, but compiled code takes them a group
/// at a time. So a store ends its stretch, and shares none with a load.
static uint32_t findEnd(ArrayRef<Op> Ops, uint32_t First) {
  bool Loads = false;
  uint32_t At = First;
  for (; At - First < MostOperations && canCompile(Ops[At]); ++At) {
    Loads |= Ops[At].Computes == Formula::Load;
    if (Ops[At].Computes != Formula::Store)
      continue;
    if (!Loads)
      return At + 1;
    // Its address is cheaper to compute than to pass on.
    while (is_contained({Formula::Offset, Formula::ShiftedOffset},
                        Ops[At - 1].Computes))
      --At;
    break;
  }
  return At;
}

void findStretches(FunctionCode &Code) {
  // Each block ends with a jump, so nothing jumps into a stretch.
  for (uint32_t First = 0, End = 0; First < Code.Ops.size();
       First = std::max(End, First + 1)) {
    End = findEnd(Code.Ops, First);
    if (End == First || (End == First + 1 && !Code.Ops[First].PartBytes))
      continue;
    Stretch &New = Code.Stretches.emplace_back();
    New.First = First;
    New.End = End;
    New.Stores = Code.Ops[End - 1].Computes == Formula::Store;
    New.Branches = Code.Ops[End].Run == ops::branch &&
                   !(Code.Ops[End].In[0] & ConstantFlag);
    Code.Ops[First].Starts = &New;
  }
}

} // namespace wavelift::sim
