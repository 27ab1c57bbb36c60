#include "Transform.h"
#include <kissfft/kissfft.hh>
#include <numeric>

namespace wavelift::sim::lib {

static Size productOf(const std::vector<Size> &Extents, size_t First = 0) {
  return std::reduce(Extents.begin() + First, Extents.end(), Size(1),
                     std::multiplies());
}

namespace {
/// One side of a transform, as rows along the last axis.
class Side {
public:
  Side(const void *Data, Layout Given, std::vector<Size> Lengths, bool IsHalved,
       bool IsPadded)
      : Lengths(std::move(Lengths)), Given(std::move(Given)), Data(Data) {
    Size &Last = this->Lengths.back();
    Size Half = Last / 2 + 1;
    Last = IsHalved ? Half : Last;
    if (Layout &Own = this->Given; Own.Extents.empty()) {
      Own.Extents = this->Lengths;
      // In place, each real row has room for the complex one.
      Own.Extents.back() = IsPadded ? 2 * Half : Last;
      Own.Step = 1;
      Own.Distance = productOf(Own.Extents);
    }
  }

  Size width() const { return Lengths.back(); }
  Operand row(Size Member, Size Row) const {
    Size Offset = 0;
    for (size_t Axis = Lengths.size() - 1; Axis-- > 0; Row /= Lengths[Axis])
      Offset += Row % Lengths[Axis] * productOf(Given.Extents, Axis + 1);
    return Operand{Data, Given.Type, Given.Step} +
           (Member * Given.Distance + Offset * Given.Step);
  }

private:
  std::vector<Size> Lengths;
  Layout Given;
  const void *Data;
};
} // namespace

/// Transforms each line of \p Length elements that lie \p Step apart.
static void transformAxis(const kissfft<double> &Plan, std::vector<Number> &All,
                          Size Length, Size Step) {
  std::vector<Number> Line(Length);
  for (size_t Block = 0; Block < All.size() && Length > 1;
       Block += Length * Step)
    for (Size Start = Block; Start < Size(Block) + Step; ++Start) {
      Plan.transform(&All[Start], Line.data(), 0, 1, Step);
      for (Size I = 0; I < Length; ++I)
        All[Start + I * Step] = Line[I];
    }
}

void Transform::run(const void *Input, void *Output, bool IsInverse) const {
  bool FromReal = !isComplex(From.Type), ToReal = !isComplex(To.Type),
       InPlace = Input == Output;
  Side In(Input, From, Lengths, ToReal, FromReal && InPlace),
      Out(Output, To, Lengths, FromReal, ToReal && InPlace);
  Size Last = Lengths.back(), Rows = productOf(Lengths) / Last,
       Width = std::min(In.width(), Out.width());
  std::vector<kissfft<double>> Plans;
  Plans.reserve(Lengths.size());
  for (Size Length : Lengths)
    Plans.emplace_back(Length, IsInverse);
  std::vector<Number> All(Rows * Width), Line(Last);
  for (Size Member = 0; Member < Count; ++Member) {
    // The last axis comes first, unless the result is real.
    for (Size Row = 0; Row < Rows; ++Row) {
      Matrix Given = loadVector(In.row(Member, Row), In.width());
      for (Size I = 0; I < Given.Rows; ++I)
        Line[I] = Given(I);
      if (!ToReal)
        transformAxis(Plans.back(), Line, Last, 1);
      std::copy_n(Line.begin(), Width, &All[Row * Width]);
    }
    for (size_t Axis = 0; Axis + 1 < Lengths.size(); ++Axis)
      transformAxis(Plans[Axis], All, Lengths[Axis],
                    productOf(Lengths, Axis + 1) / Last * Width);
    for (Size Row = 0; Row < Rows; ++Row) {
      for (Size I = 0; I < Out.width(); ++I)
        Line[I] = I < Width ? All[Row * Width + I] : conj(Line[Last - I]);
      if (ToReal)
        transformAxis(Plans.back(), Line, Last, 1);
      storeVector(Out.row(Member, Row),
                  {Out.width(), 1, !ToReal,
                   [&](Size I, Size) { return Line[I] * Scale; }});
    }
  }
}

} // namespace wavelift::sim::lib
