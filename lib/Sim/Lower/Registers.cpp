// Linear-scan register allocation. It keeps a wavefront's registers in the
// processor's cache, where a row for each value would not fit.

#include "Code.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
struct Interval {
  uint32_t First = UINT32_MAX;
  uint32_t Last = 0;

  void cover(uint32_t At) {
    First = std::min(First, At);
    Last = std::max(Last, At);
  }
};
} // namespace

/// A value that enters or leaves a loop must survive all its iterations, for
/// the sake of the lanes that are not taking part.
static void coverCrossedLoops(Interval &Life, ArrayRef<LoopSpan> Loops) {
  for (LoopSpan Loop : Loops) {
    bool Overlaps = Life.First <= Loop.Last && Loop.First <= Life.Last;
    bool Inside = Loop.First <= Life.First && Life.Last <= Loop.Last;
    if (Overlaps && !Inside) {
      Life.cover(Loop.First);
      Life.cover(Loop.Last);
    }
  }
}

static std::vector<Interval> findIntervals(const FunctionCode &Code,
                                           unsigned Count,
                                           ArrayRef<LoopSpan> Loops) {
  std::vector<Interval> Lives(Count);
  for (Reg Each : Code.Parameters)
    Lives[Each].cover(0);
  for (auto [At, O] : enumerate(Code.Ops))
    for (Reg Each : concat<const Reg>(O.In, O.Out))
      if (!(Each & ConstantFlag))
        Lives[Each].cover(At);
  for (Interval &Life : Lives)
    coverCrossedLoops(Life, Loops);
  return Lives;
}

void allocateRegisters(FunctionCode &Code, unsigned Count,
                       ArrayRef<LoopSpan> Loops, unsigned WaveSize) {
  std::vector<Regs> Born(Code.Ops.size()), Dying(Code.Ops.size());
  const std::vector<Interval> Lives = findIntervals(Code, Count, Loops);
  for (auto [At, O] : enumerate(Code.Ops))
    for (Reg Each : O.Out) {
      O.LastUse = std::max(O.LastUse, Lives[Each].Last);
      O.IsFirstWrite &= Lives[Each].First == At;
    }
  for (auto [Number, Life] : enumerate(Lives)) {
    if (Life.First > Life.Last)
      continue;
    Born[Life.First].push_back(Number);
    Dying[Life.Last].push_back(Number);
  }

  // Rows are freed after the results are placed, so that no operation writes
  // to one of its operands.
  std::vector<Reg> Offsets(Count);
  Regs Free;
  for (size_t At = 0; At < Code.Ops.size(); ++At) {
    for (Reg Number : Born[At])
      Offsets[Number] =
          Free.empty()
              ? std::exchange(Code.RegisterWords, Code.RegisterWords + WaveSize)
              : Free.pop_back_val();
    for (Reg Number : Dying[At])
      Free.push_back(Offsets[Number]);
  }

  auto Place = [&](Reg &Each) {
    if (!(Each & ConstantFlag))
      Each = Offsets[Each];
  };
  for_each(Code.Parameters, Place);
  for (Op &O : Code.Ops) {
    for_each(O.In, Place);
    for_each(O.Out, Place);
  }
}

} // namespace wavelift::sim
