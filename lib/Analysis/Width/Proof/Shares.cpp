// Reductions over items.
//
//   for (int i = lane; i < n; i += warpSize) sum += x[i];  // spread over lanes
//   sum = warpSum(sum);                                    // Data again
//
// The width decides how the items are grouped, and how many groups are empty.
// That makes no difference if
//
//   - one operation combines them throughout, and it is associative and
//     commutative: in integers as they wrap, and in floats up to rounding;
//   - it works in one type throughout, so that no group overflows by itself;
//   - an empty group holds the operation's neutral value;
//   - nothing else takes part, unless repeating it changes nothing, as with a
//     common start for a maximum.
//
// A share that is used in any other way becomes Junk.

#include "Proof.h"
#include "wavelift/ApiMap/Intrinsics.h"
#include "llvm/ADT/StringSwitch.h"
#include <cfloat>

using namespace llvm;

namespace wavelift::width {

static constexpr StringLiteral Mismatch =
    "the threads' shares are combined in another way than they were gathered, "
    "so the result depends on their number";

Reduction reductionOf(Operator Op) {
  switch (Op) {
  case Operator::Add:
    return Reduction::Sum;
  case Operator::Mul:
    return Reduction::Product;
  case Operator::Xor:
    return Reduction::Xor;
  case Operator::And:
    return Reduction::And;
  case Operator::Or:
    return Reduction::Or;
  default:
    return Reduction::None;
  }
}

Reduction reductionOf(StringRef Name) {
  using enum Intrinsic::Operation;
  switch (intrinsicNamed(Name).Does) {
  case Add:
  case Subtract:
    return Reduction::Sum;
  case Min:
    return Reduction::Min;
  case Max:
    return Reduction::Max;
  case And:
  case All:
    return Reduction::And;
  case Or:
  case Any:
    return Reduction::Or;
  case Xor:
    return Reduction::Xor;
  default:
    break;
  }
  Name.consume_front("std::");
  return StringSwitch<Reduction>(Name)
      .Cases({"min", "fmin", "fminf", "__hmin"}, Reduction::Min)
      .Cases({"max", "fmax", "fmaxf", "__hmax"}, Reduction::Max)
      .Default(Reduction::None);
}

/// The least and the greatest number of a type.
static std::pair<double, double> rangeOf(const Type &Of) {
  if (Of.Kind == TypeKind::Floating)
    return Of.Size == 8 ? std::pair(-DBL_MAX, DBL_MAX)
                        : std::pair<double, double>(-FLT_MAX, FLT_MAX);
  unsigned Bits = Of.Kind == TypeKind::Bool ? 1 : 8 * Of.Size;
  return Of.IsSigned ? std::pair<double, double>(minIntN(Bits), maxIntN(Bits))
                     : std::pair<double, double>(0, maxUIntN(Bits));
}

static bool isReducible(Reduction By, const Type &Of) {
  if (Of.Kind == TypeKind::Bool)
    return ignoresRepeats(By);
  // A sum of halves is soon infinite, which is more than rounding.
  return By != Reduction::None && Of.Size != 0 && Of.Size <= 8 &&
         (Of.Kind == TypeKind::Integer ||
          (Of.Kind == TypeKind::Floating &&
           (Of.Size >= 4 || ignoresRepeats(By))));
}

bool isNeutral(std::optional<double> Number, Reduction By, const Type &Of) {
  if (!Number || !isReducible(By, Of))
    return false;
  auto [Least, Greatest] = rangeOf(Of);
  switch (By) {
  case Reduction::Product:
    return *Number == 1;
  case Reduction::And:
    return *Number == (Of.IsSigned ? -1 : Greatest);
  case Reduction::Min:
    return *Number >= Greatest;
  case Reduction::Max:
    return Of.Kind == TypeKind::Floating ? *Number <= Least : *Number == Least;
  default:
    return *Number == 0;
  }
}

static bool wrapsAlike(const Type &A, const Type &B, Reduction By) {
  if (A.Kind != B.Kind || !isReducible(By, A) || !isReducible(By, B))
    return false;
  return A.Kind == TypeKind::Floating ||
         (A.Size == B.Size &&
          (A.IsSigned == B.IsSigned || By < Reduction::Min));
}

Value convertShare(Proof &P, Value Share, const Node &At, const Type &From,
                   const Type &To) {
  // A gatherer has no operation until something is added to it.
  Reduction By = Share.By == Reduction::None ? Reduction::Min : Share.By;
  if (!Share.IsBallot && !wrapsAlike(From, To, By))
    return junk(P, Share, At,
                "this converts a partial result, which may overflow in one "
                "grouping of the items and not in another");
  return Share;
}

Value completed(Value Share) {
  if (Share.Is != Value::Share || Share.Gatherer || Share.digitsWith(Spread) ||
      Share.Uses[LaneDigit] == MovedShare)
    return Share;
  return {.Number = Share.Number, .Uses = Share.Uses};
}

/// Makes the members of an item hold shares of all its values.
static void spreadOver(Value &Of, Use Which) {
  replace(Of.Uses, Which, Use(Spread));
  Of.Padded = Unused;
}

static void noteRounding(Proof &P, Reduction By, const Node &At,
                         const Type &Of) {
  if (Of.Kind == TypeKind::Floating && !ignoresRepeats(By) && At.NameRange)
    P.Result.Rounding = At.NameRange;
}

/// Adds what one turn contributes to a gatherer. That must be each item once.
static Value gather(Proof &P, Value Grown, Value New, Reduction By,
                    const Node &At, const Type &Of) {
  Use Over = Grown.GrowsOver;
  const Item &Dealt = P.Where.Items[Over];
  bool IsLimited = !Dealt.Reach || P.Now.Known.limitOf(Over) ||
                   (New.Padded == Over && isNeutral(New.Pad, By, Of));
  absorb(New, P.Now.Known.Control, At);
  Use Turn = New.Uses[Dealt.TurnDigit];
  bool Fits = Grown.By == Reduction::None ||
              Grown.digitsWith(Spread) == New.digitsWith(Spread);
  absorb(Grown, New, At);
  if (!Fits || !(Turn == Spread || (Turn == Over && IsLimited)))
    return junk(P, Grown, At,
                "how often this is added depends on the warp size");
  return Grown;
}

Value combine(Proof &P, Value A, Value B, Reduction By, const Node &At,
              const Type &Of) {
  if (A.Is != Value::Share && B.Is != Value::Share)
    return functionOf(P, {A, B}, At);
  if (A.Is != Value::Share || B.Gatherer)
    std::swap(A, B);
  B = settle(P, std::move(B), At);
  auto Suits = [&](const Value &Each) {
    return Each.By == Reduction::None ||
           (Each.By == By && wrapsAlike(*Each.Of, Of, By));
  };
  bool Fits = isReducible(By, Of) && Suits(A) && Suits(B) && !B.Gatherer &&
              B.Uses[LaneDigit] != MovedShare;
  if (A.Gatherer) {
    A = gather(P, std::move(A), B, By, At, Of);
  } else {
    Fits &= B.Is == Value::Share
                ? A.digitsWith(Spread) == B.digitsWith(Spread)
                : ignoresRepeats(By) || isNeutral(B.constant(), By, Of);
    absorb(A, B, At);
  }
  if (!Fits || A.Is == Value::Junk)
    return junk(P, A, At, Mismatch);
  A.Number = P.Where.unknown();
  A.By = By;
  A.Of = &Of;
  A.Padded = Unused;
  A.IsBallot = false;
  return A;
}

Value finishGathering(Proof &P, const Value &Start, Value Grown,
                      const Node &At) {
  if (Grown.By == Reduction::None)
    return Start;
  Use Over = std::exchange(Grown.GrowsOver, Unused);
  spreadOver(Grown, Over);
  Grown.Uses[P.Where.Items[Over].TurnDigit] = Unused;
  Grown.Gatherer = 0;
  return combine(P, Start, completed(Grown), Grown.By, At, *Grown.Of);
}

Value reduceLanes(Proof &P, Value Lanes, Reduction By, const Node &At,
                  const Type &Of) {
  Lanes = settle(P, std::move(Lanes), At);
  Use Held = std::exchange(Lanes.Uses[LaneDigit], Unused);
  Lanes.Number = P.Where.unknown();
  if (Lanes.Is == Value::Junk)
    return Lanes;
  if (!isReducible(By, Of) || Lanes.Gatherer ||
      (Lanes.Is == Value::Share &&
       (Lanes.By != By || !wrapsAlike(*Lanes.Of, Of, By))))
    return junk(P, Lanes, At, Mismatch);
  if (Held == OnlyFirst || (Held == Unused && !ignoresRepeats(By)))
    return junk(P, Lanes, At,
                "these lanes hold no items, so the result depends on their "
                "number");
  if (P.Where.Items[Held].Reach &&
      !(Lanes.Padded == Held && isNeutral(Lanes.Pad, By, Of)))
    return junk(P, Lanes, At,
                "the lanes that have no item take part in this, and their "
                "number depends on the warp size");
  if (Held >= LowLane)
    spreadOver(Lanes, Held);
  noteRounding(P, By, At, Of);
  return completed({.Number = Lanes.Number,
                    .Is = Value::Share,
                    .Uses = Lanes.Uses,
                    .By = By,
                    .Of = &Of});
}

} // namespace wavelift::width
