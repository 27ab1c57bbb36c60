// The operations that steer a wavefront or ask where it is.

#include "Execute/Block.h"
#include "Lower/Program.h"
#include "Operations.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include <numeric>

using namespace llvm;

namespace wavelift::sim {

void ops::move(Wave &W, const Op &O) {
  W.copyActive(W.out(O.Out[0]), W.in(O.In[0]));
}

void ops::jump(Wave &W, const Op &O) { W.jump(O.Targets[0]); }

void ops::branch(Wave &W, const Op &O) {
  W.branch(W.lanesWhere(O.In[0]), O.Targets[0], O.Targets[1]);
}

void ops::repeat(Wave &W, const Op &O) { W.repeat(O.Targets[0]); }

void ops::call(Wave &W, const Op &O) {
  const uint64_t *Addresses = W.in(O.In[0]);
  uint64_t Address = W.uniform(O.In[0]);
  const FunctionCode *Callee =
      W.Owner.Context.Request.Function->Owner->codeAt(Address);
  if (!Callee)
    return W.fail("bad-call", "call to 0x" + Twine::utohexstr(Address) +
                                  ", which is not a function in the kernel's "
                                  "own code object");
  LaneMask Lanes = 0;
  W.forEachActive([&](unsigned Lane) {
    Lanes |= LaneMask(Addresses[Lane] == Address) << Lane;
  });
  W.call(O, *Callee, Lanes, ArrayRef(O.In).drop_front());
}

void ops::leave(Wave &W, const Op &O) { W.leave(O.In); }

void ops::barrier(Wave &W, const Op &) { W.Status = Wave::State::AtBarrier; }

void ops::gridBarrier(Wave &W, const Op &O) {
  if (!W.takeTurn())
    return;
  LaunchContext &Grid = W.Owner.Context;
  if (!Grid.Request.Cooperative)
    return W.fail("grid-sync", "the grid is synchronised, but the kernel was "
                               "not launched cooperatively");
  if (!W.GridPhase) {
    W.GridPhase = Grid.GridPhase;
    if (Grid.GridArrivals++ == W.uniform(O.In[0])) {
      Grid.GridArrivals = 0;
      ++Grid.GridPhase;
    }
  }
  if (W.GridPhase == Grid.GridPhase)
    return W.retryAfter(Wave::State::Yielded);
  W.GridPhase = 0;
}

void ops::sleep(Wave &W, const Op &) {
  Block &Owner = W.Owner;
  // A block that prints without end must neither fill the memory nor take hours
  // to reach the step limit.
  constexpr size_t MostHeldMessages = 4096;
  constexpr uint64_t StepsPerMessage = 100;
  if (Owner.Output.size() >= MostHeldMessages) {
    if (!W.awaitTurn())
      return;
    Owner.passOutputOn();
  }
  size_t Before = Owner.Output.size();
  Expected<bool> Served =
      Owner.Hostcalls ? Owner.Hostcalls->serve(Owner.Output) : false;
  Owner.Steps += (Owner.Output.size() - Before) * StepsPerMessage;
  if (!Served)
    return W.fail("unsupported", "the simulator does not support " +
                                     llvm::toString(Served.takeError()));
  if (!*Served)
    W.Status = Wave::State::Yielded;
}

void ops::trap(Wave &W, const Op &O) {
  W.Owner.notify(&Checker::trapped, W, ArrayRef(O.In));
}

void ops::unreachable(Wave &W, const Op &) {
  W.fail("unreachable", "the thread reached code that the compiler took to be "
                        "unreachable, so its behaviour is undefined");
}

static std::string nameOf(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
      return "the inline assembly '" + Assembly->getAsmString().str() + "'";
    return "'" + demangle(Call->getCalledOperand()->getName()) + "'";
  }
  std::string Text;
  raw_string_ostream(Text) << I;
  return "'" + StringRef(Text).split(", !").first.trim().str() + "'";
}

void ops::unsupported(Wave &W, const Op &O) {
  W.fail("unsupported", "the simulator does not support " + nameOf(*O.Origin));
}

void ops::threadIndex(Wave &W, const Op &O) {
  W.copyActive(W.out(O.Out[0]), W.Position.Threads[O.Immediate]);
}

void ops::blockIndex(Wave &W, const Op &O) {
  const Dim3 At = W.Owner.Position;
  W.broadcast(O.Out[0], std::array{At.X, At.Y, At.Z}[O.Immediate]);
}

void ops::laneIndex(Wave &W, const Op &O) {
  std::iota(W.out(O.Out[0]), W.out(O.Out[0]) + W.Size, 0);
}

void ops::waveIndex(Wave &W, const Op &O) { W.broadcast(O.Out[0], W.Index); }

void ops::clock(Wave &W, const Op &O) {
  // Time passes only when it is read, which keeps runs repeatable, and it
  // passes quickly, which keeps timed waits short.
  constexpr uint64_t TicksPerRead = 1009;
  W.broadcast(O.Out[0], (W.Clock += TicksPerRead) & O.ResultMask);
}

void ops::staticSharedBytes(Wave &W, const Op &O) {
  W.broadcast(O.Out[0], W.Owner.Context.Request.Function->StaticSharedBytes);
}

void ops::sharedTableRow(Wave &W, const Op &O) {
  W.broadcast(O.Out[0], W.Owner.Context.Request.Function->SharedTableRow);
}

namespace {
struct HardwareField {
  static constexpr unsigned ModeRegister = 1;

  explicit HardwareField(uint64_t Encoded)
      : Register(Encoded & 63), Offset(Encoded >> 6 & 31),
        Mask(maskTrailingOnes<uint32_t>((Encoded >> 11 & 31) + 1) << Offset) {}

  unsigned Register, Offset;
  uint32_t Mask;
};
} // namespace

void ops::readHardwareRegister(Wave &W, const Op &O) {
  // The others say where the wavefront runs: always on the first compute unit.
  HardwareField Field(W.uniform(O.In[0]));
  uint32_t Value = Field.Register == HardwareField::ModeRegister ? W.Mode : 0;
  W.broadcast(O.Out[0], (Value & Field.Mask) >> Field.Offset);
}

void ops::writeHardwareRegister(Wave &W, const Op &O) {
  HardwareField Field(W.uniform(O.In[0]));
  if (Field.Register != HardwareField::ModeRegister)
    return unsupported(W, O);
  W.Mode = (W.Mode & ~Field.Mask) |
           (W.uniform(O.In[1]) << Field.Offset & Field.Mask);
}

} // namespace wavelift::sim
