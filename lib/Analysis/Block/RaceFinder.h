// Finds the accesses to shared memory that no barrier separates.
//
//   s[t] = in[i];        // open from here on
//   step();              // the points before and after this are passed
//   out[i] = s[t + 32];  // thread 0 reads what thread 32 wrote
//
// An access is open until a block barrier follows it. Each new access is
// compared with the open ones, thread by thread. Two conflict if one writes,
// and different threads touch one slot. An open access collects the points
// between statements that the block has passed since, so a conflict comes with
// every point where a barrier would prevent it.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_RACEFINDER_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_RACEFINDER_H

#include "PathCondition.h"
#include "wavelift/Analysis/BlockFacts.h"
#include "llvm/ADT/BitVector.h"

namespace wavelift::lockstep {

/// One side of one execution of a branch at which threads part.
struct Arm {
  unsigned Branch = 0;
  bool IsElse = false;
  Value Condition;
};
using ArmPath = llvm::SmallVector<Arm, 2>;
bool inOppositeArms(const ArmPath &A, const ArmPath &B);

/// An arm whose threads have jumped out of it, and have not yet met the others.
struct Escape {
  unsigned Branch = 0;
  bool IsElse = false;
  const void *Target = nullptr;
};
/// Whether the threads on an \p Earlier path are on another side of a branch
/// than those that are here \p Now. What follows an early return is its `else`.
bool areApart(const ArmPath &Earlier, const ArmPath &Now,
              llvm::ArrayRef<Escape> Escapes);

/// The uniform conditions that are known to hold on a path.
using Assumptions = llvm::SmallVector<Term, 4>;
bool contradicts(const Assumptions &Known, Term Truth);

/// One execution of a load or a store, by all threads that reach it.
struct Access {
  enum Mode : uint8_t {
    Read,
    Write,
    Atomic,
    Collective, ///< Any warp may write or read any part, as in CUB's storage.
  };
  CallPath Path;
  Mode Does = Read;
  Value Where;
  unsigned Size = 0;
  Value Active;
  ArmPath Arms;
  llvm::StringRef Buffer;
  bool IsGlobal = false;
  /// Whether the slot depends on data. It could be any, so the one that the
  /// known part of the address names stands for it.
  bool IsGuess = false;
  /// For a guess, how far the next slot that it could be is; 0 if not known.
  int64_t Step = 0;
  /// For a guess, whether all threads of the block select from one array.
  bool IsAnywhere = false;
  /// Whether it is to one of the addresses that a pointer was chosen from. The
  /// conditions of two such pointers are often related in ways that do not
  /// show.
  bool IsChoice = false;
  /// Whether it is in a loop whose number of trips is not known.
  bool MayRepeat = false;
  /// If so, how far it has moved since the last trip; 0 if not known.
  int64_t Sweep = 0;
  /// What a store stores, if that is a constant.
  std::optional<int64_t> Stored;
  uint64_t Time = 0;

  struct Touch {
    Term Where;
    unsigned Lane = 0;
    auto operator<=>(const Touch &) const = default;
  };
  /// Sorted when first needed.
  mutable std::vector<Touch> Touches;
  mutable bool IsSorted = false;
  int64_t Lowest = INT64_MAX;
  int64_t Highest = 0;
};

/// The least distance between the different slots of two threads, which is the
/// size of each one's part of an array; 0 if all have one slot.
int64_t smallestGap(const Value &Where);

/// An access that no block barrier has followed, on some path to here.
struct OpenAccess {
  std::shared_ptr<const Access> What;
  /// The points that all those paths have passed since.
  llvm::BitVector Passed;
  /// The threads that have since passed a barrier for SyncedWidth lanes.
  LaneSet Synced;
  unsigned SyncedWidth = 0;
  /// What holds on all those paths.
  Assumptions Given;
};
using OpenAccesses = std::vector<OpenAccess>;

/// Where two paths join, with what only one or the other assumes.
void joinAccesses(OpenAccesses &Into, const Assumptions &OnlyInto,
                  OpenAccesses From, const Assumptions &OnlyFrom);

class RaceFinder {
public:
  explicit RaceFinder(const Scenario &Setting) : Setting(Setting) {}

  /// Checks an access against the open ones, and adds it to them.
  void add(Access New, OpenAccesses &Open, const Assumptions &Known);
  void pass(Point Where, const Value &Active, OpenAccesses &Open);
  void syncGroups(unsigned Width, const Value &Active,
                  OpenAccesses &Open) const;
  /// A shuffle or a vote. The lanes have made their reads, and their volatile
  /// stores, before any goes on.
  void converge(unsigned Width, const Value &Active, OpenAccesses &Open) const;
  /// Closes the accesses that are open on other paths too.
  void closeEverywhere() { ClosedUntil = Clock; }
  /// Notes that whatever comes next may overwrite what \p Open still reads.
  void leaveOpen(const OpenAccess &Open);

  void enterLoop() { Loops.push_back(++Clock); }
  void startTrip() { TripStart = Clock; }
  void leaveLoop() { Loops.pop_back(); }
  /// The work done so far, in threads visited.
  uint64_t work() const { return Work; }

  /// Whether the conflicts have grown beyond what repairs can be planned for.
  bool isSwamped() const;

  std::vector<Conflict> Conflicts;

private:
  struct PointState {
    Point Where;
    uint64_t Time = 0;
    /// Of the last time that it was passed.
    Value Active;
    uint64_t Loop = 0;
    /// The threads that it has, once they have been asked for.
    std::optional<LaneSet> Lanes;
  };
  struct Overlap {
    LaneSet Lanes;
    Conflict::Extent Among;
  };

  bool overruns(const Access &Low, unsigned A, const Access &High,
                unsigned B) const;
  void note(Overlap &Found, unsigned A, unsigned B) const;
  Overlap overlapOf(const OpenAccess &Earlier, const Access &Later);
  void record(const OpenAccess &Earlier, const Access *Later,
              const Overlap &Found);

  const Scenario &Setting;
  std::vector<PointState> Points;
  llvm::DenseMap<std::pair<const Node *, unsigned>, unsigned> PointIds;
  llvm::SmallVector<uint64_t> Loops;
  uint64_t Clock = 0;
  /// Indices into Conflicts, by a hash. Some may be out of date.
  std::multimap<uint64_t, size_t> ConflictIds;
  uint64_t CutCount = 0;
  uint64_t TripStart = 0;
  uint64_t ClosedUntil = 0;
  uint64_t Work = 0;
};

} // namespace wavelift::lockstep

#endif
