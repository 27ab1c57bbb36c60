// Runs the blocks of a launch in parallel, with the results of a fixed order.
//
// Blocks can affect one another only through atomics, volatile accesses and
// fences on global memory. A block runs freely, on any thread, up to the first
// of these. From there on it needs the turn, which passes from block to block
// in index order. Output and reports are collected in the same order.
//
// A block that seems to spin while it has the turn may be waiting for a later
// one. It joins the stalled blocks, which take turns once no more can start.

#include "Grid.h"
#include "llvm/Support/ThreadPool.h"
#include <cfenv>
#include <condition_variable>
#include <deque>
#include <map>

using namespace llvm;

namespace wavelift::sim {

namespace {
class Scheduler {
public:
  Scheduler(LaunchContext &Context, unsigned Threads)
      : Context(Context), Count(Context.Request.Grid.count()),
        MaxParked(8 * Threads),
        MaxStalled(Simulator::ResidentThreads /
                   std::max<uint64_t>(Context.Request.Block.count(), 64)) {}

  void work();
  Outcome Total;

private:
  using Guard = std::unique_lock<std::mutex>;
  struct Started {
    /// Null if it finished with nothing to say.
    std::unique_ptr<Block> Parked;
    Block::State Status;
  };

  bool canAdmit() const {
    return Stalled.size() < MaxStalled && Ready.contains(Turn);
  }
  bool mustResume() const {
    return !Stalled.empty() && (Stalled.size() >= MaxStalled || Turn == Count);
  }
  void startNext(Guard &Held);
  void admitNext(Guard &Held);
  void resumeStalled(Guard &Held);
  Block::State runWithTurn(Block &Holder, Guard &Held);
  void settle(std::unique_ptr<Block> Holder, Block::State Status);

  LaunchContext &Context;
  const uint64_t Count;
  const size_t MaxParked;
  const size_t MaxStalled;

  std::mutex Lock;
  std::condition_variable Changed;
  uint64_t Unstarted = 0;
  uint64_t Turn = 0;
  bool TurnInUse = false;
  size_t ParkedCount = 0;
  /// Stalled blocks share a step count, or a hang of many would take long to
  /// find.
  uint64_t StalledSteps = 0;
  std::map<uint64_t, Started> Ready;
  std::deque<std::unique_ptr<Block>> Stalled;
  std::vector<std::unique_ptr<Block>> Spare;
};
} // namespace

void Scheduler::startNext(Guard &Held) {
  uint64_t Index = Unstarted++;
  std::unique_ptr<Block> Runner;
  if (!Spare.empty()) {
    Runner = std::move(Spare.back());
    Spare.pop_back();
  }
  Held.unlock();
  if (!Runner)
    Runner = std::make_unique<Block>(Context);
  Runner->start(Index);
  Block::State Status = Runner->run();
  Held.lock();

  Outcome &Result = Runner->Result;
  Total.Steps += std::exchange(Result.Steps, 0);
  if (Status == Block::State::Finished && Runner->Output.empty() &&
      Result.Reports.empty())
    Spare.push_back(std::move(Runner));
  else
    ++ParkedCount;
  Ready[Index] = {std::move(Runner), Status}; // NOLINT(bugprone-use-after-move)
}

Block::State Scheduler::runWithTurn(Block &Holder, Guard &Held) {
  TurnInUse = Holder.HasTurn = true;
  Held.unlock();
  Block::State Status = Holder.run();
  Held.lock();
  TurnInUse = false;
  return Status;
}

void Scheduler::settle(std::unique_ptr<Block> Holder, Block::State Status) {
  Outcome Result = std::exchange(Holder->Result, {});
  Total.Steps += Result.Steps;
  Holder->passOutputOn();
  move(Result.Reports, std::back_inserter(Total.Reports));
  if (Status == Block::State::Faulted)
    Context.Cancelled = true;
  else if (Status == Block::State::Stalled)
    Stalled.push_back(std::move(Holder));
  else
    Spare.push_back(std::move(Holder));
}

void Scheduler::admitNext(Guard &Held) {
  auto [Parked, Status] = std::move(Ready.extract(Turn).mapped());
  if (Parked) {
    --ParkedCount;
    if (Status == Block::State::NeedsTurn)
      Status = runWithTurn(*Parked, Held);
    settle(std::move(Parked), Status);
  }
  ++Turn;
}

void Scheduler::resumeStalled(Guard &Held) {
  std::unique_ptr<Block> Holder = std::move(Stalled.front());
  Stalled.pop_front();
  Holder->StalledSteps = StalledSteps;
  Block::State Status = runWithTurn(*Holder, Held);
  // Blocks that get work done are given much longer than those that only wait.
  unsigned Discount = std::exchange(Holder->Productive, false) ? 32 : 1;
  StalledSteps = Status == Block::State::Stalled
                     ? StalledSteps + Holder->Result.Steps / Discount
                     : 0;
  settle(std::move(Holder), Status);
}

void Scheduler::work() {
  // The program may have changed the host's rounding or denormal mode.
  std::fenv_t Saved;
  std::fegetenv(&Saved);
  std::fesetenv(FE_DFL_ENV);
  Guard Held(Lock);
  while (!Context.Cancelled) {
    if (!TurnInUse && canAdmit()) {
      admitNext(Held);
    } else if (!TurnInUse && mustResume()) {
      resumeStalled(Held);
    } else if (Unstarted < Count && ParkedCount < MaxParked) {
      startNext(Held);
    } else if (Unstarted == Count) {
      // Whichever thread still runs a block will see to the rest.
      break;
    } else {
      Changed.wait(Held);
      continue;
    }
    if (ParkedCount <= MaxParked / 2)
      Changed.notify_all();
  }
  Changed.notify_all();
  std::fesetenv(&Saved);
}

Outcome runGrid(LaunchContext &Context, ThreadPoolInterface *Helpers) {
  uint64_t Threads =
      std::min<uint64_t>(Helpers ? Helpers->getMaxConcurrency() + 1 : 1,
                         Context.Request.Grid.count());
  Scheduler Blocks(Context, Threads);
  for (uint64_t Each = 1; Each < Threads; ++Each)
    Helpers->async([&] { Blocks.work(); });
  Blocks.work();
  if (Threads > 1)
    Helpers->wait();
  return std::move(Blocks.Total);
}

} // namespace wavelift::sim
