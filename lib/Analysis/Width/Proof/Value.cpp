// How the uses of values add up.
//
// A value may depend on each digit through one item only. For each combination
// of its items there is then one combination of those digits, at either width,
// and the value is a function of the items alone. `a[i] + b[j]` is not, if `i`
// and `j` are two items of the lane: which `j` meets an `i` depends on the
// width.

#include "Proof.h"

using namespace llvm;

namespace wavelift::width {

unsigned Value::digitsWith(Use Wanted) const {
  unsigned Digits = 0;
  for (auto [Which, Each] : enumerate(Uses))
    Digits |= Each == Wanted ? bitOf(Which) : 0;
  return Digits;
}

std::optional<double> Value::constant() const {
  if (Is != Data || Base || Uses != decltype(Uses)())
    return std::nullopt;
  if (std::optional<int64_t> Whole = Number.constant())
    return double(*Whole);
  return Real;
}

const Path::Limit *Path::limitOf(Use Which) const {
  auto Found = find_if(Limits, [&](auto &Each) { return Each.Of == Which; });
  return Found == Limits.end() ? nullptr : &*Found;
}

void State::forget(const Variable *Var) {
  Cells.erase(Cells.lower_bound({Var, INT64_MIN}),
              Cells.upper_bound({Var, INT64_MAX}));
}

static void spoil(Value &Of, const Node *At, StringRef Why) {
  if (Of.Is != Value::Junk)
    Of = {.Number = Of.Number,
          .Is = Value::Junk,
          .Uses = Of.Uses,
          .Blame = At,
          .Why = Why};
}

Value junk(Proof &P, Value From, const Node &At, StringRef Why) {
  if (Positions::hasLane(From.Number))
    From.Uses[LaneDigit] = Garbled;
  spoil(From, &At, Why);
  From.Number = P.Where.unknown();
  return From;
}

void absorb(Value &Into, const Value &From, const Node &At) {
  if (From.Is == Value::Junk)
    spoil(Into, From.Blame, From.Why);
  for (auto [Mine, Theirs] : zip(Into.Uses, From.Uses)) {
    if (Theirs == Unused || Theirs == Mine)
      continue;
    Mine = Mine == Unused ? Theirs : Garbled;
    if (Mine == Garbled)
      spoil(Into, &At, "this depends on which thread gets which item");
  }
}

Value settle(Proof &P, Value Of, const Node &At) {
  std::optional<Parts> Found = P.Where.split(Of.Number, P.Dealt);
  Value Needs;
  if (!Found && P.Now.Known.Has[WarpDigit] == Path::First) {
    Found = P.Where.split(P.Where.inFirstWarp(Of.Number), P.Dealt);
    Needs.Uses[WarpDigit] = OnlyFirst;
  }
  if (!Found)
    return junk(P, Of, At, "this value would differ at 64 lanes");
  absorb(Of, Needs, At);
  for (Use Each : make_first_range(Found->Multiples)) {
    for (unsigned Which = 0; Which != DigitCount; ++Which)
      Needs.Uses[Which] =
          P.Where.Items[Each].Digits & bitOf(Which) ? Each : Unused;
    absorb(Of, Needs, At);
  }
  return Of;
}

Value functionOf(Proof &P, ArrayRef<Value> Operands, const Node &At) {
  Value Result{P.Where.unknown()};
  for (const Value &Each : Operands) {
    absorb(Result, settle(P, Each, At), At);
    if (Each.Is == Value::Share)
      spoil(Result, &At,
            "this uses a partial result, which depends on how the work is "
            "shared among threads");
    if (Each.Base)
      spoil(Result, &At, "this address is not followed");
  }
  return Result;
}

static Value chooseData(Proof &P, Value A, Value B, const Value &Control,
                        const Node &At) {
  const Variable *Base = std::exchange(A.Base, nullptr);
  if (std::exchange(B.Base, nullptr) != Base)
    return junk(P, A, At, "this address is not followed");
  Value Both = functionOf(P, {A, B, Control}, At);
  if (Both.Is == Value::Junk)
    return Both;
  Both.Base = Base;
  if (!A.Arrays.empty() && !B.Arrays.empty()) {
    Both.Arrays = A.Arrays;
    for (const Polynomial &Each : B.Arrays)
      if (!is_contained(Both.Arrays, Each))
        Both.Arrays.push_back(Each);
  }
  if (Use Padded = A.Padded ? A.Padded : B.Padded;
      Padded && A.padFor(Padded) == B.padFor(Padded)) {
    Both.Padded = Padded;
    Both.Pad = *A.padFor(Padded);
  }
  return Both;
}

Value choose(Proof &P, const Value &A, const Value &B, const Value &Control,
             const Node &At) {
  if (A == B)
    return A;
  if (A.Is != Value::Share && B.Is != Value::Share)
    return chooseData(P, A, B, Control, At);
  bool IsFirst =
      A.Is == Value::Share && (A.By != Reduction::None || B.Is != Value::Share);
  Value Both = IsFirst ? A : B, Other = settle(P, IsFirst ? B : A, At);
  // A path that has no share must act as an empty one.
  bool Fits =
      Other.Is == Value::Share
          ? Other.By == Reduction::None ||
                (Other.By == Both.By &&
                 Other.digitsWith(Spread) == Both.digitsWith(Spread))
          : ignoresRepeats(Both.By) || Both.Uses[LaneDigit] == MovedShare ||
                (Both.Of && isNeutral(Other.constant(), Both.By, *Both.Of));
  if (Other.padFor(Both.Padded) != Both.Pad)
    Both.Padded = Unused;
  absorb(Both, Other, At);
  absorb(Both, Control, At);
  if (!Fits || A.Gatherer != B.Gatherer)
    return junk(P, Both, At, "only some paths gather a share here");
  Both.Number = P.Where.unknown();
  return Both;
}

bool observe(Proof &P, const Value &Of, const Node &At) {
  if (Of.Is == Value::Junk) {
    P.reject(*Of.Blame, Of.Why);
    return false;
  }
  const Path &Known = P.Now.Known;
  for (auto [Which, Each] : enumerate(Of.Uses)) {
    if (Each == OnlyFirst && Known.Has[Which] != Path::First)
      P.reject(At, "only the first thread has the whole of this result");
    else if (P.Where.Items[Each].Reach && !Known.limitOf(Each))
      P.reject(At, "this index is not compared with a limit that both widths "
                   "are sure to reach");
    else
      continue;
    return false;
  }
  return true;
}

} // namespace wavelift::width
