#include "HostValues.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {

static constexpr unsigned MostSteps = 2000, MostDepth = 100;

static bool isThreadLimit(const Node &N) {
  return N.Name.ends_with_insensitive("maxThreadsPerBlock") ||
         N.Name.ends_with("MAX_THREADS_PER_BLOCK");
}

/// An expression, or the `&size` of a query, that gets the warp size, pinned or
/// not.
static bool readsWarpSize(const Node &N) {
  if (N.Kind == NodeKind::Member)
    return N.Name == "warpSize";
  if (N.Kind == NodeKind::Call)
    return N.Name.starts_with("wavelift::") && N.Name.ends_with("warp_size");
  const Node *Query = N.Parent;
  return Query && Query->Name.ends_with("DeviceGetAttribute") &&
         Query->Children.size() > 2 && (*Query)[1] == &N &&
         (*Query)[2]->Name.ends_with("WarpSize");
}

static std::optional<int64_t> applyToBits(Operator Op, int64_t A, int64_t B) {
  if (B < 0 || !isUInt<32>(A))
    return std::nullopt;
  switch (Op) {
  case Operator::Shl:
    return B < 31 ? std::optional(A << B) : std::nullopt;
  case Operator::Shr:
    return B < 32 ? std::optional(A >> B) : std::nullopt;
  case Operator::Rem:
    return B ? std::optional(A % B) : std::nullopt;
  case Operator::And:
    return A & B;
  case Operator::Or:
    return A | B;
  case Operator::Xor:
    return A ^ B;
  default:
    return std::nullopt;
  }
}

bool HostValues::isSource(const Node &N) const {
  return WantsConstant ? readsWarpSize(N)
                       : any_of(Sources, [&](const WidthSource &S) {
                           return S.Value == &N;
                         });
}

bool HostValues::isExhausted() const { return Steps > MostSteps; }

std::set<Range> HostValues::widthReads() const {
  return HasInexactRead || isExhausted() ? std::set<Range>() : WidthReads;
}

Polynomial HostValues::atom(Meaning New) {
  auto Known = find(Atoms, New);
  if (Known == Atoms.end())
    Known = Atoms.insert(Known, std::move(New));
  return Polynomial::of(Known - Atoms.begin());
}

const Meaning *HostValues::meaningOf(const Polynomial &Value) const {
  for (auto [Index, Each] : enumerate(Atoms))
    if (Value == Polynomial::of(Index))
      return &Each;
  return nullptr;
}

Polynomial HostValues::stored(const Store &Each, unsigned Axis) {
  if (Each.Value)
    return evaluate(*Each.Value, Each.Axis ? 0 : Axis);
  if (isSource(*Each.Site))
    return Width;
  const Node *Query = Each.Site->Parent;
  if (Query && Query->Name.ends_with("DeviceGetAttribute") &&
      Query->Children.size() == 4 && isThreadLimit(*(*Query)[2]))
    return MostThreads;
  bool IsFixed = Each.Site->Kind != NodeKind::Assign ||
                 isFixed(evaluate(*(*Each.Site)[1]));
  return atom(
      {IsFixed ? Meaning::Fixed : Meaning::Unknown, {}, {}, {Each.Site->Site}});
}

Polynomial HostValues::load(Location From, unsigned Axis) {
  bool Carries = any_of(Sources, [&](const WidthSource &Source) {
    return Source.Carriers.contains(From);
  });
  Meaning Opaque{Carries ? Meaning::Unknown : Meaning::Fixed, Axis, {}, From};
  const Function *Owner = Flow.ownerOf(From);
  // A fixed value is followed only a short way, in the hope of a constant.
  bool IsFar = !Carries && (FixedLoads > 3 || Flow.storesTo(From).size() > 6);
  SaveAndRestore Deeper(FixedLoads, FixedLoads + !Carries);
  if (IsFar || is_contained(Loading, From) ||
      (Owner && any_of(Code.occurrences(Code.text(Owner->Where)),
                       [&](TokenRef At) { return isOutOfView(Code, At); })))
    return atom(Opaque);
  SmallVector<Store> Stores;
  for (const Store &Each : Flow.storesTo(From))
    if (Each.Axis.value_or(Axis) == Axis)
      Stores.push_back(Each);
  // A zero, or a dim3's default, only holds the place until the real value.
  auto IsPlaceholder = [&](const Store &Each) {
    const Node *Value = Each.Value;
    if (!Value || Each.Site->Kind == NodeKind::Assign || Owner)
      return false;
    if (!isDim3(*Value))
      return Value->IsConstant && Value->Value == 0;
    return Value->Kind == NodeKind::Call && Value->IsImplicit &&
           (*Value)[1]->IsImplicit && Each.Site->Parent &&
           any_of(Stores, [&](const Store &Other) {
             return Other.Site->Parent == Each.Site->Parent->Parent;
           });
  };
  SmallVector<Polynomial> Values;
  Loading.push_back(From);
  for (const Store &Each : Stores)
    if (Stores.size() == 1 || !IsPlaceholder(Each))
      Values.push_back(stored(Each, Axis));
  Loading.pop_back();
  if (!Values.empty() && all_equal(Values))
    return Values.front();
  if (all_of(Values, [&](const Polynomial &Each) { return isFixed(Each); }))
    Opaque.Is = Meaning::Fixed;
  return atom(Opaque);
}

/// The order of stores is not known, so a variable that is assigned to has no
/// sure value, unless it gets the warp size. Each instance of a template has
/// its own variables.
Polynomial HostValues::loadConstant(const Variable &Var, unsigned Axis) {
  Location From = HostFlow::locationOf(Var);
  Polynomial Unknown = atom({Meaning::Fixed, Axis, {}, From});
  SmallVector<const Node *> Given;
  bool IsAssigned = false;
  for (const Store &Each : Flow.storesTo(From)) {
    if (isSource(Each.Value ? withoutCasts(*Each.Value) : *Each.Site))
      return Width;
    if (!Each.Value || Each.Site->Kind == NodeKind::Assign)
      IsAssigned = true;
    else if (!Each.In || Each.Value->Parent->Var == &Var ||
             Flow.parameterOf(*Each.Value) == &Var)
      Given.push_back(Each.Value);
  }
  if (IsAssigned || Given.empty() || is_contained(Loading, From))
    return Unknown;
  Loading.push_back(From);
  auto Values = map_to_vector(
      Given, [&](const Node *Value) { return evaluate(*Value, Axis); });
  Loading.pop_back();
  return all_equal(Values) ? Values.front() : Unknown;
}

/// HostFlow knows a field only by its name, and a function's result without its
/// arguments. Neither is enough to be sure of a number.
Polynomial HostValues::read(const Node &N, unsigned Axis) {
  if (WantsConstant)
    return N.Kind == NodeKind::VariableRef ? loadConstant(*N.Var, Axis)
                                           : opaque(N);
  Location From = Flow.locationOf(N);
  return From ? load(From, Axis) : opaque(N);
}

Polynomial HostValues::opaque(const Node &N) {
  bool AllFixed =
      FixedLoads || all_of(N.Children, [&](const Node *Child) {
        return !Child || !Child->isExpression() || isFixed(evaluate(*Child));
      });
  return atom({AllFixed ? Meaning::Fixed : Meaning::Unknown, {}, {}, {N.Site}});
}

Polynomial HostValues::arithmetic(const Node &N) {
  Polynomial A = evaluate(*N[0]), B = evaluate(*N[1]);
  std::optional<int64_t> Left = A.constant(), Right = B.constant();
  if (N.Op == Operator::Add || N.Op == Operator::Sub)
    return N.Op == Operator::Add ? A + B : A - B;
  if (N.Op == Operator::Mul && !A.isHuge() && !B.isHuge()) {
    if ((A == Width && Right) || (B == Width && Left))
      Counts.push_back(N[Left ? 0 : 1]);
    return A * B;
  }
  if (std::optional<int64_t> Known = WantsConstant && Left && Right
                                         ? applyToBits(N.Op, *Left, *Right)
                                         : std::nullopt)
    return *Known;
  bool AllFixed = isFixed(A) && isFixed(B);
  if (AllFixed && N.IsConstant)
    return N.Value;
  if (N.Op == Operator::Div && N.Of->Kind == TypeKind::Integer) {
    if (Left && Right > 0)
      return *Left / *Right;
    if (std::optional<Polynomial> Exact = A.dividedBy(B))
      return *Exact;
    return atom({AllFixed ? Meaning::Fixed : Meaning::Quotient, A, B});
  }
  return atom({AllFixed ? Meaning::Fixed : Meaning::Unknown, {}, {}, {N.Site}});
}

Polynomial HostValues::call(const Node &N, unsigned Axis) {
  ArrayRef<const Node *> Operands = N.arguments();
  if (N.Name == "dim3::dim3" && Operands.size() == 3) {
    Polynomial Extent = evaluate(*Operands[Axis]);
    if (Axis == 1 && Extent.constant() > 1)
      Counts.push_back(Operands[Axis]);
    return Extent;
  }
  if (N.Name == "wavelift::rescale_grid")
    return evaluate(*Operands[0], Axis);
  if (N.Name == "wavelift::warps_per_block" && WantsConstant)
    return evaluate(*Operands[0]);
  if (N.Name == "wavelift::warps_per_block")
    return atom({Meaning::Fitted, evaluate(*Operands[0])});
  if (isMinimum(N)) {
    Polynomial A = evaluate(*Operands[0]), B = evaluate(*Operands[1]);
    if (isFixed(A) != isFixed(B))
      return atom({Meaning::Capped, isFixed(A) ? B : A, {}, {N.Site}});
  }
  const Function *F = Code.definitionOf(N.Callee);
  if (const Node *Formula = formulaOf(F)) {
    DenseMap<const Variable *, Polynomial> Bound;
    for (auto [Parameter, Operand] : zip(F->Parameters, Operands))
      Bound[Parameter] = evaluate(*Operand);
    SaveAndRestore Inlined(Arguments, std::move(Bound));
    return evaluate(*Formula);
  }
  return read(N, Axis);
}

Polynomial HostValues::compute(const Node &N, unsigned Axis) {
  if (WantsConstant && N.IsConstant)
    return N.Value;
  if (isSource(N))
    return Width;
  if (N.Kind == NodeKind::Member && isThreadLimit(N) &&
      N[0]->Of->Name == "cudaDeviceProp")
    return MostThreads;
  if (N.Kind == NodeKind::Cast)
    return evaluate(*N[0], Axis);
  if (N.Kind == NodeKind::Binary)
    return arithmetic(N);
  if (N.Kind == NodeKind::Call)
    return call(N, Axis);
  if (std::optional<unsigned> Field = axisOf(N))
    return evaluate(*N[0], *Field);
  if (auto Bound = Arguments.find(N.Var); Bound != Arguments.end())
    return Bound->second;
  Polynomial Value = read(N, Axis);
  return N.IsConstant && isFixed(Value) ? N.Value : Value;
}

Polynomial HostValues::evaluate(const Node &N, unsigned Axis) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MostDepth)
    Steps = MostSteps;
  if (++Steps > MostSteps)
    return atom({Meaning::Unknown});
  Inputs.insert(N.Site);
  std::set<Range> Before = WidthReads;
  Polynomial Value = compute(N, Axis);
  bool IsRead = N.Kind == NodeKind::VariableRef ||
                (N.Kind == NodeKind::Member && !axisOf(N)) || isSource(N);
  if (IsRead && Value == Width && !isDim3(N) && !Arguments.contains(N.Var)) {
    WidthReads = std::move(Before);
    WidthReads.insert(N.Site);
    HasInexactRead |= !N.SiteIsExact;
  }
  return Value;
}

Polynomial HostValues::extent(const HostLaunch &Launch, const Node *Written,
                              StringRef Field, unsigned Axis) {
  if (Written)
    return Axis == 0 || isDim3(*Written) ? evaluate(*Written, Axis) : 1;
  return load({Launch.Parameters.Declared, Launch.Parameters.Key, Field}, Axis);
}

std::optional<int64_t> HostValues::constantOf(const Program &Code,
                                              const Node &N, unsigned Axis) {
  HostValues Values(Code, Code.facts<findHostFlow>(), {});
  Values.WantsConstant = true;
  Values.Width = 32;
  return Axis == 0 || isDim3(N) ? Values.evaluate(N, Axis).constant() : 1;
}

} // namespace wavelift
