// Loads, stores and atomic updates in memory that other threads can reach.
//
// A store's address, value and conditions must be Data, and all members of
// their items must come to it. It then happens for the same items at both
// widths. The digits that it does not use only repeat it. An atomic update
// counts each repeat, so one member of those digits must make it.
//
// That leaves their order. CUDA code has no races, so two accesses to one place
// are made by one thread, or have a barrier between them. One thread keeps its
// accesses together at 64 lanes, unless they are for different turns of a loop:
//
//   for (int i = lane; i < n; i += warpSize) sums[i % 32] += x[i];
//
// Here `i` and `i + 32` are one thread's in CUDA, and two threads' at 64 lanes.
// So in such a loop, each item may only touch its own element of an array that
// is written, until a barrier follows the loop.

#include "Proof.h"

using namespace llvm;

namespace wavelift::width {

static bool mayOverlap(const Access &A, const Access &B) {
  return A.Arrays.empty() || B.Arrays.empty() ||
         any_of(A.Arrays, [&](const Polynomial &Each) {
           return is_contained(B.Arrays, Each);
         });
}

/// Whether one address can be met by the same item only.
static bool keepsItemsApart(const Access &A, const Access &B) {
  if (A.Step == 0 || A.Step != B.Step || A.Kind != B.Kind)
    return false;
  Polynomial Gap = A.Place - B.Place;
  // The gap may be some whole rows of items, and less than one item.
  auto IsRows = [&](const Polynomial &Rest) {
    return Rest == 0 || (A.Span == B.Span && Rest.dividedBy(A.Span));
  };
  int64_t Odd = Gap.coefficientOf({});
  uint64_t Needs = AbsoluteValue(Odd) + std::max(A.Size, B.Size);
  return IsRows(Gap) ||
         (Needs <= AbsoluteValue(A.Step.constant().value_or(0)) &&
          IsRows(Gap - Odd));
}

static bool mayDepend(const Access &Earlier, const Access &Later) {
  if ((!Earlier.Writes && !Later.Writes) || !mayOverlap(Earlier, Later) ||
      (Earlier.Commutes && Earlier.Commutes == Later.Commutes))
    return false;
  if (Earlier.Kind == 0 && Later.Kind == 0)
    return Earlier.IsBeforeBarrier && Earlier.Place != Later.Place;
  return !keepsItemsApart(Earlier, Later);
}

/// Fills in how the address moves with the items of the loops around it.
static void placeInLoops(Proof &P, Access &New) {
  const Item &Inner = P.Where.Items[P.Dealt.back()];
  New.Kind = Inner.Kind;
  New.Step = coefficientOf(New.Place, Inner.Lead);
  for (Use Each : P.Dealt) {
    const Item &Outer = P.Where.Items[Each];
    New.SpansBlocks |= (Outer.Digits & bitOf(BlockDigit)) != 0;
    if (coefficientOf(New.Place, Outer.Lead) == 0)
      New.Step = 0;
  }
  New.Place = New.Place - New.Step * Inner.Index;
  if (const Path::Limit *Limit = P.Now.Known.limitOf(P.Dealt.back()))
    New.Span = New.Step.dividedBy(Limit->Factor).value_or(0) * Limit->Below;
}

static void addAccess(Proof &P, const Value &Address, Access New,
                      const Node &At, const Type &Of) {
  if (Of.IsVolatile && !Address.Base)
    P.reject(At, "threads may signal to each other through this");
  New.Arrays = Address.Arrays;
  New.Place = Address.Number;
  New.Size = Of.Size;
  if (!P.Dealt.empty())
    placeInLoops(P, New);
  auto DependsOn = [&](const auto &Earlier) {
    return mayDepend(*Earlier, New);
  };
  if (mayDepend(New, New) || any_of(P.Now.Open, DependsOn))
    P.reject(At, "another item may use this element too, and at 64 lanes "
                 "another thread would have that item");
  if (none_of(P.Now.Open, [&](const auto &Each) { return *Each == New; }))
    P.Now.Open.push_back(std::make_shared<const Access>(std::move(New)));
}

void passBarrier(Proof &P, const Node &At) {
  const Path &Known = P.Now.Known;
  if (Known.Filter.Is == Value::Junk || Known.PartsWarps ||
      Known.Filter.Uses[WarpDigit] != Unused)
    P.reject(At, "which warps reach this barrier depends on the warp size");
  // In a loop it only separates the items of one turn from those of the next.
  if (!P.Dealt.empty())
    return;
  if (P.Where.isKept(BlockDigit)) {
    erase_if(P.Now.Open, [](const auto &Each) { return !Each->SpansBlocks; });
    return;
  }
  for (auto &Each : P.Now.Open) {
    Access Marked = *Each;
    Marked.IsBeforeBarrier = true;
    Each = std::make_shared<const Access>(std::move(Marked));
  }
}

/// What an address depends on. That of shared memory includes the block.
static Value usesOfAddress(Proof &P, Value Address, const Node &At) {
  if (const Variable *Array = std::exchange(Address.Base, nullptr)) {
    const Node *&Use = P.Shared[Array].Otherwise;
    Use = Use ? Use : &At;
    Address.Number = Address.Number + P.Where.Block;
  }
  return functionOf(P, Address, At);
}

Value load(Proof &P, const Value &Address, const Node &At, const Type &Of) {
  if (Address.Base && !isShared(Address.Base))
    return loadLocal(P, Address, At, Of);
  observe(P, P.Now.Known.Control, At);
  if (std::optional<Value> Slot = loadSlot(P, Address, At, Of))
    return *Slot;
  Value Loaded = usesOfAddress(P, Address, At);
  observe(P, Loaded, At);
  addAccess(P, Address, {}, At, Of);
  return Loaded;
}

/// Whether the members of a digit that are here cover its use.
static bool hasAllMembers(const Proof &P, const Value &Effect, Digit Which) {
  const Path &Known = P.Now.Known;
  Use Held = Effect.Uses[Which];
  if (Known.Has[Which] == Path::All || Held <= OnlyFirst || Held == LowLane ||
      Held == OwnWarp)
    return true;
  if (Known.Has[Which] == Path::BelowWarpCount)
    return Held == MovedShare || Held == MovedGridWarp;
  return Held == OwnThread && Known.Has[LaneDigit] == Known.Has[WarpDigit];
}

/// \p Counts says whether repeating it would change the result.
static void checkEffect(Proof &P, const Value &Address, const Value &Operand,
                        bool Counts, const Node &At) {
  const Path &Known = P.Now.Known;
  Value Effect = usesOfAddress(P, Address, At);
  absorb(Effect, settle(P, Operand, At), At);
  absorb(Effect,
         Effect.digitsWith(MovedGridWarp) ? Known.Filter : Known.Control, At);
  if (!observe(P, Effect, At))
    return;
  if (!hasAllMembers(P, Effect, LaneDigit) ||
      !hasAllMembers(P, Effect, WarpDigit))
    P.reject(At, "which items get here depends on the warp size");
  for (unsigned Which = 0; Which != FirstTurnDigit + P.Dealt.size(); ++Which) {
    bool IsOne = Which < BlockDigit && Known.Has[Which] == Path::First;
    if (Effect.Uses[Which] == Unused && !IsOne && !P.Where.isKept(Which) &&
        (Counts || Which >= FirstTurnDigit))
      P.reject(At, "how often this is done depends on the warp size");
  }
}

void store(Proof &P, const Value &Address, const Value &New, const Node &At,
           const Type &Of) {
  if (Address.Base && !isShared(Address.Base))
    return storeLocal(P, Address, New, At, Of);
  if (storeSlot(P, Address, New, At, Of, Reduction::None))
    return;
  if (New.Is == Value::Share)
    P.reject(At, "this stores a partial result, which depends on how the work "
                 "is shared among lanes");
  checkEffect(P, Address, functionOf(P, New, At), false, At);
  Access Store{.Writes = true};
  if (New.constant())
    Store.Commutes = New.Number;
  addAccess(P, Address, Store, At, Of);
}

void updateAtomically(Proof &P, const Value &Address, const Value &Operand,
                      Reduction By, const Node &At, const Type &Of) {
  if (storeSlot(P, Address, Operand, At, Of, By))
    return;
  if (By == Reduction::None || (Address.Base && !isShared(Address.Base)))
    P.reject(At, "the result of this depends on the order of the threads");
  if (Operand.Is == Value::Share && (Operand.By != By || Operand.Gatherer))
    P.reject(At, "the threads' shares are combined in another way than they "
                 "were gathered, so the result depends on their number");
  checkEffect(P, Address, Operand, !ignoresRepeats(By), At);
  addAccess(P, Address,
            {.Writes = true, .Commutes = P.Where.unknownFor("atomic", int(By))},
            At, Of);
}

} // namespace wavelift::width
