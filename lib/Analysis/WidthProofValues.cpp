// Expressions and memory.

#include "WidthProof.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {

static constexpr unsigned MostSteps = 100'000, MostDepth = 200;
/// The Depth of a pointer that no longer follows its array's subscripts.
static constexpr unsigned Adrift = 100;

static bool isArray(const Node &N) { return N.Of->Kind == TypeKind::Array; }

static bool isAddress(const Node &N) {
  return isArray(N) || N.Of->Kind == TypeKind::Pointer;
}

static bool isInMemory(const Variable &V) {
  return V.Class == Storage::Shared || V.Class == Storage::DynamicShared ||
         V.Class == Storage::Global || V.Of->Kind == TypeKind::Array;
}

static bool isShared(const Variable *V) {
  return V &&
         (V->Class == Storage::Shared || V->Class == Storage::DynamicShared);
}

void WidthProver::Value::absorb(const Value &Other) {
  Across = std::max(Across, Other.Across);
  IsPartial |= Other.IsPartial;
  Varies |= Other.Varies || LaneAlgebra::hasLane(Other.Number);
  Ranks |= Other.Ranks;
  if (LaneAlgebra::isFixed(Other.Number))
    Ranks |= LaneAlgebra::ranksOf(Other.Number);
  OnlyFirst |= Other.OnlyFirst;
  IsWarpShare |= Other.IsWarpShare;
  IsSlot |= Other.IsSlot;
  HasTurns |= Other.HasTurns;
  IsGathered |= Other.IsGathered;
  IsGrowing |= Other.IsGrowing;
  IsPadded |= Other.IsPadded;
  Spoiled |= Other.Spoiled;
}

void WidthProver::doubt(const Node &Where, const Twine &Why) {
  if (!Proof.Doubt && !Now.IsDead)
    Proof.Doubt = Note{Where.Site, Why.str()};
}

bool WidthProver::isTooLarge(const Node &N) {
  if (++Steps <= MostSteps && Depth <= MostDepth)
    return false;
  doubt(N, "this kernel is too large to follow");
  return true;
}

WidthProver::Value WidthProver::fresh(const Value &From) {
  Value New{Algebra.fixed()};
  New.absorb(From);
  return New;
}

/// Turns a position into data, which it must be an item for.
WidthProver::Value WidthProver::settle(Value Of, const Node &Where) {
  if (LaneAlgebra::isFixed(Of.Number))
    return Of;
  std::optional<Item> Found = Algebra.itemOf(Of.Number, Now.Known);
  if (!Found)
    doubt(Where, "this value would differ at 64 lanes");
  else if (!all_of(Found->NeedBounds, [&](const Polynomial &Part) {
             return is_contained(Now.Known.Bounded, Part);
           }))
    doubt(Where, "this index is not compared with a limit, and would reach "
                 "further at 64 lanes");
  Value Settled = fresh(Of);
  if (Found) {
    Settled.Across = std::max(Settled.Across, Found->Across);
    Settled.Ranks |= Found->Ranks;
  }
  return Settled;
}

WidthProver::Value WidthProver::arithmetic(const Node &N, Operator Op,
                                           const Value &A, const Value &B) {
  const Polynomial &X = A.Number, &Y = B.Number;
  std::optional<Polynomial> Exact;
  std::optional<int64_t> Shift = Y.constant();
  if (Op == Operator::Add || Op == Operator::Sub)
    Exact = Op == Operator::Add ? X + Y : X - Y;
  else if (Op == Operator::Mul)
    Exact = X * Y;
  else if (Op == Operator::Shl && Shift >= 0 && Shift < 32)
    Exact = X * (int64_t(1) << *Shift);
  else if (X == Algebra.Width &&
           ((Op == Operator::Div && Y == 2) || (Op == Operator::Shr && Y == 1)))
    Exact = Algebra.HalfWidth;
  else if (Y + (Op == Operator::And) == Algebra.Width)
    if (auto Parts = Algebra.splitByWidth(X))
      if (Op == Operator::Div || Op == Operator::Rem || Op == Operator::And)
        Exact = Op == Operator::Div ? Parts->first : Parts->second;
  if (Exact && N.Of->Kind == TypeKind::Integer && !Exact->isHuge()) {
    Value Result = A, Other = B;
    Other.Number = 0;
    Result.absorb(Other);
    Result.Number = *Exact;
    applyTo(Result, N, Op, A, B);
    return Result;
  }
  Value Result = fresh(settle(A, N));
  Result.absorb(settle(B, N));
  if (Op == Operator::Div && Y == Algebra.Width)
    Result.Varies = false;
  applyTo(Result, N, Op, A, B);
  return Result;
}

WidthProver::Value WidthProver::offset(Value Pointer, const Value &Index,
                                       const Node &Where) {
  const Polynomial &Number = Index.Number;
  if (Index.IsPartial)
    doubt(Where, "this index depends on how the work is shared among lanes");
  Access Kind = Access::Other;
  if (isShared(Pointer.Base) && !LaneAlgebra::isFixed(Number)) {
    if (!Algebra.Warps.constant() &&
        (Number == Algebra.Warp || is_contained(Now.Known.BelowWarps, Number)))
      Kind = Access::PerWarp;
    else if (Number == Algebra.Lane && !Now.Known.HasLowLane)
      Kind = Access::PerLane;
  }
  if (isShared(Pointer.Base) && Number != 0) {
    auto Known = find_if(Dimensions, [&](const Dimension &Each) {
      return Each.Array == Pointer.Base && Each.Depth == Pointer.Depth;
    });
    if (Known == Dimensions.end())
      Known = Dimensions.insert(Known, {Pointer.Base, Pointer.Depth, {}});
    Known->Uses.emplace(Kind, &Where);
  }
  Pointer.absorb(Kind == Access::Other ? settle(Index, Where) : Index);
  if (isShared(Pointer.Base)) {
    Pointer.IsOwnSlot |= Number == Algebra.Warp;
    Pointer.IsSlot |= is_contained(Now.Known.BelowWarps, Number);
  }
  return Pointer;
}

/// A pointer to what the expression designates.
WidthProver::Value WidthProver::address(const Node &N) {
  if (N.Kind == NodeKind::Index && isAddress(*N[0])) {
    Value Pointer = evaluate(*N[0]);
    Pointer = offset(Pointer, evaluate(*N[1]), *N[1]);
    ++Pointer.Depth;
    return Pointer;
  }
  if (N.Op == Operator::Dereference)
    return evaluate(*N[0]);
  if (N.Kind == NodeKind::Member) {
    Value Object = address(*N[0]);
    Object.Depth = Adrift;
    return Object;
  }
  if (N.Kind == NodeKind::VariableRef && N.Var->Of->Kind == TypeKind::Reference)
    return Now.Variables.lookup(N.Var);
  Value Pointer = fresh();
  if (N.Kind != NodeKind::VariableRef)
    Pointer.absorb(data(N));
  else if (N.Var->Class != Storage::Global)
    Pointer.Base = N.Var;
  return Pointer;
}

WidthProver::Value WidthProver::load(const Value &Address, const Node &Where) {
  if (isShared(Address.Base))
    return loadShared(Address, Where);
  Value Loaded = fresh(Address);
  if (!Address.Base)
    return Loaded;
  Value Held = Now.Variables.lookup(Address.Base);
  if (Address.Depth == 0)
    return Held;
  Loaded.absorb(Held);
  if (!LaneAlgebra::isFixed(Held.Number))
    Loaded.Number = Algebra.Mixed;
  return Loaded;
}

void WidthProver::store(const Value &Address, const Value &New,
                        const Node &Where) {
  Value Data = fresh(settle(New, Where));
  if (isShared(Address.Base))
    return storeShared(Address, Data, Where);
  if (!Address.Base)
    return storeGlobal(Address, Data, Where);
  Value &Held = Now.Variables[Address.Base];
  Data.absorb(Now.Known.Control);
  Data.absorb(Held);
  Held = Data;
}

void WidthProver::write(const Node &Target, const Value &New) {
  const Variable *V =
      Target.Kind == NodeKind::VariableRef ? Target.Var : nullptr;
  Value Address = address(Target);
  if (V && Address.Base && Address.Depth == 0 && !isInMemory(*Address.Base))
    Now.Variables[Address.Base] = New;
  else
    store(Address, New, Target);
}

WidthProver::Value WidthProver::assign(const Node &N) {
  bool IsStep = N.Kind == NodeKind::Unary;
  Value New = IsStep ? Value{1} : evaluate(*N[1]);
  Operator Op =
      !IsStep ? N.Op
      : N.Op == Operator::PreIncrement || N.Op == Operator::PostIncrement
          ? Operator::Add
          : Operator::Sub;
  Value Old;
  if (Op != Operator::None) {
    Old = evaluate(*N[0]);
    New = isAddress(N) ? offset(Old, New, N) : arithmetic(N, Op, Old, New);
    New.Depth = isAddress(N) ? Adrift : 0;
  }
  write(*N[0], New);
  return N.Op >= Operator::PostIncrement ? Old : New;
}

/// The result of an operation on one value, which \p Keeps some Folds right.
WidthProver::Value WidthProver::convert(const Value &From, unsigned Keeps) {
  Value Result = fresh(From);
  if (Result.isShare())
    Result.spoilAllBut(Keeps);
  return Result;
}

WidthProver::Value WidthProver::cast(const Node &N) {
  Value Operand = evaluate(*N[0]);
  if (isAddress(N)) {
    Operand.Depth = Adrift;
    return Operand;
  }
  bool IsInteger = N.Of->Kind == TypeKind::Integer;
  if (Operand.Number == 0 || Operand.Number == 1 ||
      (IsInteger && N.Of->Size >= 4 && N[0]->Of->Kind != TypeKind::Floating))
    return Operand;
  bool Rounds = IsInteger || N.Of->Kind == TypeKind::Bool;
  return convert(settle(Operand, N), Rounds ? ByMin | ByMax : ByAnything);
}

WidthProver::Value WidthProver::unary(const Node &N) {
  if (N.Op == Operator::Dereference)
    return isArray(N) ? address(N) : load(address(N), N);
  if (N.Op != Operator::AddressOf)
    return N.Op >= Operator::PreIncrement
               ? assign(N)
               : convert(data(*N[0]), N.Op == Operator::Negate ? BySum : 0);
  Value Pointer = address(*N[0]);
  if (N[0]->Kind != NodeKind::VariableRef)
    Pointer.Depth = Adrift;
  return Pointer;
}

/// A conditional expression, or a condition whose value is used.
WidthProver::Value WidthProver::choose(const Node &N) {
  bool HasArms = N.Kind == NodeKind::Conditional;
  Path Before = Now.Known;
  State Other = test(HasArms ? *N[0] : N);
  std::optional<Value> Result;
  for (unsigned Arm : {1, 2}) {
    Value Each = HasArms ? data(*N[Arm]) : fresh();
    if (isPadding(Now.Known, Other.Known)) {
      (HasArms ? Value(Each) : Value{Arm == 1}).repeatIn(Each);
      Each.IsPadded = true;
    }
    Each.absorb(Now.Known.Control);
    if (!Now.IsDead)
      Result = Result ? merge(*Result, Each) : Each;
    std::swap(Now, Other);
  }
  Now = join(std::move(Now), Other);
  resume(Before);
  return Result.value_or(fresh());
}

static bool isCondition(const Node &N) {
  return N.Op == Operator::Not ||
         (N.Op >= Operator::Less && N.Op <= Operator::LogicalOr);
}

WidthProver::Value WidthProver::evaluate(const Node &N) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (isTooLarge(N))
    return fresh();
  if (N.IsConstant)
    return {N.Value};
  if (std::optional<int64_t> Unit = neutralValue(Code, N))
    return {*Unit};
  if (N.Kind == NodeKind::Conditional || isCondition(N))
    return choose(N);
  switch (N.Kind) {
  case NodeKind::Builtin:
    Proof.Sites.insert(N.NameRange);
    return {Algebra.builtin(N.Name)};
  case NodeKind::VariableRef:
    if (!isInMemory(*N.Var) && N.Var->Of->Kind != TypeKind::Reference)
      return Now.Variables.try_emplace(N.Var, fresh()).first->second;
    [[fallthrough]];
  case NodeKind::Member:
    return isArray(N) ? address(N) : load(address(N), N);
  case NodeKind::Index:
    if (!isAddress(*N[0]))
      break;
    return isArray(N) ? address(N) : load(address(N), N);
  case NodeKind::Unary:
    return unary(N);
  case NodeKind::Assign:
    return assign(N);
  case NodeKind::Binary: {
    Value Left = evaluate(*N[0]), Right = evaluate(*N[1]);
    if (N.Op == Operator::Comma)
      return Right;
    if (!isAddress(N))
      return arithmetic(N, N.Op, Left, Right);
    Value Pointer =
        isAddress(*N[0]) ? offset(Left, Right, N) : offset(Right, Left, N);
    Pointer.Depth = Adrift;
    return Pointer;
  }
  case NodeKind::Cast:
    return cast(N);
  case NodeKind::Call:
    return call(N);
  case NodeKind::Literal:
  case NodeKind::FunctionRef:
  case NodeKind::This:
  case NodeKind::InitList:
    break;
  default:
    doubt(N, "this construct is not followed");
    return fresh();
  }
  Value All = fresh();
  for (const Node *Child : N.Children)
    All.absorb(data(*Child));
  return All;
}

void WidthProver::checkArrays() {
  for (const auto &[Array, Subscript, Uses] : Dimensions) {
    const auto &[Kind, Use] = *Uses.begin();
    if (Kind == Access::Other)
      continue;
    const Node *Extent =
        Subscript < Array->Extents.size() ? Array->Extents[Subscript] : nullptr;
    int64_t Slots = Extent && Extent->IsConstant ? Extent->Value : 0;
    int64_t Needed = Kind == Access::PerLane ? 64 : Shape.Threads / 32;
    if (Extent && Extent->Var && Extent->Var->Name == "max_warp_size")
      Slots = 64;
    if (Kind == Access::PerWarp && Uses.size() > 1 && Slots == Needed)
      Proof.SlotsOfNarrowWarps = Uses.rbegin()->second->Site;
    bool IsShared = any_of(Dimensions, [&](const Dimension &Other) {
      return Other.Array == Array && Other.Depth >= Adrift;
    });
    if (Uses.size() > 1 || IsShared)
      doubt(*Uses.rbegin()->second,
            "'" + Array->Name + "' has a slot for each " +
                (Kind == Access::PerLane ? "lane" : "warp") +
                ", but is also indexed as if their number were fixed");
    else if (Slots >= Needed && Slots)
      continue;
    else if (Slots == Needed / 2 && Slots && Extent->SiteIsExact)
      Proof.Repairs.insert({Kind == Access::PerLane ? WidthRepair::LaneArray
                                                    : WidthRepair::WarpArray,
                            Extent->Site, Needed});
    else
      doubt(*Use, "'" + Array->Name + "' may be too small at another width");
  }
}

WidthProof WidthProver::run(const Function &Kernel) {
  for (const Variable *Parameter : Shape.WidthParameters)
    Now.Variables[Parameter] = {Algebra.Width};
  for (const auto &[Parameter, Argument] : Shape.Arguments)
    Now.Variables[Parameter] = {Algebra.fromLaunch(Argument)};
  Exit End;
  Returns = &End;
  Stack.push_back(&Kernel);
  execute(Kernel.Body);
  Returns = nullptr;
  Now.IsDead = false;
  checkArrays();
  return std::move(Proof);
}

WidthProof proveAnyWidth(const Program &Code, const Function &Kernel,
                         const LaunchShape &Shape) {
  return WidthProver(Code, Shape).run(Kernel);
}

} // namespace wavelift
