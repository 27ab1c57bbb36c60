#include "Block.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

Block::Block(LaunchContext &Context) : Context(Context) {
  const Launch &Request = Context.Request;
  unsigned WaveSize = Context.Machine.Gpu.WaveSize;
  unsigned Threads = Request.Block.count();
  Shared.resize(Request.Function->SharedLayout[DynamicSharedSlot].Offset +
                Request.DynamicSharedBytes);
  writeLaunchData();
  Waves.reserve(divideCeil(Threads, WaveSize));
  for (unsigned First = 0; First < Threads; First += WaveSize)
    Waves.emplace_back(*this, Waves.size(), WaveSize,
                       std::min(WaveSize, Threads - First));
  {
    std::scoped_lock Guard(Context.FootprintsLock);
    Used = &Context.Footprints.emplace_back();
  }

  const Checks &Enabled = Context.Machine.Settings.Enabled;
  Checkers.push_back(makeTrapChecker());
  if (Enabled.Memory)
    Checkers.push_back(makeMemoryChecker(*this));
  if (Enabled.Races && Waves.size() > 1 && !Shared.empty())
    Checkers.push_back(makeRaceChecker(*this));
  if (Enabled.StrictBarriers)
    Checkers.push_back(makeBarrierChecker(*this));
  if (Enabled.Hangs)
    Checkers.push_back(makeHangChecker(*this));
}

/// The layouts are those of HSA's kernel dispatch packet and of the hidden
/// arguments of code object versions 5 and 6.
void Block::writeLaunchData() {
  const Launch &Request = Context.Request;
  LaunchData.resize(ArgumentsAddress - PacketAddress);
  append_range(LaunchData, Request.Arguments);
  auto Put = [&](uint64_t Address, auto Value) {
    std::memcpy(&LaunchData[Address - PacketAddress], &Value, sizeof(Value));
  };
  const uint32_t Blocks[] = {Request.Grid.X, Request.Grid.Y, Request.Grid.Z};
  const uint32_t Sizes[] = {Request.Block.X, Request.Block.Y, Request.Block.Z};
  for (uint64_t Axis = 0; Axis < 3; ++Axis) {
    Put(PacketAddress + 4 + 2 * Axis, uint16_t(Sizes[Axis]));
    Put(PacketAddress + 12 + 4 * Axis, Blocks[Axis] * Sizes[Axis]);
    Put(HiddenArgumentsAddress + 4 * Axis, Blocks[Axis]);
    Put(HiddenArgumentsAddress + 12 + 2 * Axis, uint16_t(Sizes[Axis]));
  }
  Put(PacketAddress + 2, uint16_t(3));
  Put(PacketAddress + 28, uint32_t(Shared.size()));
  Put(HiddenArgumentsAddress + 64, uint16_t(3));
  Put(HiddenArgumentsAddress + 80, MailboxAddress);
  Put(HiddenArgumentsAddress + 88, Context.GridInfo);
  Put(HiddenArgumentsAddress + 96, Context.Heap);
  Put(HiddenArgumentsAddress + 120, Request.DynamicSharedBytes);
}

void Block::start(uint64_t Index) {
  // Dividing would take longer than many a block does.
  if (Index != Number + 1 || ++Position.X == Context.Request.Grid.X)
    Position = Context.Request.Grid.locate(Index);
  Number = Index;
  std::fill(Shared.begin(), Shared.end(), char(JunkByte));
  for (Wave &W : Waves)
    W.start();
  if (Context.Request.Function->UsesHeap)
    forgetRegions();
  Taints.Local.clear();
  Taints.Causes.clear();
  Steps = StalledSteps = NextWave = 0;
  HasTurn = HasUsedTurn = MayBeWaiting = false;
  notify(&Checker::blockStarted);
}

/// Gives each wavefront that can run one time slice. Returns a state if the
/// block has to stop.
std::optional<Block::State> Block::runEachWave() {
  const uint64_t Before = Steps;
  Wave *const End = Waves.data() + Waves.size();
  Wave *Next = Waves.data() + std::exchange(NextWave, 0);
  const bool IsWholeRound = Next == Waves.data();
  std::optional<State> Stop;
  Next = Wave::runUntilOneStops(Next, End);
  if (Next == End && IsWholeRound && !HasUsedTurn)
    Stop = State::Finished;
  for (; Next != End; Next = Wave::runUntilOneStops(Next + 1, End)) {
    if (Next->Status == Wave::State::Yielded)
      notify(&Checker::yielded, *Next);
    if (Next->Status == Wave::State::Faulted)
      Stop = State::Faulted;
    if (Next->Status == Wave::State::NeedsTurn) {
      NextWave = Next->Index;
      Stop = State::NeedsTurn;
    }
    if (Stop)
      break;
  }
  Result.Steps += Steps - Before;
  return Stop;
}

Block::State Block::run() {
  auto AnyWaveIs = [&](Wave::State Status) {
    return any_of(Waves, [&](const Wave &W) { return W.Status == Status; });
  };
  while (!Context.Cancelled.load(std::memory_order_relaxed)) {
    if (std::optional<State> Stop = runEachWave())
      return *Stop;
    if (HasUsedTurn && all_of(Waves, std::mem_fn(&Wave::isPastTurns))) {
      HasTurn = HasUsedTurn = MayBeWaiting = false;
      return State::PastTurns;
    }
    const bool HasYielded = AnyWaveIs(Wave::State::Yielded);
    if (HasYielded && std::exchange(MayBeWaiting, false))
      return State::Stalled;
    if (HasYielded || AnyWaveIs(Wave::State::PastTurns))
      continue;
    // As on the hardware, a barrier counts wavefronts, not threads, and does
    // not wait for those that have finished.
    if (!AnyWaveIs(Wave::State::AtBarrier))
      break;
    notify(&Checker::barrierOpened);
    for (Wave &W : Waves)
      if (W.Status == Wave::State::AtBarrier)
        W.Status = Wave::State::Running;
  }
  return State::Finished;
}

void Block::closeWindows() {
  for (uint32_t Index : OpenWindows)
    Windows[Index] = {};
  OpenWindows.clear();
}

void Block::forgetRegions() {
  Recent = {};
  closeWindows();
}

void Block::passOutputOn() {
  for (const Printed &Each : std::exchange(Output, {}))
    Context.Request.Print(Each);
}

Region Block::sharedRegionAt(uint32_t Address) {
  const std::vector<Slice> &Layout = Context.Request.Function->SharedLayout;
  unsigned Slot = Address >> SharedSlotBits;
  if (Slot >= Layout.size())
    return {};
  return {SharedAperture + sharedSlotAddress(Slot),
          Slot == DynamicSharedSlot ? Context.Request.DynamicSharedBytes
                                    : Layout[Slot].Size,
          Shared.data() + Layout[Slot].Offset};
}

Region Block::regionAt(Wave &W, uint64_t Address) {
  switch (Address & ApertureMask) {
  case SharedAperture:
    return sharedRegionAt(Address);
  case PrivateAperture:
    if (const PrivateStack::Slot *Slot = W.Stack.slotAt(Address))
      return {PrivateAperture + Slot->Address, Slot->Size,
              W.Stack.bytes() + Slot->Address, W.Stack.laneStride()};
    return {};
  case MailboxAddress:
    if (!Hostcalls)
      Hostcalls = std::make_unique<Mailbox>(Context.Machine.Memory);
    return {MailboxAddress, Hostcalls->bytes().size(),
            Hostcalls->bytes().data()};
  case PacketAddress:
    return {PacketAddress, LaunchData.size(), LaunchData.data()};
  default:
    break;
  }
  for (const Region &Each : Recent)
    if (Address - Each.Address < Each.Size)
      return Each;
  std::optional<Allocation> Found = Context.Machine.Memory.find(Address);
  const Launch &Request = Context.Request;
  if (!Found || !Request.reaches(*Found))
    return {};
  bool IsHostVisible = Found->isHostVisible();
  bool IsWatched = Context.Machine.Settings.Enabled.Streams &&
                   Found->Kind != MemoryKind::Internal &&
                   (IsHostVisible || Request.MayOverlap);
  return Recent[OldestRecent++ % Recent.size()] = {
             Found->Address, Found->Size, Found->Bytes,      0,
             IsHostVisible,  IsWatched,   Found->Fresh.get()};
}

} // namespace wavelift::sim
