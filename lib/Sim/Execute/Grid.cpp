// Runs the blocks of a launch in parallel, with the results of a fixed order.
//
// Blocks can affect one another only through atomics, volatile accesses and
// fences on global memory. From the first of these to the last, a block needs
// the turn, which passes from block to block in index order. Before and after,
// it runs freely on any thread, and so it does past an update that it can hold
// back. Output and reports are collected in the order of the turns.
//
// A block that seems to spin while it has the turn may be waiting for a later
// one. It joins the stalled blocks, which take turns once no more can start.

#include "Grid.h"
#include "Operations/Operations.h"
#include "llvm/Support/ThreadPool.h"
#include <cfenv>
#include <condition_variable>
#include <deque>
#include <map>

using namespace llvm;

namespace wavelift::sim {

static bool mayNeedTurn(const Op &O) {
  return ((O.Traits.Atomic || O.Traits.Volatile) && !O.Aperture) ||
         (O.Run == ops::fence && O.Immediate) ||
         is_contained(
             {ops::gridBarrier, ops::sleep, ops::allocateHeap, ops::freeHeap},
             O.Run);
}

uint32_t findEndOfTurns(ArrayRef<const FunctionCode *> Reached) {
  const bool CallsMay =
      any_of(Reached.drop_front(), [](const FunctionCode *Callee) {
        return any_of(Callee->Ops, mayNeedTurn);
      });
  uint32_t End = 0;
  for (auto [At, O] : enumerate(Reached.front()->Ops))
    if (mayNeedTurn(O) || (CallsMay && O.Run == ops::call) ||
        (O.Run == ops::repeat && O.Targets[0] < End))
      End = At + 1;
  return End;
}

namespace {
class Scheduler {
public:
  Scheduler(LaunchContext &Context, unsigned Threads)
      : Context(Context), Count(Context.Request.Grid.count()),
        MaxParked(8 * Threads),
        MaxStalled(Simulator::ResidentThreads /
                   std::max<uint64_t>(Context.Request.Block.count(), 64)),
        BatchSize(std::clamp<uint64_t>(Count / 64 / Threads, 1, 64)),
        Unstarted{{0, Count}} {}

  void work();
  Outcome takeOutcome();

private:
  using Guard = std::unique_lock<std::mutex>;
  /// Blocks in a row, of which all but the last have finished.
  struct Batch {
    /// Null if they finished with nothing to say or to do.
    std::unique_ptr<Block> Parked;
    Block::State Status;
    uint64_t End;
  };

  bool canStart() const {
    return !Unstarted.empty() &&
           (ParkedCount < MaxParked || Unstarted.contains(Turn));
  }
  bool canAdmit() const {
    return Stalled.size() < MaxStalled && Ready.contains(Turn);
  }
  bool mustResume() const {
    return !Stalled.empty() && (Stalled.size() >= MaxStalled || Turn == Count);
  }
  void startNext(Guard &Held);
  void admitNext(Guard &Held);
  void resumeStalled(Guard &Held);
  Block::State runWithTurn(Block &Holder, Block::State Status, Guard &Held);
  void settle(std::unique_ptr<Block> Holder, Block::State Status, Guard &Held);

  LaunchContext &Context;
  const uint64_t Count;
  const size_t MaxParked;
  const size_t MaxStalled;

  std::mutex Lock;
  std::condition_variable Changed;
  /// A thread takes many short blocks at once, until one needs the turn.
  uint64_t BatchSize;
  /// The first and the end of each run of blocks that no thread has taken.
  std::map<uint64_t, uint64_t> Unstarted;
  uint64_t Turn = 0;
  bool TurnInUse = false, HasFaulted = false;
  size_t ParkedCount = 0;
  /// The blocks that are past their turns and have not finished.
  size_t RunningOn = 0;
  /// Stalled blocks share a step count, or a hang of many would take long to
  /// find.
  uint64_t StalledSteps = 0;
  std::map<uint64_t, Batch> Ready;
  std::deque<std::unique_ptr<Block>> Stalled;
  std::vector<std::unique_ptr<Block>> Spare;
  uint64_t Steps = 0, Settled = 0;
  /// By the number of turns that came before.
  std::map<uint64_t, std::vector<Report>> Reports;
};
} // namespace

void Scheduler::startNext(Guard &Held) {
  const auto [First, RunEnd] = *Unstarted.begin();
  const uint64_t End = std::min(First + BatchSize, RunEnd);
  Unstarted.erase(First);
  if (End < RunEnd)
    Unstarted[End] = RunEnd;
  std::unique_ptr<Block> Runner;
  if (!Spare.empty()) {
    Runner = std::move(Spare.back());
    Spare.pop_back();
  }
  Held.unlock();
  if (!Runner)
    Runner = std::make_unique<Block>(Context);
  Block::State Status = Block::State::Finished;
  uint64_t Next = First;
  while (Next < End && Status == Block::State::Finished && !Context.Cancelled) {
    Runner->start(Next++);
    Status = Runner->run();
  }
  Held.lock();

  if (Status != Block::State::Finished)
    BatchSize = 1;
  if (Next < End)
    Unstarted[Next] = End;
  Outcome &Result = Runner->Result;
  Steps += std::exchange(Result.Steps, 0);
  if (Status == Block::State::Finished && Runner->Output.empty() &&
      Result.Reports.empty() && Runner->Held.empty())
    Spare.push_back(std::move(Runner));
  else
    ++ParkedCount;
  // NOLINTNEXTLINE(bugprone-use-after-move)
  Ready[First] = {std::move(Runner), Status, Next};
}

Block::State Scheduler::runWithTurn(Block &Holder, Block::State Status,
                                    Guard &Held) {
  TurnInUse = Holder.HasTurn = true;
  Held.unlock();
  Holder.Held.apply();
  Holder.closeWindows();
  if (Status == Block::State::NeedsTurn || Status == Block::State::Stalled)
    Status = Holder.run();
  Held.lock();
  TurnInUse = false;
  return Status;
}

void Scheduler::settle(std::unique_ptr<Block> Holder, Block::State Status,
                       Guard &Held) {
  const uint64_t Place = Settled++;
  Holder->passOutputOn();
  if (Status == Block::State::PastTurns) {
    if (canAdmit() || mustResume())
      Changed.notify_one();
    ++RunningOn;
    Held.unlock();
    Status = Holder->run();
    Held.lock();
    --RunningOn;
  }
  Outcome Result = std::exchange(Holder->Result, {});
  Steps += Result.Steps;
  if (!Result.Reports.empty())
    Reports[Place] = std::move(Result.Reports);
  HasFaulted |= Status == Block::State::Faulted;
  // A block that is past its turn may yet come to an earlier fault.
  if (HasFaulted && !RunningOn)
    Context.Cancelled = true;
  if (Status == Block::State::Stalled)
    Stalled.push_back(std::move(Holder));
  else if (Status == Block::State::Finished)
    Spare.push_back(std::move(Holder));
}

void Scheduler::admitNext(Guard &Held) {
  auto [Parked, Status, End] = std::move(Ready.extract(Turn).mapped());
  if (Parked) {
    --ParkedCount;
    Status = runWithTurn(*Parked, Status, Held);
  }
  Turn = End;
  if (Parked)
    settle(std::move(Parked), Status, Held);
}

void Scheduler::resumeStalled(Guard &Held) {
  std::unique_ptr<Block> Holder = std::move(Stalled.front());
  Stalled.pop_front();
  Holder->StalledSteps = StalledSteps;
  Block::State Status = runWithTurn(*Holder, Block::State::Stalled, Held);
  // Blocks that get work done are given much longer than those that only wait.
  unsigned Discount = std::exchange(Holder->Productive, false) ? 32 : 1;
  StalledSteps = Status == Block::State::Stalled
                     ? StalledSteps + Holder->Result.Steps / Discount
                     : 0;
  settle(std::move(Holder), Status, Held);
}

void Scheduler::work() {
  // The program may have changed the host's rounding or denormal mode.
  std::fenv_t Saved;
  std::fegetenv(&Saved);
  std::fesetenv(FE_DFL_ENV);
  Guard Held(Lock);
  while (!HasFaulted && (Turn < Count || TurnInUse || !Stalled.empty())) {
    if (!TurnInUse && canAdmit()) {
      admitNext(Held);
    } else if (!TurnInUse && mustResume()) {
      resumeStalled(Held);
    } else if (canStart()) {
      startNext(Held);
    } else {
      Changed.wait(Held);
      continue;
    }
    if (canStart() && ParkedCount <= MaxParked / 2)
      Changed.notify_all();
  }
  Changed.notify_all();
  std::fesetenv(&Saved);
}

Outcome Scheduler::takeOutcome() {
  Outcome All{.Steps = Steps};
  for (auto &[Place, Found] : Reports)
    if (All.Reports.empty() || !All.Reports.back().Fatal)
      move(Found, std::back_inserter(All.Reports));
  return All;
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
  return Blocks.takeOutcome();
}

} // namespace wavelift::sim
