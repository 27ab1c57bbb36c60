#include "LaneTerms.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"
#include <numeric>

using namespace llvm;

namespace wavelift::lockstep {

uint64_t hashText(StringRef Text) { return xxh3_64bits(Text); }

bool holdsAddress(const Value &V) {
  return (V->Origins & HidesAddress) || any_of(V->Lanes, isSharedAddress) ||
         any_of(make_second_range(V->Fields), holdsAddress);
}

bool ValueData::unknownsDiffer() const {
  return Stride != 0 && any_of(Lanes, [&](const Term &Each) {
           return Each.Unknown != Lanes[0].Unknown;
         });
}

static bool areKnown(ArrayRef<Term> Lanes) {
  if (!Lanes[0].isKnown())
    return false;
  uint64_t Unknowns = 0;
  for (const Term &Each : Lanes)
    Unknowns |= Each.Unknown;
  return Unknowns == 0;
}

Value finish(Draft New) {
  if (all_equal(New->Lanes))
    New->Lanes.truncate(1);
  if (areKnown(New->Lanes))
    New->Stride = 0;
  else if (New->Stride == 0)
    New->Stride = 1;
  if ((New->Origins & Scattered) && !New->unknownsDiffer())
    New->Origins &= ~Scattered;
  return New;
}

Value known(int64_t Number) {
  Draft New = new ValueData;
  New->Lanes.push_back({0, Number});
  return New;
}

Value unknown(uint64_t Seed, uint8_t Origins) {
  return generate(1, Origins, [&](unsigned) { return Term{mix(Seed), 0}; });
}

static void absorb(Draft &Into, const Value &Operand) {
  Into->Origins |= Operand->Origins;
  const Term First = Into->Lanes[0], *From = Operand->Lanes.data();
  const size_t Step = !Operand->isUniform();
  if (Into->isUniform() && Step) {
    Into->Lanes.resize_for_overwrite(Operand->Lanes.size());
    for (Term &Each : Into->Lanes) {
      Each = {mix(First.Unknown + From->Offset, From->Unknown), 0};
      ++From;
    }
  } else {
    for (Term &Each : Into->Lanes) {
      Each.Unknown = mix(Each.Unknown + From->Offset, From->Unknown);
      From += Step;
    }
  }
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

Value withOrigins(const Value &V, uint8_t Origins) {
  if ((V->Origins & Origins) == Origins)
    return V;
  Draft New = new ValueData(*V);
  New->Origins |= Origins;
  return New;
}

static int64_t clampBound(int64_t Bound) {
  // Sums and multiples of no bound are no bound.
  constexpr int64_t Far = int64_t(1) << 31;
  return Bound <= -Far  ? -ValueData::Unbounded
         : Bound >= Far ? ValueData::Unbounded
                        : Bound;
}

Value within(const Value &V, int64_t Least, int64_t Most) {
  auto [Low, High] = std::ranges::minmax(V->Lanes, {}, &Term::Offset);
  if (!isInt<32>(Low.Offset) || !isInt<32>(High.Offset))
    return V;
  Draft New = new ValueData(*V);
  New->Least = clampBound(Least - High.Offset);
  New->Most = clampBound(Most - Low.Offset);
  return New;
}

/// The limits of the unknown parts, times a factor.
static std::pair<int64_t, int64_t> boundsOf(const Value &V, int64_t Factor) {
  return V->Stride == 0 ? std::pair<int64_t, int64_t>()
                        : std::pair<int64_t, int64_t>(std::minmax(
                              {V->Least * Factor, V->Most * Factor}));
}

static void addBounds(ValueData &Sum, const Value &A, const Value &B,
                      int64_t Sign) {
  auto [Least, Most] = boundsOf(A, 1);
  auto [LeastMore, MostMore] = boundsOf(B, Sign);
  // Some threads may have no unknown part in one of the two.
  if (!A->unknownsDiffer() && !B->unknownsDiffer()) {
    Sum.Least = clampBound(Least + LeastMore);
    Sum.Most = clampBound(Most + MostMore);
  }
}

uint64_t arrayOf(const Value &Pointer) {
  if (isSharedAddress((*Pointer)[0]))
    return mix(Address::decode((*Pointer)[0].Offset).Object);
  if (Pointer->Array)
    return Pointer->Array;
  return Pointer->Origins & (FromMemory | Scattered) ? AnyArray
                                                     : (*Pointer)[0].Unknown;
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

uint64_t divisorOf(const Value &V) {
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
  if (Difference.Unknown > -Difference.Unknown)
    return minus({0, 1}, isNegative(minus({0, -1}, Difference), Stride));
  return {mix(Difference.Unknown,
              Stride == 1 ? Difference.Offset
                          : divideFloorSigned(Difference.Offset, Stride)),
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
  Draft New = zipLanes(A, B, [&](Term X, Term Y) -> Term {
    if (Op == Operator::Equal)
      return isZero(minus(X, Y), Stride);
    if (X.isKnown() != Y.isKnown() && isInt<32>(X.Offset) &&
        isInt<32>(Y.Offset)) {
      auto [Least, Most] = X.isKnown() ? boundsOf(B, -1) : boundsOf(A, 1);
      int64_t Gap = X.Offset - Y.Offset;
      if (Gap + Most < 0 || Gap + Least >= 0)
        return {0, Gap + Most < 0};
    }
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
    // A division takes the processor dozens of steps.
    if (A >= 0 && B > 0 && isPowerOf2_64(B))
      return Op == Operator::Div ? A >> Log2_64(B) : A & (B - 1);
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
  auto Divides = [&](int64_t N) {
    return N > 0 && N <= Stride && Stride % N == 0;
  };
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
  Draft New = zipLanes(A, B, [&](Term X, Term Y) -> Term {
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
  std::optional<int64_t> Mask = B->constant();
  if ((Op == Operator::Rem || Op == Operator::And) && Mask > 0 &&
      isInt<31>(*Mask) && A->Stride == 1) {
    New->Most = *Mask - (Op == Operator::Rem);
    New->Least = Op == Operator::Rem && !IsUnsigned ? -New->Most : 0;
  }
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
              ? zipLanes(A, B, [](Term X, Term Y) { return plus(X, Y); })
              : zipLanes(A, B, [](Term X, Term Y) { return minus(X, Y); });
    New->Stride = std::gcd(A->Stride, B->Stride);
    New->Base = A->unknownsDiffer() ? A->Base : (*A)[0].Unknown;
    addBounds(*New, A, B, Op == Operator::Add ? 1 : -1);
    if (B->Choices.empty())
      New->Choices = A->Choices;
    return finish(std::move(New));
  case Operator::Mul:
    New = zipLanes(A, B, [](Term X, Term Y) { return times(X, Y); });
    New->Stride = strideOfProduct(A, B);
    if (std::optional<int64_t> By = (A->Stride ? B : A)->constant();
        By && isInt<20>(*By)) {
      auto [Least, Most] = boundsOf(A->Stride ? A : B, *By);
      New->Least = clampBound(Least);
      New->Most = clampBound(Most);
    }
    if (A->Stride != 0 && B->Stride != 0)
      New->Origins |= Scaled;
    else if (A->isUniform() != B->isUniform() &&
             (A->isUniform() ? A : B)->Stride)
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
  Draft New = zipLanes(Pointer, Index, [&](Term X, Term Y) {
    return plus(X, times(Y, {0, Size}));
  });
  New->Base = Pointer->unknownsDiffer() ? Pointer->Base : (*Pointer)[0].Unknown;
  New->Array = arrayOf(Pointer);
  New->Choices = Pointer->Choices;
  New->Stride = std::gcd(Pointer->Stride, Index->Stride * AbsoluteValue(Size));
  New->Origins &= Pointer->Origins | ~HidesAddress;
  // If parameters give each thread another offset, each has a part of its own.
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
  uint64_t UsedBits = 0;
  for (const Term &Each : V->Lanes)
    UsedBits |= Each.Offset;
  if (UsedBits >> (Bits - 1) == 0 ||
      all_of(V->Lanes, [&](const Term &T) { return Wrapped(T) == T.Offset; }))
    return V;
  Draft New = new ValueData(*V);
  for (Term &Each : New->Lanes)
    Each.Offset = Wrapped(Each);
  New->Least = -ValueData::Unbounded;
  New->Most = ValueData::Unbounded;
  return finish(std::move(New));
}

Value truth(const Value &V) {
  return V->IsTruth ? V : apply(Operator::NotEqual, V, known(0));
}

Value negation(const Value &Truth) {
  Draft New = new ValueData(*Truth);
  for (Term &Each : New->Lanes)
    Each = minus({0, 1}, Each);
  std::swap(New->PicksOne, New->SparesOne);
  return New;
}

} // namespace wavelift::lockstep
