// Values that are put together from others: where paths join, from the fields
// of a record, and over the trips of a loop.

#include "LaneTerms.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace wavelift::lockstep {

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
  Draft Shift = zipLanes(Side, Chosen, minus);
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

/// Adds the limit that `n < 32 ? n : 32` and its kin put on their result.
static Value withClamp(const Value &Chosen, const Value &Truth, const Value &A,
                       const Value &B) {
  if (!Truth->isUniform() || !A->isUniform() || !B->isUniform() ||
      (A->Stride == 0) == (B->Stride == 0) || Chosen->IsTruth)
    return Chosen;
  auto Tests = [&](Operator Op) { return same(Truth, apply(Op, A, B)); };
  int64_t Limit = (*(A->Stride == 0 ? A : B))[0].Offset;
  if (Tests(Operator::Less) || Tests(Operator::LessEqual))
    return within(Chosen, -ValueData::Unbounded, Limit);
  if (Tests(Operator::Greater) || Tests(Operator::GreaterEqual))
    return within(Chosen, Limit, ValueData::Unbounded);
  return Chosen;
}

Value select(const Value &Truth, const Value &A, const Value &B) {
  if (std::optional<int64_t> Holds = Truth->constant())
    return *Holds ? A : B;
  if (A == B)
    return A;
  // The offset stays that of the first side. In `i < low ? low : i`, that
  // should be the thread's own index and not the bound.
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
    New->Stride =
        std::gcd(New->Stride, divisorOf(finish(zipLanes(A, B, minus))));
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
  return withClamp(finish(std::move(New)), Truth, A, B);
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
    New->Fields.emplace_back(At, extrapolate(fieldOf(Oldest, At, 0),
                                             fieldOf(Older, At, 0), Field, Seed,
                                             Trips));
  return New;
}

} // namespace wavelift::lockstep
