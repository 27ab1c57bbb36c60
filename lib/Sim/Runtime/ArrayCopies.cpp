// Copies to and from arrays, and the driver's copies, whose widths and offsets
// are all in bytes.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

static DriverSide inArray(const Array *Image, size_t X, size_t Y) {
  return {{X, Y, 0}, 0,       MemoryType::Array,
          nullptr,   nullptr, const_cast<Array *>(Image)};
}

static DriverSide inMemory(const void *Pointer, size_t Pitch) {
  return {{},      0,    MemoryType::Host, const_cast<void *>(Pointer), nullptr,
          nullptr, Pitch};
}

/// An array counts as the memory that holds it.
static Work driverWork(Runtime &R, const DriverCopy &Copy,
                       CopyKind Kind = CopyKind::Default,
                       Status IfNoArray = InvalidValue) {
  CopyParameters Plain{{}, {}, Copy.Size, Kind};
  bool IsEmpty = !Copy.Size.X || !Copy.Size.Y || !Copy.Size.Z;
  for (auto [Side, Into] :
       {std::pair(&Copy.From, &Plain.From), {&Copy.To, &Plain.To}}) {
    auto [X, Y, Z] = Side->Position;
    *Into = {nullptr,
             Side->Position,
             {Side->Type == MemoryType::Host ? Side->Host : Side->Device,
              Side->Pitch ? Side->Pitch : Copy.Size.X, 0,
              Side->Height ? Side->Height : Copy.Size.Y}};
    if (Side->Type != MemoryType::Array) {
      if (!IsEmpty &&
          (Into->Linear.Pitch < Copy.Size.X || Into->Linear.Pitch >= INT32_MAX))
        return InvalidValue;
      continue;
    }
    const Array *Image = Side->Image;
    if (!R.Arrays.has(Image))
      return IfNoArray;
    Into->Linear = {Image->Bytes, Image->Size.X * Image->ElementBytes, 0,
                    std::max<size_t>(Image->Size.Y, 1)};
    if (!IsEmpty && Y + Copy.Size.Y > Into->Linear.Height)
      return InvalidValue;
  }
  return copyWork(R, Plain);
}

static Work flatWork(Runtime &R, const FlatDriverCopy *Copy) {
  auto Deepen = [](const FlatDriverSide &Side) {
    return DriverSide{{Side.X, Side.Y, 0}, 0,          Side.Type, Side.Host,
                      Side.Device,         Side.Image, Side.Pitch};
  };
  return Copy ? driverWork(R, {Deepen(Copy->From),
                               Deepen(Copy->To),
                               {Copy->Width, Copy->Height, 1}})
              : InvalidValue;
}

DEFINE_TRANSFER(hipDrvMemcpy3D, Copy ? driverWork(R, *Copy) : InvalidValue,
                const DriverCopy *Copy)
DEFINE_TRANSFER(hipMemcpyParam2D, flatWork(R, Copy), const FlatDriverCopy *Copy)
DEFINE_TRANSFER(hipMemcpy2DToArray,
                To &&Pitch < Width ? InvalidPitchValue
                                   : driverWork(R,
                                                {inMemory(From, Pitch),
                                                 inArray(To, X, Y),
                                                 {Width, Height, 1}},
                                                Kind, InvalidHandle),
                Array *To, size_t X, size_t Y, const void *From, size_t Pitch,
                size_t Width, size_t Height, CopyKind Kind)
DEFINE_TRANSFER(hipMemcpy2DFromArray,
                From &&Pitch < Width ? InvalidPitchValue
                                     : driverWork(R,
                                                  {inArray(From, X, Y),
                                                   inMemory(To, Pitch),
                                                   {Width, Height, 1}},
                                                  Kind, InvalidHandle),
                void *To, size_t Pitch, const Array *From, size_t X, size_t Y,
                size_t Width, size_t Height, CopyKind Kind)
DEFINE_TRANSFER(
    hipMemcpyHtoA,
    driverWork(R, {inMemory(From, Size), inArray(To, X, 0), {Size, 1, 1}}),
    Array *To, size_t X, const void *From, size_t Size)
DEFINE_TRANSFER(
    hipMemcpyAtoH,
    driverWork(R, {inArray(From, X, 0), inMemory(To, Size), {Size, 1, 1}}),
    void *To, const Array *From, size_t X, size_t Size)

WAVELIFT_API Status hipMemcpyToArray(Array *To, size_t X, size_t Y,
                                     const void *From, size_t Size,
                                     CopyKind Kind) {
  return runNow([&](Runtime &R) {
    return driverWork(
        R, {inMemory(From, Size), inArray(To, X, Y), {Size, 1, 1}}, Kind);
  });
}

WAVELIFT_API Status hipMemcpyFromArray(void *To, const Array *From, size_t X,
                                       size_t Y, size_t Size, CopyKind Kind) {
  return runNow([&](Runtime &R) {
    return driverWork(
        R, {inArray(From, X, Y), inMemory(To, Size), {Size, 1, 1}}, Kind);
  });
}

WAVELIFT_API Status hipMemcpy2DArrayToArray(Array *To, size_t ToX, size_t ToY,
                                            const Array *From, size_t FromX,
                                            size_t FromY, size_t Width,
                                            size_t Height, CopyKind Kind) {
  return runNow([&](Runtime &R) {
    return driverWork(R,
                      {inArray(From, FromX, FromY),
                       inArray(To, ToX, ToY),
                       {Width, Height, 1}},
                      Kind, InvalidHandle);
  });
}

WAVELIFT_API Status hipMemcpyAtoA(Array *To, size_t ToX, const Array *From,
                                  size_t FromX, size_t Size) {
  return runNow([&](Runtime &R) {
    return driverWork(
        R, {inArray(From, FromX, 0), inArray(To, ToX, 0), {Size, 1, 1}});
  });
}

} // namespace wavelift::sim::hip
