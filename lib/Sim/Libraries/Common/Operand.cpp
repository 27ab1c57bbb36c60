#include "Operand.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <algorithm>

namespace wavelift::sim::lib {

Operand Operand::operator+(Size Elements) const {
  return {Data ? static_cast<const char *>(Data) + Elements * bytesOf(Type)
               : nullptr,
          Type, Step};
}

Operand Operand::operator[](Size Index) const {
  if (!IsArray)
    return *this + Index * Stride;
  Operand Member{nullptr, Type, Step};
  readDevice(static_cast<void *>(&Member.Data),
             {static_cast<const char *>(Data) + Index * sizeof(void *),
              sizeof(void *)});
  return Member;
}

static DeviceRows placeOf(const Operand &At, Size Rows, Size Columns) {
  size_t Element = bytesOf(At.Type);
  return {At.Data, Rows * Element, size_t(Columns),
          std::abs(At.Step) * Element};
}

static Matrix loadBlock(const Operand &From, Size Rows, Size Columns) {
  std::vector<char> Bytes(Rows * Columns * bytesOf(From.Type));
  readDevice(Bytes.data(), placeOf(From, Rows, Columns));
  Matrix Result = decode(Bytes.data(), From.Type, Rows * Columns);
  Result.Rows = Rows;
  Result.Columns = Columns;
  return Result;
}

static bool isWhole(const Shape &S) {
  return S.Layout == Storage::Full && S.Below >= S.Rows && S.Above >= S.Columns;
}

/// Visits the stored part of each column: its first row, its length and its
/// place.
template <class Fn>
static void forEachColumn(const Operand &At, const Shape &S, const Fn &Visit) {
  for (Size J = 0; J < S.Columns; ++J) {
    Size First = std::max<Size>(J - S.Above + (S.IsUnit && !S.Above), 0);
    Size End = std::min(J + S.Below + !(S.IsUnit && !S.Below), S.Rows);
    Size Offset = S.Layout == Storage::Full     ? J * At.Step
                  : S.Layout == Storage::Banded ? J * At.Step + S.Above - J
                  : S.Above                     ? J * (J + 1) / 2
                                                : J * (2 * S.Rows - J - 1) / 2;
    if (First < End)
      Visit(J, First, End - First, At + (Offset + First));
  }
}

Matrix load(const Operand &From, const Shape &Stored) {
  if (isWhole(Stored))
    return loadBlock(From, Stored.Rows, Stored.Columns);
  Matrix Result(Stored.Rows, Stored.Columns, isComplex(From.Type));
  forEachColumn(
      From, Stored, [&](Size J, Size First, Size Count, const Operand &At) {
        Matrix Column = loadBlock(At, Count, 1);
        for (Size I = First; I < First + Count; ++I) {
          Number Value = Column(I - First);
          bool Conjugates = Stored.Rest == Mirror::Hermitian;
          if (Stored.Rest != Mirror::None)
            Result.set(J, I, Conjugates ? conj(Value) : Value);
          Result.set(I, J, Conjugates && I == J ? Value.real() : Value);
        }
      });
  for (Size I = 0; Stored.IsUnit && I < Stored.Rows; ++I)
    Result.set(I, I, 1);
  return Result;
}

void store(const Operand &To, const Shape &Stored, const Matrix &Value) {
  if (isWhole(Stored))
    return writeDevice(placeOf(To, Stored.Rows, Stored.Columns),
                       encode(Value, To.Type).data());
  forEachColumn(
      To, Stored, [&](Size J, Size First, Size Count, const Operand &At) {
        store(At, Matrix(Count, 1, Value.IsComplex, [&](Size I, Size) {
                Number Each = Value(First + I, J);
                return Stored.Rest == Mirror::Hermitian && First + I == J
                           ? Each.real()
                           : Each;
              }));
      });
}

Matrix load(const Operand &From, Op How, Size Rows, Size Columns) {
  return apply(How, How == Op::Same ? loadBlock(From, Rows, Columns)
                                    : loadBlock(From, Columns, Rows));
}

static Matrix reversed(const Matrix &Vector) {
  return {Vector.Rows, 1, Vector.IsComplex,
          [&](Size I, Size) { return Vector(Vector.Rows - 1 - I); }};
}

Matrix loadVector(const Operand &From, Size Count) {
  Matrix Result = loadBlock(From, 1, Count);
  std::swap(Result.Rows, Result.Columns);
  return From.Step < 0 ? reversed(Result) : std::move(Result);
}

void storeVector(const Operand &To, const Matrix &Value) {
  writeDevice(
      placeOf(To, 1, Value.Rows),
      (To.Step < 0 ? encode(reversed(Value), To.Type) : encode(Value, To.Type))
          .data());
}

void storeNumber(const Operand &To, Number Value) {
  store(To, Matrix(1, 1, true, [&](Size, Size) { return Value; }));
}

Matrix blend(Number Alpha, const std::function<Matrix()> &Term, Number Beta,
             const std::function<Matrix()> &Old, Size Rows, Size Columns) {
  Matrix New =
      Alpha == 0.0 ? Matrix(Rows, Columns, true) : scaled(Alpha, Term());
  return Beta == 0.0 ? std::move(New)
                     : sum(std::move(New), scaled(Beta, Old()));
}

void update(const Operand &Target, const Shape &Stored, Number Alpha,
            const std::function<Matrix()> &Term, Number Beta) {
  store(Target, Stored,
        blend(
            Alpha, Term, Beta, [&] { return load(Target, Stored); },
            Stored.Rows, Stored.Columns));
}

void updateVector(const Operand &Target, Size Count, Number Alpha,
                  const std::function<Matrix()> &Term, Number Beta) {
  storeVector(Target, blend(
                          Alpha, Term, Beta,
                          [&] { return loadVector(Target, Count); }, Count, 1));
}

} // namespace wavelift::sim::lib
