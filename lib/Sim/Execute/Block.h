// A block: its wavefronts, its shared memory, and its view of the launch.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_BLOCK_H
#define WAVELIFT_LIB_SIM_EXECUTE_BLOCK_H

#include "Checkers/Checker.h"
#include "HeldUpdates.h"
#include "Hostcall.h"
#include "Wave.h"
#include "Window.h"
#include "wavelift/Sim/Simulator.h"
#include <array>
#include <atomic>
#include <deque>

namespace wavelift::sim {

/// What all blocks of a launch have in common.
struct LaunchContext {
  Simulator &Machine;
  const Launch &Request;
  /// Device addresses for the device library, or zero.
  uint64_t Heap = 0;
  uint64_t GridInfo = 0;
  /// For each dimension, the index of each thread of a block.
  std::array<std::vector<uint64_t>, 3> ThreadIndices;
  /// The hardware's barrier for the grid. Only the turn's holder uses it.
  uint64_t GridPhase = 1;
  uint64_t GridArrivals = 0;
  std::atomic<bool> Cancelled = false;
  /// One for each Block.
  std::deque<Footprint> Footprints;
  std::mutex FootprintsLock;
};

/// A range of flat addresses that a kernel may use.
struct Region {
  uint64_t Address = 0;
  uint64_t Size = 0;
  char *Bytes = nullptr;
  /// The distance between the lanes' copies, for private memory.
  uint32_t LaneStride = 0;
  bool IsHostVisible = false;
  /// Whether its use belongs in the launch's footprint.
  bool IsWatched = false;
  Freshness *Fresh = nullptr;

  bool holds(uint64_t At, uint64_t Length) const {
    return Length <= Size && At - Address <= Size - Length;
  }
};

/// Where kernels see the dispatch packet, the hidden arguments and their own.
constexpr uint64_t PacketAddress = uint64_t(3) << 60;
constexpr uint64_t HiddenArgumentsAddress = PacketAddress + 256;
constexpr uint64_t ArgumentsAddress = HiddenArgumentsAddress + 256;

/// Runs the blocks of a launch that it is given, one after the other.
class Block {
public:
  enum class State {
    Finished,
    Faulted,
    NeedsTurn,
    /// It has had the turn, and can go on without.
    PastTurns,
    /// Possibly waiting for another block.
    Stalled
  };

  explicit Block(LaunchContext &Context);
  void start(uint64_t Index);
  State run();
  void passOutputOn();

  /// The variable or allocation that a flat address lies in or is meant for.
  Region regionAt(Wave &W, uint64_t Address);
  void forgetRegions();
  void closeWindows();

  template <class... Params, class... Args>
  void notify(void (Checker::*Event)(Params...), Args &&...Arguments) {
    for (const std::unique_ptr<Checker> &Each : Checkers)
      (*Each.*Event)(Arguments...);
  }

  LaunchContext &Context;
  Dim3 Position = {0, 0, 0};
  uint64_t Number = 0;
  std::vector<Wave> Waves;
  std::vector<char> Shared;
  Footprint *Used = nullptr;
  BlockTaints Taints;
  HeldUpdates Held;
  std::vector<Window> Windows;
  std::vector<uint32_t> OpenWindows;
  /// For any of its wavefronts to run compiled code with.
  std::unique_ptr<Stretch::Outcome> Compiled =
      std::make_unique_for_overwrite<Stretch::Outcome>();
  /// The bytes at PacketAddress.
  std::vector<char> LaunchData;
  /// Made on first use.
  std::unique_ptr<Mailbox> Hostcalls;
  /// What has happened since the scheduler last collected it.
  Outcome Result;
  /// What it has printed and not yet passed on, which takes the turn.
  std::vector<Printed> Output;
  uint64_t Steps = 0;
  /// What the stalled blocks have spent together since the last one finished.
  uint64_t StalledSteps = 0;
  /// Whether it has changed global memory since the scheduler last asked.
  bool Productive = false;
  bool HasTurn = false, HasUsedTurn = false;
  /// Whether it has used its turn since it last stalled.
  bool MayBeWaiting = false;

private:
  Region sharedRegionAt(uint32_t Address);
  std::optional<State> runEachWave();
  void writeLaunchData();

  std::vector<std::unique_ptr<Checker>> Checkers;
  std::array<Region, 8> Recent;
  unsigned OldestRecent = 0;
  unsigned NextWave = 0;
};

} // namespace wavelift::sim

#endif
