// Finds races on shared memory between the wavefronts of a block.
//
// Each cell of memory remembers its last write and its reads by two different
// wavefronts. Two accesses race if one writes, they are not both atomic, and
// nothing orders them, so the order in which they happened to run is of no
// account. Barriers order accesses, and so does handing over through an atomic
// variable, which vector clocks track. Wavefronts that store the same value
// do not race with one another.
//
// Most kernels only read between some barriers. Such reads wait in a list, and
// the cells hear of them only if something else comes before the next barrier.

#include "Execute/Block.h"
#include "SourcePlaces.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
using Time = uint64_t;
/// For each wavefront, the time before which its accesses are ordered.
using Clock = std::array<Time, MaxBlockThreads / 32>;

struct Record {
  Time When = 0;
  /// Indexes RaceChecker::Traces.
  uint32_t Trace = 0;
  uint16_t Thread = 0;
  uint8_t WaveIndex = 0;
  bool Atomic = false;
};

struct Cell {
  Record Write;
  Record Reads[2];
  /// The wavefronts that have stored the present value since the barrier.
  uint32_t Writers = 0;
  /// The value before the write that is under way.
  uint32_t Before = 0;
};

class RaceChecker final : public Checker {
public:
  explicit RaceChecker(Block &Observed);
  void blockStarted() override { barrierOpened(); }
  void barrierOpened() override;
  void fenced(Wave &W) override { release(W); }
  void readInStretch(Wave &W, const Op &First,
                     MutableArrayRef<GroupRead> Reads) override;
  void accessingShared(Wave &W, const Access &Event) override;
  void wroteShared(Wave &W, const Access &Event) override;

private:
  template <class Fn>
  void forEachCell(const Wave &W, const Access &Event, Record Mine,
                   const Fn &Visit);
  bool isAtomic(AccessTraits Traits) const {
    return Traits.Atomic || (Traits.Volatile && VolatileSignals);
  }
  bool conflicts(const Record &Earlier, const Record &Mine) const {
    return Earlier.When >= Barrier && Earlier.WaveIndex != Mine.WaveIndex &&
           !(Earlier.Atomic && Mine.Atomic) &&
           Earlier.When >= Known[Mine.WaveIndex][Earlier.WaveIndex];
  }
  uint32_t valueOf(size_t Index) const;
  template <class Fn>
  void forEachRead(const Op &First, MutableArrayRef<GroupRead> Reads,
                   const Fn &Visit);
  void catchUp();
  uint32_t numberOf(uint64_t Hash,
                    function_ref<SmallVector<const Op *>()> Trace);
  /// The time and the trace of the operation that is running.
  Record stampOf(const Wave &W);
  void release(const Wave &W);
  void handOver(const Wave &W, const Access &Event);
  void read(Wave &W, Cell &At, const Record &Mine);
  void write(Wave &W, Cell &At, const Record &Mine, bool Changed);
  void report(Wave &W, const Record &Mine, bool Writes, const Record &Earlier,
              bool Wrote);

  Block &Observed;
  const unsigned CellShift;
  /// A kernel that polls a volatile variable uses volatile as atomic.
  const bool VolatileSignals;
  std::vector<Cell> Cells;
  Time Now = 0;
  /// Everything before this time is ordered for all.
  Time Barrier = 0;
  std::vector<Clock> Known;
  /// The time of each wavefront's last fence.
  std::vector<Time> Released;
  /// What each atomic variable hands to those who read it.
  DenseMap<const char *, Clock> Published;

  /// One run of a stretch, whose reads end at End in LateReads.
  struct LateRun {
    const Wave *By;
    const Op *First;
    Time When;
    size_t End;
  };
  std::vector<LateRun> LateRuns;
  std::vector<GroupRead> LateReads;
  bool HasWritesSinceBarrier = false;

  std::vector<SmallVector<const Op *>> Traces;
  DenseMap<uint64_t, uint32_t> TraceNumbers;
  DenseSet<std::pair<uint32_t, uint32_t>> Reported;
};
} // namespace

RaceChecker::RaceChecker(Block &Observed)
    : Observed(Observed),
      CellShift(
          countr_zero(Observed.Context.Request.Function->SharedCellBytes)),
      VolatileSignals(Observed.Context.Request.Function->PollsVolatile),
      Cells((Observed.Shared.size() >> CellShift) + 1),
      Known(Observed.Waves.size()), Released(Observed.Waves.size()) {}

void RaceChecker::barrierOpened() {
  Barrier = ++Now;
  Published.clear();
  LateRuns.clear();
  LateReads.clear();
  HasWritesSinceBarrier = false;
}

void RaceChecker::release(const Wave &W) { Released[W.Index] = ++Now; }

uint32_t RaceChecker::valueOf(size_t Index) const {
  const char *Bytes = &Observed.Shared[Index << CellShift];
  if (CellShift == 2)
    return support::endian::read32le(Bytes);
  return CellShift == 1 ? support::endian::read16le(Bytes) : *Bytes;
}

uint32_t RaceChecker::numberOf(uint64_t Hash,
                               function_ref<SmallVector<const Op *>()> Trace) {
  auto [Entry, IsNew] = TraceNumbers.try_emplace(Hash, Traces.size());
  if (IsNew)
    Traces.push_back(Trace());
  return Entry->second;
}

Record RaceChecker::stampOf(const Wave &W) {
  return {Now, numberOf(W.hashBacktrace(), [&] { return W.backtrace(); })};
}

template <class Fn>
void RaceChecker::forEachCell(const Wave &W, const Access &Event, Record Mine,
                              const Fn &Visit) {
  Mine.WaveIndex = W.Index;
  Mine.Atomic = isAtomic(Event.Traits);
  const char *Previous = nullptr;
  for (LaneMask Rest = Event.Lanes; Rest; Rest &= Rest - 1) {
    unsigned Lane = countr_zero(Rest);
    if (std::exchange(Previous, Event.Bytes[Lane]) == Event.Bytes[Lane])
      continue;
    Mine.Thread = W.threadOf(Lane);
    size_t Offset = Event.Bytes[Lane] - Observed.Shared.data();
    for (size_t Index = Offset >> CellShift;
         Index << CellShift < Offset + Event.Size; ++Index)
      Visit(Index, Mine);
  }
}

void RaceChecker::handOver(const Wave &W, const Access &Event) {
  AccessTraits Traits = Event.Traits;
  if (Traits.Writes && (Traits.Releases || !Traits.Atomic))
    release(W);
  Clock &Mine = Known[W.Index];
  Mine[W.Index] = Released[W.Index];
  bool Publishes = Traits.Writes && Released[W.Index] > Barrier;
  if (!Publishes && Published.empty())
    return;
  auto Join = [](Clock &Into, const Clock &From) {
    for (auto [A, B] : zip(Into, From))
      A = std::max(A, B);
  };
  for (LaneMask Rest = Event.Lanes; Rest; Rest &= Rest - 1) {
    const char *Variable = Event.Bytes[countr_zero(Rest)];
    if (auto Found = Published.find(Variable);
        Traits.Reads && Found != Published.end())
      Join(Mine, Found->second);
    if (Publishes)
      Join(Published[Variable], Mine);
  }
}

static void noteRead(Cell &At, const Record &Mine) {
  Record &Last = At.Reads[0];
  if (Last.WaveIndex != Mine.WaveIndex)
    At.Reads[1] = Last;
  else if (Mine.Atomic && !Last.Atomic && Last.When == Mine.When)
    return;
  Last = Mine;
}

void RaceChecker::read(Wave &W, Cell &At, const Record &Mine) {
  if (conflicts(At.Write, Mine) && !(At.Writers >> W.Index & 1))
    report(W, Mine, false, At.Write, true);
  noteRead(At, Mine);
}

void RaceChecker::write(Wave &W, Cell &At, const Record &Mine, bool Changed) {
  bool Repeats =
      !Changed && At.Write.When >= Barrier && !Mine.Atomic && !At.Write.Atomic;
  if (Repeats) {
    At.Writers |= 1U << W.Index;
    return;
  }
  if (conflicts(At.Write, Mine))
    report(W, Mine, true, At.Write, true);
  for (const Record &Read : At.Reads)
    if (conflicts(Read, Mine))
      report(W, Mine, true, Read, false);
  At.Write = Mine;
  At.Writers = Mine.Atomic ? 0 : 1U << W.Index;
}

/// Visits the reads in the interpreter's order, an operation at a time.
template <class Fn>
void RaceChecker::forEachRead(const Op &First, MutableArrayRef<GroupRead> Reads,
                              const Fn &Visit) {
  llvm::stable_sort(Reads, [](GroupRead A, GroupRead B) {
    return A.Operation < B.Operation;
  });
  char *Bytes[MaxLanes];
  while (!Reads.empty()) {
    const uint64_t Operation = Reads[0].Operation;
    const Op &Site = (&First)[Operation];
    Access Event{Site, Site.Traits, 0, Site.Immediate, Bytes};
    for (; !Reads.empty() && Reads[0].Operation == Operation;
         Reads = Reads.drop_front()) {
      const GroupRead Group = Reads[0];
      Event.Lanes |= LaneMask(Group.Lanes) << Group.FirstLane;
      for (LaneMask Rest = Group.Lanes; Rest; Rest &= Rest - 1)
        Bytes[Group.FirstLane + countr_zero(Rest)] =
            &Observed.Shared[Group.Offset + countr_zero(Rest) * Group.Stride];
    }
    Visit(Event);
  }
}

/// With no write since the barrier, none of these can be in a race yet.
void RaceChecker::catchUp() {
  size_t Done = 0;
  for (const LateRun &Each : LateRuns) {
    auto Enter = [&](const Access &Event) {
      const uint32_t Trace = numberOf(Wave::hashPlace(&Event.Site + 1), [&] {
        return SmallVector<const Op *>{&Event.Site};
      });
      forEachCell(*Each.By, Event, {Each.When, Trace},
                  [&](size_t Index, const Record &Mine) {
                    noteRead(Cells[Index], Mine);
                  });
    };
    forEachRead(*Each.First,
                MutableArrayRef(LateReads).slice(Done, Each.End - Done), Enter);
    Done = Each.End;
  }
  LateRuns.clear();
  LateReads.clear();
}

void RaceChecker::readInStretch(Wave &W, const Op &First,
                                MutableArrayRef<GroupRead> Reads) {
  if (HasWritesSinceBarrier || W.isInCall())
    return forEachRead(First, Reads, [&](const Access &Event) {
      W.lookBackAt(Event.Site, [&] { accessingShared(W, Event); });
    });
  append_range(LateReads, Reads);
  LateRuns.push_back({&W, &First, Now, LateReads.size()});
  if (constexpr size_t Most = 1 << 16; LateReads.size() > Most)
    catchUp();
}

void RaceChecker::accessingShared(Wave &W, const Access &Event) {
  catchUp();
  HasWritesSinceBarrier |= Event.Traits.Writes;
  if (isAtomic(Event.Traits))
    handOver(W, Event);
  if (Event.Traits.Writes)
    forEachCell(W, Event, {}, [&](size_t Index, const Record &) {
      Cells[Index].Before = valueOf(Index);
    });
  else
    forEachCell(W, Event, stampOf(W), [&](size_t Index, const Record &Mine) {
      read(W, Cells[Index], Mine);
    });
}

void RaceChecker::wroteShared(Wave &W, const Access &Event) {
  forEachCell(W, Event, stampOf(W), [&](size_t Index, const Record &Mine) {
    write(W, Cells[Index], Mine, Cells[Index].Before != valueOf(Index));
  });
}

void RaceChecker::report(Wave &W, const Record &Mine, bool Writes,
                         const Record &Earlier, bool Wrote) {
  if (!Reported.insert(std::minmax(Mine.Trace, Earlier.Trace)).second)
    return;
  auto Verb = [](bool IsWrite) { return IsWrite ? "write" : "read"; };
  Report Fault = W.describe(
      Mine.Thread % W.Size, "shared-race",
      formatv("race on shared memory: no barrier separates this {0} from a {1} "
              "by another wavefront",
              Verb(Writes), Verb(Wrote)));
  Fault.Notes.push_back({placeOf(Traces[Earlier.Trace]),
                         formatv("the {0}, by thread {1}", Verb(Wrote),
                                 toString(Observed.Context.Request.Block.locate(
                                     Earlier.Thread)))});
  Observed.Result.Reports.push_back(std::move(Fault));
}

std::unique_ptr<Checker> makeRaceChecker(Block &Observed) {
  return std::make_unique<RaceChecker>(Observed);
}

} // namespace wavelift::sim
