// One call of a library. Its arguments are checked at once, and its work goes
// to the handle's stream.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_COMMON_CALL_H
#define WAVELIFT_LIB_SIM_LIBRARIES_COMMON_CALL_H

#include "Operand.h"
#include <optional>

namespace wavelift::sim::lib {

enum Status { Ok, NoHandle, Invalid, BadEnum, NotSupported, Failed, ZeroPivot };

struct Handle {
  void *Stream = nullptr;
  /// Whether factors and results lie in device memory.
  bool ScalarsOnDevice = false;
  /// The settings that only have to be given back.
  int Mode = 0, Atomics = 0;
};

/// Numbers that are read at the call if they are the host's, and else when the
/// work runs.
struct Scalar {
  Operand Place;
  std::optional<Matrix> Fixed;

  Number operator()(Size Index = 0) const {
    return Fixed ? (*Fixed)(Index) : loadVector(Place + Index, 1)(0);
  }
};

/// Where a number goes, for each member of a batch.
struct Output {
  Operand Place;
  bool IsOnDevice;

  void set(Size Index, Number Value) const;
};

// The parameters of routines.
using In = const Operand &;
using Factor = const Scalar &;

class Call {
public:
  Call(void *Owner, const char *Name);

  // These read hipBLAS's enumerations.
  Op op(int Value);
  Half half(int Value);
  bool isUnit(int Value);
  bool isLeft(int Value);

  Scalar scalar(const Operand &Place, Size Numbers = 1);
  /// The call then waits, if the result is for the host.
  Output result(const Operand &Place);
  Output hostResult(const Operand &Place);
  /// Keeps the first reason to refuse the call.
  void refuse(Status Reason) { Problem = Problem ? Problem : Reason; }

  /// Submits \p Member for each member of the batch, unless there are no
  /// \p Elements to work on. The \p Needed operands must not be null then.
  Status each(Size Elements, std::initializer_list<Operand> Needed,
              std::function<void(Size)> Member);
  Status finish(Status Result) const { return Problem ? Problem : Result; }

  Size Count = 1;
  /// Of the operands that have no type of their own.
  hipDataType ScalarType = HIP_R_32F;
  bool HostWaits = false;

private:
  Handle Settings;
  const char *Name;
  Status Problem = Ok;
  bool HasNull = false;
};

/// Whether an operand's columns have room for so many rows.
inline bool holds(const Operand &A, Size Rows) {
  return A.Step >= std::max<Size>(Rows, 1);
}

/// Stores each value through the pointer before it, unless one is null.
inline bool give() { return true; }
template <class T, class U, class... More>
bool give(T *Into, const U &Value, const More &...Rest) {
  return Into && give(Rest...) && (*Into = (T)Value, true);
}

template <class Fn> Status withHandle(void *Owner, const Fn &Body) {
  return !Owner ? NoHandle : Body(*static_cast<Handle *>(Owner)) ? Ok : Invalid;
}

template <class T, class Pointer> Status create(Pointer *Into) {
  return Into && give(Into, new T()) ? Ok : Invalid;
}

template <class T> Status destroy(const void *Gone) {
  delete static_cast<const T *>(Gone);
  return Gone ? Ok : NoHandle;
}

} // namespace wavelift::sim::lib

#endif
