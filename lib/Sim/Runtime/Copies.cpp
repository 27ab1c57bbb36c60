// Copying and filling memory. Every copy is a case of the three-dimensional
// one.

#include "Runtime.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

/// Where the host finds a range of bytes. Null if the range overruns its
/// allocation, or is meant for one that is gone.
static char *bytesOf(const Runtime &R, void *Pointer, size_t Offset,
                     size_t Size) {
  uint64_t Start = addressOf(Pointer) + Offset;
  if (std::optional<Allocation> Found = R.Memory.find(Start))
    return Size <= Found->Address + Found->Size - Start ? Found->bytesAt(Start)
                                                        : nullptr;
  if (!Pointer || R.Memory.findNearest(Start))
    return nullptr;
  return static_cast<char *>(Pointer) + Offset;
}

namespace {
struct Box {
  char *Bytes;
  size_t RowPitch, SlicePitch;

  char *row(size_t Y, size_t Z) const {
    return Bytes + Y * RowPitch + Z * SlicePitch;
  }
};
} // namespace

/// Size.X is in bytes.
static Box locate(const Runtime &R, CopySide Side, Extent Size) {
  if (const Array *Image = Side.Image) {
    if (!R.Arrays.has(Image))
      return {};
    Side.Linear = {Image->Bytes, Image->Size.X * Image->ElementBytes, 0,
                   std::max<size_t>(Image->Size.Y, 1)};
    Side.Position.X *= Image->ElementBytes;
  }
  Box Result{nullptr, Side.Linear.Pitch,
             Side.Linear.Pitch * Side.Linear.Height};
  auto OffsetOf = [&](size_t X, size_t Y, size_t Z) {
    return X + Y * Result.RowPitch + Z * Result.SlicePitch;
  };
  auto [X, Y, Z] = Side.Position;
  Result.Bytes = bytesOf(R, Side.Linear.Pointer, OffsetOf(X, Y, Z),
                         OffsetOf(Size.X, Size.Y - 1, Size.Z - 1));
  return Result;
}

Work copyWork(Runtime &R, const CopyParameters &Copy) {
  if (unsigned(Copy.Kind) > unsigned(CopyKind::Default) &&
      Copy.Kind != CopyKind::DeviceToDeviceNoCU)
    return InvalidMemcpyDirection;
  Work Task(NodeType::Memcpy, [] {});
  Task.Parameters = Copy;
  Extent Size = Copy.Size;
  if (!Size.X || !Size.Y || !Size.Z)
    return Task;
  // An array's width is counted in elements.
  if (Array *Image = Copy.From.Image ? Copy.From.Image : Copy.To.Image;
      R.Arrays.has(Image))
    Size.X *= Image->ElementBytes;
  Box From = locate(R, Copy.From, Size), To = locate(R, Copy.To, Size);
  if (Size.Y > 1 && Size.X > std::min(From.RowPitch, To.RowPitch))
    return InvalidPitchValue;
  if (!From.Bytes || !To.Bytes)
    return InvalidValue;
  Task.Run = [=, &R] {
    for (size_t Z = 0; Z < Size.Z; ++Z)
      for (size_t Y = 0; Y < Size.Y; ++Y)
        std::memmove(To.row(Y, Z), From.row(Y, Z), Size.X);
    R.Nanoseconds += Size.X * Size.Y * Size.Z / 16;
  };
  return Task;
}

static CopySide linear(const void *Pointer, size_t Pitch) {
  return {nullptr, {}, {const_cast<void *>(Pointer), Pitch, Pitch, 1}};
}

Work copyWork(Runtime &R, void *To, const void *From, size_t Size,
              CopyKind Kind) {
  return copyWork(R,
                  {linear(From, Size), linear(To, Size), {Size, 1, 1}, Kind});
}

Work symbolWork(Runtime &R, bool ToSymbol, const void *Variable,
                const void *Other, size_t Size, size_t Offset, CopyKind Kind) {
  std::optional<Allocation> Found = R.findVariable(Variable);
  if (!Found)
    return InvalidSymbol;
  if (Offset > Found->Size || Size > Found->Size - Offset)
    return InvalidValue;
  if (Kind == CopyKind::HostToHost ||
      Kind == (ToSymbol ? CopyKind::DeviceToHost : CopyKind::HostToDevice))
    return InvalidMemcpyDirection;
  char *At = Found->Bytes + Offset;
  return ToSymbol ? copyWork(R, At, Other, Size, Kind)
                  : copyWork(R, const_cast<void *>(Other), At, Size, Kind);
}

Work fillWork(Runtime &R, const FillParameters &Fill) {
  Work Task(NodeType::Memset, [] {});
  Task.Parameters = Fill;
  size_t Row = Fill.Width * Fill.ElementSize;
  if (!is_contained({1U, 2U, 4U}, Fill.ElementSize))
    return InvalidValue;
  if (!Row || !Fill.Height)
    return Task;
  char *Bytes = bytesOf(R, Fill.To, 0, (Fill.Height - 1) * Fill.Pitch + Row);
  if (!Bytes || !R.findMemory(Fill.To) || (Fill.Height > 1 && Row > Fill.Pitch))
    return InvalidValue;
  Task.Run = [=] {
    if (Fill.ElementSize == 1)
      std::memset(Bytes, int(Fill.Value), Row);
    for (size_t At = 0; Fill.ElementSize > 1 && At < Row;
         At += Fill.ElementSize)
      std::memcpy(Bytes + At, &Fill.Value, Fill.ElementSize);
    for (size_t Y = 1; Y < Fill.Height; ++Y)
      std::memcpy(Bytes + Y * Fill.Pitch, Bytes, Row);
  };
  return Task;
}

WAVELIFT_API Status hipMemcpyAsync(void *To, const void *From, size_t Size,
                                   CopyKind Kind, Stream *Queue) {
  return enter([&](Runtime &R) {
    return R.submit(Queue, copyWork(R, To, From, Size, Kind));
  });
}

WAVELIFT_API Status hipMemcpy(void *To, const void *From, size_t Size,
                              CopyKind Kind) {
  return hipMemcpyAsync(To, From, Size, Kind, nullptr);
}

WAVELIFT_API Status hipMemcpyDtoDAsync(void *To, const void *From, size_t Size,
                                       Stream *Queue) {
  return hipMemcpyAsync(To, From, Size, CopyKind::Default, Queue);
}

WAVELIFT_API Status hipMemcpyDtoD(void *To, const void *From, size_t Size) {
  return hipMemcpyDtoDAsync(To, From, Size, nullptr);
}

WAVELIFT_API Status hipMemcpyPeerAsync(void *To, int ToDevice, const void *From,
                                       int FromDevice, size_t Size,
                                       Stream *Queue) {
  return ToDevice || FromDevice ? finish(InvalidDevice)
                                : hipMemcpyDtoDAsync(To, From, Size, Queue);
}

WAVELIFT_API Status hipMemcpyPeer(void *To, int ToDevice, const void *From,
                                  int FromDevice, size_t Size) {
  return hipMemcpyPeerAsync(To, ToDevice, From, FromDevice, Size, nullptr);
}

WAVELIFT_API Status hipMemcpy3DAsync(const CopyParameters *Copy,
                                     Stream *Queue) {
  return enter([&](Runtime &R) {
    return Copy ? R.submit(Queue, copyWork(R, *Copy)) : InvalidValue;
  });
}

WAVELIFT_API Status hipMemcpy3D(const CopyParameters *Copy) {
  return hipMemcpy3DAsync(Copy, nullptr);
}

WAVELIFT_API Status hipMemcpy2DAsync(void *To, size_t ToPitch, const void *From,
                                     size_t FromPitch, size_t Width,
                                     size_t Height, CopyKind Kind,
                                     Stream *Queue) {
  if (Width > std::min(ToPitch, FromPitch))
    return finish(InvalidPitchValue);
  CopyParameters Copy{
      linear(From, FromPitch), linear(To, ToPitch), {Width, Height, 1}, Kind};
  return hipMemcpy3DAsync(&Copy, Queue);
}

WAVELIFT_API Status hipMemcpy2D(void *To, size_t ToPitch, const void *From,
                                size_t FromPitch, size_t Width, size_t Height,
                                CopyKind Kind) {
  return hipMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height, Kind,
                          nullptr);
}

WAVELIFT_API Status hipMemcpyToSymbolAsync(const void *Variable,
                                           const void *From, size_t Size,
                                           size_t Offset, CopyKind Kind,
                                           Stream *Queue) {
  return enter([&](Runtime &R) {
    return R.submit(Queue,
                    symbolWork(R, true, Variable, From, Size, Offset, Kind));
  });
}

WAVELIFT_API Status hipMemcpyToSymbol(const void *Variable, const void *From,
                                      size_t Size, size_t Offset,
                                      CopyKind Kind) {
  return hipMemcpyToSymbolAsync(Variable, From, Size, Offset, Kind, nullptr);
}

WAVELIFT_API Status hipMemcpyFromSymbolAsync(void *To, const void *Variable,
                                             size_t Size, size_t Offset,
                                             CopyKind Kind, Stream *Queue) {
  return enter([&](Runtime &R) {
    return R.submit(Queue,
                    symbolWork(R, false, Variable, To, Size, Offset, Kind));
  });
}

WAVELIFT_API Status hipMemcpyFromSymbol(void *To, const void *Variable,
                                        size_t Size, size_t Offset,
                                        CopyKind Kind) {
  return hipMemcpyFromSymbolAsync(To, Variable, Size, Offset, Kind, nullptr);
}

static Status fill(const FillParameters &Fill, Stream *Queue) {
  return enter([&](Runtime &R) { return R.submit(Queue, fillWork(R, Fill)); });
}

WAVELIFT_API Status hipMemset2DAsync(void *To, size_t Pitch, int Value,
                                     size_t Width, size_t Height,
                                     Stream *Queue) {
  return fill({To, 1, Height, Pitch, uint8_t(Value), Width}, Queue);
}

WAVELIFT_API Status hipMemset2D(void *To, size_t Pitch, int Value, size_t Width,
                                size_t Height) {
  return hipMemset2DAsync(To, Pitch, Value, Width, Height, nullptr);
}

WAVELIFT_API Status hipMemset3DAsync(PitchedPointer To, int Value, Extent Size,
                                     Stream *Queue) {
  for (size_t Z = 0; Z < Size.Z; ++Z)
    if (Status Problem = hipMemset2DAsync(
            static_cast<char *>(To.Pointer) + Z * To.Pitch * To.Height,
            To.Pitch, Value, Size.X, Size.Y, Queue))
      return Problem;
  return Success;
}

WAVELIFT_API Status hipMemset3D(PitchedPointer To, int Value, Extent Size) {
  return hipMemset3DAsync(To, Value, Size, nullptr);
}

WAVELIFT_API Status hipMemsetAsync(void *To, int Value, size_t Size,
                                   Stream *Queue) {
  return hipMemset2DAsync(To, Size, Value, Size, 1, Queue);
}

WAVELIFT_API Status hipMemset(void *To, int Value, size_t Size) {
  return hipMemsetAsync(To, Value, Size, nullptr);
}

WAVELIFT_API Status hipMemsetD16Async(void *To, uint16_t Value, size_t Count,
                                      Stream *Queue) {
  return fill({To, 2, 1, 0, Value, Count}, Queue);
}

WAVELIFT_API Status hipMemsetD16(void *To, uint16_t Value, size_t Count) {
  return hipMemsetD16Async(To, Value, Count, nullptr);
}

WAVELIFT_API Status hipMemsetD32Async(void *To, unsigned Value, size_t Count,
                                      Stream *Queue) {
  return fill({To, 4, 1, 0, Value, Count}, Queue);
}

WAVELIFT_API Status hipMemsetD32(void *To, unsigned Value, size_t Count) {
  return hipMemsetD32Async(To, Value, Count, nullptr);
}

WAVELIFT_API Status hipStreamWriteValue32(Stream *Queue, void *To,
                                          uint32_t Value) {
  return hipMemsetD32Async(To, Value, 1, Queue);
}

} // namespace wavelift::sim::hip
