#include "LaneValue.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"
#include <numeric>

using namespace llvm;

namespace wavelift::lockstep {

uint64_t hashText(StringRef Text) { return xxh3_64bits(Text); }

static constexpr unsigned SpaceShift = 56;
static constexpr unsigned ObjectShift = 36;
/// Keeps an address that is before its object's start within that object.
static constexpr int64_t Bias = int64_t(1) << (ObjectShift - 1);

Address Address::decode(int64_t Offset) {
  int64_t Tag = Offset >> SpaceShift;
  if (Tag != int64_t(Space::Shared) && Tag != int64_t(Space::Local))
    return {};
  return {Space(Tag), uint32_t(Offset >> ObjectShift) & 0xfffff,
          (Offset & (2 * Bias - 1)) - Bias};
}

int64_t Address::encode() const {
  return (int64_t(In) << SpaceShift) + (int64_t(Object) << ObjectShift) + Bias +
         Byte;
}

bool isSharedAddress(const Term &Each) {
  // Few other numbers name one of the first objects.
  constexpr int64_t First = int64_t(Space::Shared) << SpaceShift;
  constexpr uint64_t Span = uint64_t(1024) << ObjectShift;
  return uint64_t(Each.Offset) - First < Span;
}

bool holdsAddress(const Value &V) {
  return (V->Origins & HidesAddress) || any_of(V->Lanes, isSharedAddress) ||
         any_of(make_second_range(V->Fields), holdsAddress);
}

bool ValueData::unknownsDiffer() const {
  return Stride != 0 && any_of(Lanes, [&](const Term &Each) {
           return Each.Unknown != Lanes[0].Unknown;
         });
}

Value finish(Draft New) {
  if (all_equal(New->Lanes))
    New->Lanes.truncate(1);
  if (all_of(New->Lanes, [](const Term &Each) { return Each.isKnown(); }))
    New->Stride = 0;
  else if (New->Stride == 0)
    New->Stride = 1;
  if ((New->Origins & Scattered) && !New->unknownsDiffer())
    New->Origins &= ~Scattered;
  return New;
}

Value known(int64_t Number) {
  return generate(1, 0, [&](unsigned) { return Term{0, Number}; });
}

Value unknown(uint64_t Seed, uint8_t Origins) {
  return generate(1, Origins, [&](unsigned) { return Term{mix(Seed), 0}; });
}

static void absorb(Draft &Into, const Value &Operand) {
  Into->Origins |= Operand->Origins;
  if (Into->Lanes.size() < Operand->Lanes.size())
    Into->Lanes.resize(Operand->Lanes.size(), Term(Into->Lanes[0]));
  for (auto [Lane, Each] : enumerate(Into->Lanes))
    Each.Unknown =
        mix(Each.Unknown + (*Operand)[Lane].Offset, (*Operand)[Lane].Unknown);
  for (const auto &Field : Operand->Fields)
    absorb(Into, Field.second);
}

static Draft hashOf(uint64_t Seed, ArrayRef<Value> Operands, uint8_t Origins) {
  Draft New = new ValueData;
  New->Origins = Origins | Scattered;
  New->Lanes.push_back({mix(Seed), 0});
  for (const Value &Operand : Operands)
    absorb(New, Operand);
  return New;
}

Value opaque(uint64_t Seed, ArrayRef<Value> Operands, uint8_t Origins) {
  if (any_of(Operands, holdsAddress))
    Origins |= HidesAddress;
  return finish(hashOf(Seed, Operands, Origins));
}

Value contentsOf(uint64_t Seed, const Value &Pointer) {
  Draft New = hashOf(Seed, Pointer, FromMemory);
  New->Origins &= ~(HidesAddress | Scaled | Spread);
  return finish(std::move(New));
}

Value withoutOrigins(const Value &V, uint8_t Origins) {
  if (!(V->Origins & Origins))
    return V;
  Draft New = new ValueData(*V);
  New->Origins &= ~Origins;
  return New;
}

bool same(const Value &A, const Value &B) {
  auto SameField = [](const auto &X, const auto &Y) {
    return X.first == Y.first && same(X.second, Y.second);
  };
  return A == B || (A && B && A->Lanes == B->Lanes &&
                    llvm::equal(A->Fields, B->Fields, SameField));
}

template <typename Callback>
static Draft zip(const Value &A, const Value &B, Callback &&Compute) {
  Draft New = new ValueData;
  New->Origins = A->Origins | B->Origins;
  unsigned Count = std::max(A->Lanes.size(), B->Lanes.size());
  New->Lanes.resize_for_overwrite(Count);
  for (unsigned Lane = 0; Lane != Count; ++Lane)
    New->Lanes[Lane] = Compute((*A)[Lane], (*B)[Lane]);
  return New;
}

static Term plus(Term A, Term B) {
  return {A.Unknown + B.Unknown, int64_t(uint64_t(A.Offset) + B.Offset)};
}
static Term minus(Term A, Term B) {
  return {A.Unknown - B.Unknown, int64_t(uint64_t(A.Offset) - B.Offset)};
}
static Term times(Term A, Term B) {
  return {A.Unknown * (B.Unknown + B.Offset) + B.Unknown * A.Offset,
          int64_t(uint64_t(A.Offset) * B.Offset)};
}

/// What the whole value is a multiple of, in every lane.
static uint64_t divisorOf(const Value &V) {
  uint64_t Divisor = V->Stride;
  for (const Term &Each : V->Lanes) {
    Divisor = std::gcd(Divisor, AbsoluteValue(Each.Offset));
    if (Divisor == 1)
      break;
  }
  return Divisor;
}

static uint64_t strideOfProduct(const Value &A, const Value &B) {
  auto Part = [](const Value &X, const Value &Y) -> uint64_t {
    if (X->Stride == 0)
      return 0;
    uint64_t Product = SaturatingMultiply(X->Stride, divisorOf(Y));
    return isUInt<30>(Product) ? Product : X->Stride;
  };
  return std::gcd(Part(A, B), Part(B, A));
}

/// Whether `Difference < 0`. Only the multiple of the stride that the offset
/// holds can matter, which shows that a padded loop's test is uniform.
static Term isNegative(Term Difference, int64_t Stride) {
  if (Difference.isKnown())
    return {0, Difference.Offset < 0};
  if (int64_t(Difference.Unknown) < 0)
    return minus({0, 1}, isNegative(minus({0, -1}, Difference), Stride));
  return {mix(Difference.Unknown, divideFloorSigned(Difference.Offset, Stride)),
          0};
}

static Term isZero(Term Difference, int64_t Stride) {
  if (Difference.isKnown() || Difference.Offset % Stride != 0)
    return {0, Difference.isZero()};
  if (int64_t(Difference.Unknown) < 0)
    Difference = minus({}, Difference);
  return {mix(Difference.hash()), 0};
}

static Value compare(Operator Op, const Value &A, const Value &B,
                     bool IsUnsigned) {
  int64_t Stride = std::max<int64_t>(std::gcd(A->Stride, B->Stride), 1);
  Draft New = zip(A, B, [&](Term X, Term Y) -> Term {
    if (Op == Operator::Equal)
      return isZero(minus(X, Y), Stride);
    if (!X.isKnown() || !Y.isKnown())
      return isNegative(minus(X, Y), Stride);
    return {0, IsUnsigned ? uint64_t(X.Offset) < uint64_t(Y.Offset)
                          : X.Offset < Y.Offset};
  });
  New->IsTruth = true;
  New->Origins &= ~HidesAddress;
  New->PicksOne =
      Op == Operator::Equal && !A->unknownsDiffer() && !B->unknownsDiffer();
  return finish(std::move(New));
}

static int64_t fold(Operator Op, int64_t A, int64_t B, bool IsUnsigned) {
  switch (Op) {
  case Operator::Div:
  case Operator::Rem:
    if (B == 0 || B == -1)
      return Op == Operator::Div ? uint64_t(A) * B : 0;
    if (IsUnsigned)
      return Op == Operator::Div ? uint64_t(A) / B : uint64_t(A) % B;
    return Op == Operator::Div ? A / B : A % B;
  case Operator::Shl:
    return uint64_t(A) << (B & 63);
  case Operator::Shr:
    return IsUnsigned ? int64_t(uint64_t(A) >> (B & 63)) : A >> (B & 63);
  case Operator::And:
    return A & B;
  case Operator::Or:
    return A | B;
  default:
    return A ^ B;
  }
}

/// An operator whose known right operand leaves the unknown multiples of
/// \p Stride apart from the offset, as in the lane and warp of a global index.
static std::optional<Term> foldAligned(Operator Op, Term A, int64_t B,
                                       int64_t Stride) {
  auto Divides = [&](int64_t N) { return N > 0 && Stride % N == 0; };
  if (Op == Operator::Shr && B >= 0 && B < 31)
    return foldAligned(Operator::Div, A, int64_t(1) << B, Stride);
  if (Op == Operator::Div && B == 1)
    return A;
  if (Op == Operator::Div && Divides(B))
    return Term{mix(A.Unknown, B), divideFloorSigned(A.Offset, B)};
  if (Op == Operator::Rem && Divides(B))
    return Term{0, mod(A.Offset, B)};
  bool IsLow = isUInt<30>(B) && Divides(NextPowerOf2(B));
  if (Op == Operator::And && IsLow)
    return Term{0, A.Offset & B};
  if ((Op == Operator::Or || Op == Operator::Xor) && IsLow)
    return Term{A.Unknown, fold(Op, A.Offset, B, false)};
  int64_t Cleared = ~int32_t(B);
  if (Op == Operator::And && Cleared > 0 && Divides(NextPowerOf2(Cleared)))
    return Term{A.Unknown, A.Offset & ~Cleared};
  // Aligning an address keeps it in its object.
  if (Op == Operator::And && B < 0 &&
      Address::decode(A.Offset).In != Space::Global)
    return Term{mix(A.Unknown, B), A.Offset & B};
  if (Op == Operator::Div && B > 0 && isSharedAddress(A))
    return Term{mix(A.Unknown, B), A.Offset / B};
  return std::nullopt;
}

static Value applyNonLinear(Operator Op, const Value &A, const Value &B,
                            bool IsUnsigned) {
  bool Commutes = Op >= Operator::And;
  Draft New = zip(A, B, [&](Term X, Term Y) -> Term {
    // An address that has been cut to 32 bits keeps its tag all the same.
    if (Op == Operator::And && isSharedAddress(X) && isUInt<32>(Y.Offset))
      Y.Offset = int32_t(Y.Offset);
    if (X.isKnown() && Y.isKnown())
      return {0, fold(Op, X.Offset, Y.Offset, IsUnsigned)};
    if (Op == Operator::And && (X.isZero() || Y.isZero()))
      return {};
    if (Y.isKnown())
      if (std::optional<Term> Result = foldAligned(Op, X, Y.Offset, A->Stride))
        return *Result;
    return {mix(X.hash() + (Commutes ? 1 : 3) * Y.hash(), uint64_t(Op)), 0};
  });
  New->Origins |= Scattered;
  constexpr int64_t MaxAlignment = 1024;
  if (Op == Operator::Rem ||
      (Op == Operator::And &&
       uint64_t(B->constant().value_or(-1)) < MaxAlignment))
    New->Origins &= ~HidesAddress;
  else if (isSharedAddress((*A)[0]) || isSharedAddress((*B)[0]))
    New->Origins |= isSharedAddress(New->Lanes[0]) ? 0 : HidesAddress;
  // A quotient keeps what is left of the stride.
  int64_t By = B->constant().value_or(0);
  if (Op == Operator::Shr)
    By = By >= 0 && By < 31 ? int64_t(1) << By : 0;
  if ((Op == Operator::Div || Op == Operator::Shr) && By > 0 &&
      A->Stride % By == 0)
    New->Stride = A->Stride / By;
  return finish(std::move(New));
}

Value apply(Operator Op, const Value &A, const Value &B, bool IsUnsigned) {
  Draft New;
  switch (Op) {
  case Operator::Add:
  case Operator::Sub:
    New = Op == Operator::Add
              ? zip(A, B, [](Term X, Term Y) { return plus(X, Y); })
              : zip(A, B, [](Term X, Term Y) { return minus(X, Y); });
    New->Stride = std::gcd(A->Stride, B->Stride);
    New->Base = A->unknownsDiffer() ? A->Base : (*A)[0].Unknown;
    if (B->Choices.empty())
      New->Choices = A->Choices;
    return finish(std::move(New));
  case Operator::Mul:
    New = zip(A, B, [](Term X, Term Y) { return times(X, Y); });
    New->Stride = strideOfProduct(A, B);
    if (A->Stride != 0 && B->Stride != 0)
      New->Origins |= Scaled;
    if (A->isUniform() != B->isUniform() && (A->isUniform() ? A : B)->Stride)
      New->Origins |= Spread;
    return finish(std::move(New));
  case Operator::Less:
  case Operator::Equal:
    return compare(Op, A, B, IsUnsigned);
  case Operator::Greater:
    return compare(Operator::Less, B, A, IsUnsigned);
  case Operator::GreaterEqual:
    return negation(compare(Operator::Less, A, B, IsUnsigned));
  case Operator::LessEqual:
    return negation(compare(Operator::Less, B, A, IsUnsigned));
  case Operator::NotEqual:
    return negation(compare(Operator::Equal, A, B, IsUnsigned));
  case Operator::Shl:
    if (B->Stride == 0)
      return apply(Operator::Mul, A, applyNonLinear(Op, known(1), B, false));
    [[fallthrough]];
  default:
    return applyNonLinear(Op, A, B, IsUnsigned);
  }
}

Value advance(const Value &Pointer, const Value &Index, int64_t Size) {
  Draft New = zip(Pointer, Index,
                  [&](Term X, Term Y) { return plus(X, times(Y, {0, Size})); });
  New->Base = Pointer->unknownsDiffer() ? Pointer->Base : (*Pointer)[0].Unknown;
  New->Choices = Pointer->Choices;
  New->Stride = std::gcd(Pointer->Stride, Index->Stride * AbsoluteValue(Size));
  New->Origins &= Pointer->Origins | ~HidesAddress;
  // A pointer that parameters place in each thread is to a part of its own.
  if (!(Index->Origins & Scattered) && !(Pointer->Origins & FromMemory))
    New->Origins &= ~Scattered;
  return finish(std::move(New));
}

Value wrap(const Value &V, const Type &To) {
  if (To.Size == 0 || To.Size >= 8)
    return V;
  unsigned Bits = To.Size * 8;
  auto Wrapped = [&](const Term &Each) -> int64_t {
    if (To.Size == 4 && isSharedAddress(Each))
      return Each.Offset;
    if (!Each.isKnown())
      return int32_t(Each.Offset);
    return To.IsSigned ? SignExtend64(Each.Offset, Bits)
                       : Each.Offset & maskTrailingOnes<uint32_t>(Bits);
  };
  if (all_of(V->Lanes, [&](const Term &T) { return Wrapped(T) == T.Offset; }))
    return V;
  Draft New = new ValueData(*V);
  for (Term &Each : New->Lanes)
    Each.Offset = Wrapped(Each);
  return finish(std::move(New));
}

Value truth(const Value &V) {
  return V->IsTruth ? V : apply(Operator::NotEqual, V, known(0));
}

Value negation(const Value &Truth) {
  Draft New = new ValueData(*Truth);
  for (Term &Each : New->Lanes)
    Each = minus({0, 1}, Each);
  New->PicksOne = false;
  return New;
}

static Term selectTerm(Term Truth, Term A, Term B, bool AreTruths) {
  if (Truth.isKnown())
    return Truth.Offset ? A : B;
  if (A == B)
    return A;
  if (AreTruths && A.isKnown() && B.isKnown())
    return A.Offset ? Truth : minus({0, 1}, Truth);
  if (AreTruths)
    return {mix(Truth.hash(), A.hash() + 3 * B.hash()), 0};
  // The offset stays that of one side, so that it is a possible address.
  if (Address::decode(B.Offset).In == Space::Shared &&
      Address::decode(A.Offset).In != Space::Shared)
    return selectTerm(minus({0, 1}, Truth), B, A, false);
  Term Change = minus(B, A);
  return {A.Unknown + Truth.hash() * (Change.Unknown + Change.Offset),
          A.Offset};
}

/// Adds the addresses that \p Side may be, which is chosen if \p Given holds.
static void addChoices(std::vector<Choice> &All, const Value &Chosen,
                       const Value &Side, Term Given) {
  Draft Shift = zip(Side, Chosen, minus);
  Shift->Origins = 0;
  Value ToSide = finish(std::move(Shift));
  if (Side->Choices.empty())
    All.push_back({{Given}, ToSide});
  for (Choice Each : Side->Choices) {
    if (is_contained(Each.Given, minus({0, 1}, Given)))
      continue;
    Each.Given.push_back(Given);
    Each.Shift = apply(Operator::Add, Each.Shift, ToSide);
    All.push_back(std::move(Each));
  }
}

Value select(const Value &Truth, const Value &A, const Value &B) {
  if (std::optional<int64_t> Holds = Truth->constant())
    return *Holds ? A : B;
  if (A == B)
    return A;
  // The offset stays that of the first side. In `i < low ? low : i`, that should
  // be the thread's own index and not the bound.
  if (A->isUniform() && !B->isUniform() && Truth->Stride != 0 &&
      !(A->IsTruth && B->IsTruth) && B->Fields.empty())
    return select(negation(Truth), B, A);
  Draft New = new ValueData;
  New->Origins = A->Origins | B->Origins | Truth->Origins | Scattered;
  New->IsTruth = A->IsTruth && B->IsTruth;
  New->PicksOne = B->constant() == 0 && (Truth->PicksOne || A->PicksOne);
  New->Base = A->Base;
  New->Stride = std::gcd(A->Stride, B->Stride);
  if (Truth->Stride != 0 && New->Stride != 1)
    New->Stride = std::gcd(New->Stride, divisorOf(finish(zip(A, B, minus))));
  if (!isUInt<30>(New->Stride) || New->IsTruth)
    New->Stride = 1;
  if (Truth->Stride != 0 && (*A)[0].Unknown != (*B)[0].Unknown &&
      !((A->Origins | B->Origins) & FromMemory))
    New->Origins |= Scaled;
  New->Lanes.resize_for_overwrite(
      std::max({Truth->Lanes.size(), A->Lanes.size(), B->Lanes.size()}));
  for (auto [Lane, Each] : enumerate(New->Lanes))
    Each = selectTerm((*Truth)[Lane], (*A)[Lane], (*B)[Lane], New->IsTruth);

  SmallVector<int64_t> Offsets(make_first_range(A->Fields));
  append_range(Offsets, make_first_range(B->Fields));
  sort(Offsets);
  Offsets.erase(unique(Offsets), Offsets.end());
  for (int64_t At : Offsets)
    New->Fields.emplace_back(
        At, select(Truth, fieldOf(A, At, 0), fieldOf(B, At, 0)));
  constexpr size_t MaxChoices = 4;
  std::vector<Choice> Choices;
  if (Truth->IsTruth && Truth->isUniform() &&
      (isSharedAddress((*A)[0]) || isSharedAddress((*B)[0])) && !same(A, B)) {
    addChoices(Choices, New, A, (*Truth)[0]);
    addChoices(Choices, New, B, minus({0, 1}, (*Truth)[0]));
  }
  if (Choices.size() <= MaxChoices)
    New->Choices = std::move(Choices);
  return finish(std::move(New));
}

static Draft withoutFields(const Value &V) {
  Draft Rest = new ValueData;
  Rest->Lanes = V->Lanes;
  Rest->Stride = V->Stride;
  Rest->Origins = V->Origins;
  return Rest;
}

Value fieldOf(const Value &Whole, int64_t Offset, uint64_t Size) {
  const auto *Fields = &Whole->Fields;
  auto First =
      partition_point(*Fields, [&](const auto &F) { return F.first < Offset; });
  if (Size == 0 && First != Fields->end() && First->first == Offset)
    return First->second;
  Draft Part = new ValueData(*opaque(Offset, Value(withoutFields(Whole))));
  for (; First != Fields->end() && uint64_t(First->first - Offset) < Size;
       ++First)
    Part->Fields.emplace_back(First->first - Offset, First->second);
  return Part;
}

Value withField(const Value &Whole, int64_t Offset, uint64_t Size,
                const Value &Part) {
  Draft New = new ValueData(*Whole);
  erase_if(New->Fields, [&](const auto &Field) {
    return uint64_t(Field.first - Offset) < std::max<uint64_t>(Size, 1);
  });
  if (Size == 0) {
    New->Fields.emplace_back(Offset, Part);
  } else {
    // The parts that are not set now derive from the new part too.
    New->Lanes =
        opaque(Offset, {withoutFields(Whole), withoutFields(Part)})->Lanes;
    New->Origins |= Part->Origins;
    for (const auto &[At, Field] : Part->Fields)
      New->Fields.emplace_back(Offset + At, Field);
  }
  stable_sort(New->Fields, less_first());
  return finish(std::move(New));
}

Value extrapolate(const Value &Oldest, const Value &Older, const Value &Last,
                  uint64_t Seed, const Value &Trips) {
  if (same(Older, Last))
    return Last;
  Value Step = apply(Operator::Sub, Last, Older);
  bool IsLinear =
      Step->isUniform() && same(Step, apply(Operator::Sub, Older, Oldest));
  Value Change =
      IsLinear ? apply(Operator::Mul, Step, Trips) : opaque(Seed, Step);
  Draft New = new ValueData(*apply(Operator::Add, Last, Change));
  for (const auto &[At, Field] : Last->Fields)
    New->Fields.emplace_back(At,
                             extrapolate(fieldOf(Oldest, At, 0),
                                         fieldOf(Older, At, 0), Field, Seed, Trips));
  return New;
}

} // namespace wavelift::lockstep
