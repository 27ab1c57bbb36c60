#include "Call.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <algorithm>
#include <hipblas/hipblas.h>

namespace wavelift::sim::lib {

void Output::set(Size Index, Number Value) const {
  if (IsOnDevice)
    return storeNumber(Place + Index, Value);
  std::vector<char> Bytes =
      encode({1, 1, true, [&](Size, Size) { return Value; }}, Place.Type);
  writeHost(const_cast<void *>((Place + Index).Data), Bytes.data(),
            Bytes.size());
}

Call::Call(void *Owner, const char *Name) : Name(Name) {
  if (Owner)
    Settings = *static_cast<Handle *>(Owner);
  else
    refuse(NoHandle);
}

Op Call::op(int Value) {
  refuse(Value >= HIPBLAS_OP_N && Value <= HIPBLAS_OP_C ? Ok : BadEnum);
  return Op(Value - HIPBLAS_OP_N);
}

Half Call::half(int Value) {
  if (Value != HIPBLAS_FILL_MODE_UPPER && Value != HIPBLAS_FILL_MODE_LOWER)
    refuse(Value == HIPBLAS_FILL_MODE_FULL ? Invalid : BadEnum);
  return Value == HIPBLAS_FILL_MODE_UPPER ? Half::Upper : Half::Lower;
}

bool Call::isUnit(int Value) {
  refuse(Value == HIPBLAS_DIAG_UNIT || Value == HIPBLAS_DIAG_NON_UNIT
             ? Ok
             : BadEnum);
  return Value == HIPBLAS_DIAG_UNIT;
}

bool Call::isLeft(int Value) {
  if (Value != HIPBLAS_SIDE_LEFT && Value != HIPBLAS_SIDE_RIGHT)
    refuse(Value == HIPBLAS_SIDE_BOTH ? Invalid : BadEnum);
  return Value == HIPBLAS_SIDE_LEFT;
}

Scalar Call::scalar(const Operand &Place, Size Numbers) {
  HasNull |= !Place.Data;
  if (!Place.Data || Problem || Settings.ScalarsOnDevice)
    return {Place};
  return {Place, decode(Place.Data, Place.Type, Numbers)};
}

Output Call::hostResult(const Operand &Place) {
  HasNull |= !Place.Data;
  HostWaits = true;
  return {Place, false};
}

Output Call::result(const Operand &Place) {
  HasNull |= !Place.Data;
  return Settings.ScalarsOnDevice ? Output{Place, true} : hostResult(Place);
}

Status Call::each(Size Elements, std::initializer_list<Operand> Needed,
                  std::function<void(Size)> Member) {
  if (Problem || Count < 0)
    return finish(Invalid);
  if (!Elements || !Count)
    return Ok;
  if (HasNull || std::ranges::any_of(
                     Needed, [](const Operand &Each) { return !Each.Data; }))
    return Invalid;
  auto All = [Count = Count, Member = std::move(Member)] {
    for (Size Index = 0; Index < Count; ++Index)
      Member(Index);
  };
  return submitCall(Settings.Stream, Name, All, HostWaits) ? Ok : Failed;
}

} // namespace wavelift::sim::lib
