// Splits a path at a condition, and joins paths again. A condition may be
//
//   x[i] > 0      Data: at both widths it picks the same items;
//   i < n         a limit that both widths reach. Below it they have the same
//                 items, and the members beyond it are padding;
//   lane == 0     the choice of one member. What it alone computes has a
//   warp == 0     meaning only there, and the others may do nothing;
//   lane < warps  the choice of one lane for each warp of the block.
//
// Under any other condition nothing may be loaded or stored.

#include "Proof.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

std::vector<Cell> differences(const State &A, const State &B) {
  std::vector<Cell> Found;
  for (const auto &[Where, Held] : A.Cells)
    if (auto Other = B.Cells.find(Where);
        Other == B.Cells.end() ||
        (Other->second != Held && *Other->second != *Held))
      Found.push_back(Where);
  for (Cell Where : make_first_range(B.Cells))
    if (!A.Cells.contains(Where))
      Found.push_back(Where);
  return Found;
}

using Joiner = function_ref<Value(Cell, const Value &, const Value &)>;

static State joinWith(Proof &P, State A, const State &B, const Node &At,
                      Joiner Join) {
  if (A.IsDead || B.IsDead)
    return A.IsDead ? B : A;
  std::vector<std::pair<Cell, Value>> Joined;
  for (Cell Each : differences(A, B))
    Joined.emplace_back(
        Each, Join(Each, lookUp(P, A, Each, At), lookUp(P, B, Each, At)));
  for (auto &[Where, New] : Joined)
    A.set(Where, std::move(New));
  for (const auto &Each : B.Open)
    if (!is_contained(A.Open, Each))
      A.Open.push_back(Each);

  Path &Known = A.Known;
  absorb(Known.Control, B.Known.Control, At);
  absorb(Known.Filter, B.Known.Filter, At);
  erase_if(Known.Limits, [&](const Path::Limit &Each) {
    const Path::Limit *Other = B.Known.limitOf(Each.Of);
    return !Other || Other->Below != Each.Below;
  });
  for (auto [Mine, Theirs] : zip(Known.Has, B.Known.Has))
    Mine = Mine == Theirs ? Mine : Path::All;
  return A;
}

State join(Proof &P, State A, const State &B, const Node &At) {
  Value Control = A.Known.Control;
  absorb(Control, B.Known.Control, At);
  return joinWith(P, std::move(A), B, At,
                  [&](Cell, const Value &X, const Value &Y) {
                    return choose(P, X, Y, Control, At);
                  });
}

void narrow(Proof &P, const Value &Condition, const Node &At) {
  absorb(P.Now.Known.Control, Condition, At);
  absorb(P.Now.Known.Filter, Condition, At);
}

void jump(Proof &P, Exit &To, const Node &At) {
  if (P.Dealt.size() > To.Dealings)
    P.reject(At, "which items are skipped here depends on the warp size");
  To.Joined = join(P, std::move(To.Joined), P.Now, At);
  P.Now.IsDead = true;
  ++To.Jumps;
  ++P.OpenJumps;
}

void arrive(Proof &P, Exit &From, const Node &At) {
  P.Now = join(P, std::move(P.Now), From.Joined, At);
  P.OpenJumps -= From.Jumps;
}

static void runArms(Proof &P, const Node &At, Action Then, Action Else,
                    Joiner Join) {
  State Other = P.Now;
  const Path Before = P.Now.Known;
  unsigned JumpsBefore = P.OpenJumps;
  Then();
  std::swap(P.Now, Other);
  Else();
  P.Now = joinWith(P, std::move(Other), P.Now, At, Join);
  if (P.OpenJumps == JumpsBefore)
    P.Now.Known = Before;
}

static void branchOnData(Proof &P, const Node &At, const Value &Operand,
                         Action Then, Action Else) {
  Value Control = functionOf(P, Operand, At);
  runArms(
      P, At, [&] { narrow(P, Control, At), Then(); },
      [&] { narrow(P, Control, At), Else(); },
      [&](Cell, const Value &A, const Value &B) {
        return choose(P, A, B, Control, At);
      });
}

/// The control of the members that a choice leaves over.
static Value leftOver(Proof &P, Digit Which, const Node &At) {
  Value Rest;
  Rest.Uses[Which] = Garbled;
  return junk(P, Rest, At,
              "which threads fail this test depends on the warp size");
}

static void branchOnFirst(Proof &P, const Node &At, Digit Which, Action Then,
                          Action Else) {
  if (P.Now.Known.Has[Which] == Path::First ||
      (Which == WarpDigit && P.Where.Warps == 1))
    return Then();
  auto Join = [&](Cell Where, Value First, const Value &) {
    // One member's store to a slot is there for all that share the slot.
    if (Where.Offset ==
        (Which == LaneDigit ? Cell::WarpSlots : Cell::LaneSlots))
      return First;
    First = settle(P, std::move(First), At);
    Value Only;
    Only.Uses[Which] = OnlyFirst;
    if (First.Uses[Which] == OwnWarp)
      First.Uses[Which] = Unused;
    absorb(First, Only, At);
    First.Number = P.Where.unknown();
    return First;
  };
  runArms(
      P, At, [&] { P.Now.Known.Has[Which] = Path::First, Then(); },
      [&] { narrow(P, leftOver(P, Which, At), At), Else(); }, Join);
}

static Value padded(Value Both, const Value &Beyond, Use Which) {
  if (std::optional<double> Pad = Beyond.padFor(Which);
      Pad && Both.digitsWith(Which)) {
    Both.Padded = Which;
    Both.Pad = *Pad;
  }
  return Both;
}

static void branchBelowWarps(Proof &P, const Node &At, Action Then,
                             Action Else) {
  const Polynomial &Warps = P.Where.Warps;
  auto Join = [&](Cell, const Value &Below, const Value &Beyond) {
    Use Held = Below.Uses[LaneDigit];
    Value Control;
    if (Held != MovedShare && Held != MovedGridWarp)
      Held = LowLane;
    Control.Uses[LaneDigit] = Held;
    if (Held == LowLane && !Warps.constant())
      Control = leftOver(P, LaneDigit, At);
    return padded(choose(P, Below, Beyond, Control, At), Beyond, Held);
  };
  auto Enter = [&] {
    Path &Known = P.Now.Known;
    if (Known.Has[LaneDigit] == Path::All)
      Known.Has[LaneDigit] = Path::BelowWarpCount;
    for (Use Each : {MovedShare, MovedGridWarp, LowLane})
      if (Each != LowLane || Warps.constant())
        Known.Limits.push_back({Each, 1, Warps});
    Then();
  };
  runArms(
      P, At, Enter, [&] { narrow(P, leftOver(P, LaneDigit, At), At), Else(); },
      Join);
}

/// The limit that `Difference < 0` sets for an item that has none yet, if both
/// widths reach it and all the item's members agree on it.
static std::optional<Path::Limit> limitIn(Proof &P, const Value &Difference,
                                          const Node &At) {
  std::optional<Parts> Found = P.Where.split(Difference.Number, P.Dealt);
  for (const auto &[Which, Factor] : Found.value_or(Parts()).Multiples) {
    const Item &Tested = P.Where.Items[Which];
    if ((!Tested.Reach && Which != GridWarp) || P.Now.Known.limitOf(Which) ||
        !isPositive(Factor))
      continue;
    Value Below = Difference;
    Below.Number = Factor * Tested.Index - Difference.Number;
    if (Tested.Digits & ~settle(P, Below, At).digitsWith(Unused))
      continue;
    if (Tested.Reach) {
      Polynomial Margin = Factor * *Tested.Reach - Tested.Factor * Below.Number;
      // The count that a grid covers is a size, and so are its parts.
      bool IsOfGrid = Which == GridThread || Which == GridWarp;
      if (!(Margin.constant() >= 0 || (IsOfGrid && isPositive(Margin))))
        continue;
    }
    return Path::Limit{Which, Factor, Below.Number};
  }
  return std::nullopt;
}

static void branchOnLimit(Proof &P, const Node &At, const Value &Difference,
                          Action Then, Action Else) {
  std::optional<Path::Limit> Limit = limitIn(P, Difference, At);
  if (!Limit)
    return branchOnData(P, At, Difference, Then, Else);
  Value Control = functionOf(P, Difference, At);
  auto Enter = [&] {
    Path &Known = P.Now.Known;
    Known.Limits.push_back(*Limit);
    absorb(Known.Control, Control, At);
    if (Limit->Of != GridWarp)
      absorb(Known.Filter, Control, At);
    Then();
  };
  runArms(
      P, At, Enter, [&] { narrow(P, Control, At), Else(); },
      [&](Cell, const Value &Below, const Value &Beyond) {
        return padded(choose(P, Below, Beyond, Control, At), Beyond, Limit->Of);
      });
}

/// Whether the value is just the position that its number shows.
static bool isPosition(const Value &Of) {
  return Of.Is == Value::Data && Of.Uses == decltype(Of.Uses)();
}

static void branchOnNegative(Proof &P, const Node &At, Value Difference,
                             Action Then, Action Else) {
  const Positions &Where = P.Where;
  Polynomial &Gap = Difference.Number;
  if (Positions::falls(Gap) || Gap == Where.Width - Where.Threads - 1) {
    Gap = Gap * -1 - 1;
    std::swap(Then, Else);
  }
  if (!isPosition(Difference))
    return branchOnLimit(P, At, Difference, Then, Else);
  if (std::optional<int64_t> Known = Gap.constant())
    return *Known < 0 ? Then() : Else();
  if (Gap == Where.Threads - Where.Width)
    return Else();
  if (Gap == Where.Lane - Where.Width)
    return Then();
  if (Gap == Where.Lane - Where.Warps)
    return branchBelowWarps(P, At, Then, Else);
  // A test of the thread's index against at most a warp is one of its lane.
  Polynomial Below = Where.Thread - Gap;
  std::optional<int64_t> Count = Below.constant();
  if (Where.Thread == Where.Lane ||
      !(Below == Where.Width || Below == Where.Warps ||
        (Count && *Count <= 32 && !Where.keepsThreads())))
    return branchOnLimit(P, At, Difference, Then, Else);
  branchOnFirst(
      P, At, WarpDigit,
      [&] { branchOnNegative(P, At, {Where.Lane - Below}, Then, Else); }, Else);
}

static void branchOnZero(Proof &P, const Node &At, const Value &Difference,
                         Action Then, Action Else) {
  if (std::optional<double> Known = Difference.constant())
    return *Known == 0 ? Then() : Else();
  auto Is = [&](const Polynomial &Position) {
    return isPosition(Difference) && (Difference.Number == Position ||
                                      Difference.Number == Position * -1);
  };
  auto OnLane = [&] { branchOnFirst(P, At, LaneDigit, Then, Else); };
  if (Is(P.Where.Lane))
    OnLane();
  else if (Is(P.Where.Warp))
    branchOnFirst(P, At, WarpDigit, Then, Else);
  else if (Is(P.Where.Thread))
    branchOnFirst(P, At, WarpDigit, OnLane, Else);
  else
    branchOnData(P, At, Difference, Then, Else);
}

static Value subtract(Proof &P, const Node &Left, const Node &Right) {
  Value A = evaluate(P, Left), B = evaluate(P, Right);
  const Node &At = *Left.Parent;
  if (A.Base == B.Base)
    A.Base = B.Base = nullptr;
  if (A.Is != Value::Data || B.Is != Value::Data || A.Base || B.Base ||
      Left.Of->Kind == TypeKind::Floating)
    return functionOf(P, {A, B}, At);
  Value Difference{.Number = A.Number - B.Number, .Uses = A.Uses};
  absorb(Difference, B, At);
  return Difference;
}

std::optional<Value> differenceOf(Proof &P, const Node &N) {
  if (N.Kind != NodeKind::Binary || N.Op < Operator::Less ||
      N.Op > Operator::GreaterEqual)
    return std::nullopt;
  bool IsLess = N.Op == Operator::Less || N.Op == Operator::LessEqual;
  Value Difference = subtract(P, *N[0], *N[1]);
  Difference.Number =
      Difference.Number * (IsLess ? 1 : -1) - (N.Op >= Operator::LessEqual);
  return Difference;
}

void branch(Proof &P, const Node &N, Action Then, Action Else) {
  SaveAndRestore Deeper(P.Depth, P.Depth + 1);
  if (P.isOver(N))
    return;
  if (N.IsConstant)
    return N.Value ? Then() : Else();
  if (N.Kind == NodeKind::Cast &&
      (N.Of->Kind == TypeKind::Bool || N[0]->Of->Kind == TypeKind::Bool))
    return branch(P, *N[0], Then, Else);
  switch (N.Op) {
  case Operator::Not:
    return branch(P, *N[0], Else, Then);
  case Operator::LogicalAnd:
    return branch(P, *N[0], [&] { branch(P, *N[1], Then, Else); }, Else);
  case Operator::LogicalOr:
    return branch(P, *N[0], Then, [&] { branch(P, *N[1], Then, Else); });
  case Operator::Equal:
    return branchOnZero(P, N, subtract(P, *N[0], *N[1]), Then, Else);
  case Operator::NotEqual:
    return branchOnZero(P, N, subtract(P, *N[0], *N[1]), Else, Then);
  default:
    break;
  }
  if (std::optional<Value> Difference = differenceOf(P, N))
    return branchOnNegative(P, N, std::move(*Difference), Then, Else);
  branchOnZero(P, N, evaluate(P, N), Else, Then);
}

} // namespace wavelift::width
