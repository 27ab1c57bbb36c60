// The values of an expression in all threads of a block.
//
// Each thread's value is a known offset plus an unknown part. An unknown stands
// for itself as a pseudo-random number, and sums and products of unknowns are
// computed on those numbers. So two expressions that are equal as polynomials
// get equal terms, with no algebra, and all others almost surely differ. This
// is Gulwani and Necula's random interpretation, with fixed seeds.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_LANEVALUE_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_LANEVALUE_H

#include "wavelift/Frontend/Syntax.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"
#include <bitset>

namespace wavelift::lockstep {

inline constexpr unsigned MaxThreads = 1024;
using LaneSet = std::bitset<MaxThreads>;

/// A hash that is never zero.
inline uint64_t mix(uint64_t A, uint64_t B = 0) {
  uint64_t X = (A ^ 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  X = (X ^ (X >> 29) ^ (B * 0xd6e8feb86659fd93)) * 0x94d049bb133111eb;
  return (X ^ (X >> 32)) | 1;
}
uint64_t hashText(llvm::StringRef Text);

/// `Term{}` is zero. A block's worth of them is made unset, to be overwritten.
struct Term {
  uint64_t Unknown;
  int64_t Offset;

  bool isKnown() const { return Unknown == 0; }
  bool isZero() const { return Unknown == 0 && Offset == 0; }
  uint64_t hash() const { return mix(Unknown, Offset); }
  auto operator<=>(const Term &) const = default;
};

/// Addresses are integers too: the offset's top bits name a space and an object
/// in it, so casts and pointer arithmetic need no care. All else is global.
enum class Space : uint8_t { Global, Shared, Local };
struct Address {
  Space In = Space::Global;
  uint32_t Object = 0;
  int64_t Byte = 0;

  static constexpr unsigned SpaceShift = 56, ObjectShift = 36;
  /// Keeps an address that is before its object's start within that object.
  static constexpr int64_t Bias = int64_t(1) << (ObjectShift - 1);

  static Address decode(int64_t Offset) {
    int64_t Tag = Offset >> SpaceShift;
    if (Tag != int64_t(Space::Shared) && Tag != int64_t(Space::Local))
      return {};
    return {Space(Tag), uint32_t(Offset >> ObjectShift) & 0xfffff,
            (Offset & (2 * Bias - 1)) - Bias};
  }
  int64_t encode() const {
    return (int64_t(In) << SpaceShift) + (int64_t(Object) << ObjectShift) +
           Bias + Byte;
  }
};

inline bool isSharedAddress(const Term &Each) {
  // Few other numbers name one of the first objects.
  constexpr int64_t First = int64_t(Space::Shared) << Address::SpaceShift;
  constexpr uint64_t Span = uint64_t(1024) << Address::ObjectShift;
  return uint64_t(Each.Offset) - First < Span;
}

/// Where a value came from. Each passes to whatever is computed from it.
enum Origin : uint8_t {
  FromThreadIndex = 1,
  FromMemory = 2,
  /// Its unknown part differs between threads in a way that is not linear.
  Scattered = 4,
  /// It may be, or hold, an address of shared memory that it does not show.
  HidesAddress = 8,
  /// Its unknown part moves in steps of a size that is itself unknown.
  Scaled = 16,
  /// It has a multiple of the thread's index by an unknown, as in `tid *
  /// count`.
  Spread = 32,
  /// It was read from memory that other threads may change at any time, so two
  /// warps may see different values.
  Polled = 64,
};

struct ValueData;
using Value = llvm::IntrusiveRefCntPtr<const ValueData>;

/// One of the addresses between which uniform conditions have chosen.
struct Choice {
  llvm::SmallVector<Term, 2> Given;
  /// What to add to the value to get that address.
  Value Shift;
};

struct ValueData : llvm::RefCountedBase<ValueData> {
  /// One for each thread, or just one if all are equal.
  llvm::SmallVector<Term, 1> Lanes;
  /// Every unknown part is a multiple of this; 0 if there is none.
  uint64_t Stride = 0;
  uint8_t Origins = 0;
  /// A truth value is 0, 1, an unknown, or 1 minus an unknown.
  bool IsTruth = false;
  /// It tests the thread's index for equality with one unknown, so threads in
  /// which it differs cannot both find it true.
  bool PicksOne = false;
  /// It is the opposite of such a test.
  bool SparesOne = false;
  /// For an address, its unknown part before a scattered index was added.
  uint64_t Base = 0;
  /// For an address with an index, what arrayOf gives.
  uint64_t Array = 0;
  /// For an element of shared memory, the pointer that its index was added to.
  Value Start;
  /// Every unknown part is within these.
  static constexpr int64_t Unbounded = int64_t(1) << 40;
  int64_t Least = -Unbounded, Most = Unbounded;
  /// The parts of a record or array that have been set, by ascending offset.
  /// The others are unknowns that derive from Lanes.
  std::vector<std::pair<int64_t, Value>> Fields;
  std::vector<Choice> Choices;

  const Term &operator[](unsigned Lane) const {
    return Lanes[Lanes.size() == 1 ? 0 : Lane];
  }
  bool isUniform() const { return Lanes.size() == 1; }
  std::optional<int64_t> constant() const {
    return isUniform() && Lanes[0].isKnown() ? std::optional(Lanes[0].Offset)
                                             : std::nullopt;
  }
  /// Whether threads differ in their unknown parts.
  bool unknownsDiffer() const;
};

using Draft = llvm::IntrusiveRefCntPtr<ValueData>;
/// Shrinks equal lanes to one, and makes the stride agree with the lanes.
Value finish(Draft New);

/// The value whose term in each of \p Count lanes is `Compute(Lane)`.
template <typename Callback>
Value generate(unsigned Count, uint8_t Origins, Callback &&Compute) {
  Draft New = new ValueData;
  New->Origins = Origins;
  New->Lanes.resize_for_overwrite(Count);
  for (unsigned Lane = 0; Lane != Count; ++Lane)
    New->Lanes[Lane] = Compute(Lane);
  return finish(std::move(New));
}

Value known(int64_t Number);
Value unknown(uint64_t Seed, uint8_t Origins = 0);
/// Some function of the operands, which \p Seed names.
Value opaque(uint64_t Seed, llvm::ArrayRef<Value> Operands,
             uint8_t Origins = 0);
/// Likewise, for a function that gives no address although it is given one.
Value contentsOf(uint64_t Seed, const Value &Pointer);
Value withOrigins(const Value &V, uint8_t Origins);
Value withoutOrigins(const Value &V, uint8_t Origins);
/// The same value, known to be within these limits in every thread.
Value within(const Value &V, int64_t Least, int64_t Most);
/// Names the array that a pointer is into. One that was loaded may be into any.
uint64_t arrayOf(const Value &Pointer);
inline constexpr uint64_t AnyArray = 2;
bool same(const Value &A, const Value &B);
/// Whether the value or a part of it is, or hides, an address of shared memory.
bool holdsAddress(const Value &V);

/// An arithmetic, bitwise or relational operator on integers or addresses.
Value apply(Operator Op, const Value &A, const Value &B,
            bool IsUnsigned = false);
/// The pointer moved by \p Index elements of \p Size bytes.
Value advance(const Value &Pointer, const Value &Index, int64_t Size);
/// The value as an integer type holds it. Unknowns are taken not to overflow.
Value wrap(const Value &V, const Type &To);
Value truth(const Value &V);
Value negation(const Value &Truth);
/// In each lane, \p A if the truth value holds there and \p B if not.
Value select(const Value &Truth, const Value &A, const Value &B);

/// The part of a record or an array at an offset. A \p Size of 0 asks for a
/// scalar.
Value fieldOf(const Value &Whole, int64_t Offset, uint64_t Size);
Value withField(const Value &Whole, int64_t Offset, uint64_t Size,
                const Value &Part);
/// The value after \p Trips more trips of a loop, given those after the last
/// three. It is an unknown unless it changes by equal steps.
Value extrapolate(const Value &Oldest, const Value &Older, const Value &Last,
                  uint64_t Seed, const Value &Trips);

} // namespace wavelift::lockstep

#endif
