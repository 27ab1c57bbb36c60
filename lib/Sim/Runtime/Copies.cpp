// Copying and filling memory. Every copy is a case of the three-dimensional
// one.

#include "Runtime.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

/// Size.X is in bytes.
static std::optional<Rows> locate(const Runtime &R, CopySide Side,
                                  Extent Size) {
  if (const Array *Image = Side.Image) {
    if (!R.Arrays.has(Image))
      return std::nullopt;
    Side.Linear = {Image->Bytes, Image->Size.X * Image->ElementBytes, 0,
                   std::max<size_t>(Image->Size.Y, 1)};
    Side.Position.X *= Image->ElementBytes;
  }
  Rows Result{{}, Side.Linear.Pitch, Side.Linear.Pitch * Side.Linear.Height};
  auto OffsetOf = [&](size_t X, size_t Y, size_t Z) {
    return X + Y * Result.RowPitch + Z * Result.SlicePitch;
  };
  auto [X, Y, Z] = Side.Position;
  std::optional<Span> Start =
      findSpan(R, Side.Linear.Pointer, OffsetOf(X, Y, Z),
               OffsetOf(Size.X, Size.Y - 1, Size.Z - 1));
  if (!Start)
    return std::nullopt;
  Result.Start = *Start;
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
  for (const CopySide &Side : {Copy.From, Copy.To})
    if (Side.Image && Side.Linear.Pointer)
      return InvalidValue;
  // An array's width is counted in elements.
  if (Array *Image = Copy.From.Image ? Copy.From.Image : Copy.To.Image;
      R.Arrays.has(Image))
    Size.X *= Image->ElementBytes;
  std::optional<Rows> From = locate(R, Copy.From, Size),
                      To = locate(R, Copy.To, Size);
  if (!From || !To ||
      ((Size.Y > 1 || Size.Z > 1) &&
       (Size.X + Copy.From.Position.X > From->RowPitch ||
        Size.X + Copy.To.Position.X > To->RowPitch)))
    return InvalidValue;
  // Even an asynchronous call returns only when it has filled plain host
  // memory.
  Task.HostWaits = !To->Start.Address;
  Task.StaysOnDevice = !To->Start.IsHostVisible && !From->Start.IsHostVisible;
  for (const Span &Side : {To->Start, From->Start})
    if (std::optional<Allocation> Found = R.Memory.find(Side.Address);
        Found && Found->Kind == MemoryKind::Device)
      Task.Owners.push_back(Found->Device);
  Task.Run = [=, &R] {
    copyRows(R, *To, *From, Size);
    R.Nanoseconds += Size.X * Size.Y * Size.Z / 16;
  };
  return Task;
}

static CopySide linear(const void *Pointer, size_t Pitch) {
  return {nullptr, {}, {const_cast<void *>(Pointer), Pitch, Pitch, 1}};
}

Work copyWork(Runtime &R, void *To, const void *From, size_t Size,
              CopyKind Kind) {
  if (Size && Kind != CopyKind::HostToHost && Kind < CopyKind::Default &&
      Kind >= CopyKind::HostToHost && !R.findMemory(To) && !R.findMemory(From))
    return InvalidValue;
  Work Task =
      copyWork(R, {linear(From, Size), linear(To, Size), {Size, 1, 1}, Kind});
  Task.IsEmpty = Size == 0;
  return Task;
}

Work describedWork(Runtime &R, const CopyParameters *Copy) {
  if (!Copy)
    return InvalidValue;
  for (const CopySide &Side : {Copy->From, Copy->To}) {
    if (!Side.Image == !Side.Linear.Pointer || Side.Linear.Pitch >= INT32_MAX)
      return InvalidValue;
    if (Side.Linear.Pitch < Side.Linear.Width)
      return InvalidPitchValue;
  }
  if (R.Arrays.has(Copy->From.Image) && R.Arrays.has(Copy->To.Image) &&
      Copy->From.Image->ElementBytes != Copy->To.Image->ElementBytes)
    return InvalidValue;
  return copyWork(R, *Copy);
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
  char *At = Found->start() + Offset;
  return ToSymbol ? copyWork(R, At, Other, Size, Kind)
                  : copyWork(R, const_cast<void *>(Other), At, Size, Kind);
}

Work fillWork(Runtime &R, const FillParameters &Fill) {
  Work Task(NodeType::Memset, [] {});
  Task.Parameters = Fill;
  size_t Row = Fill.Width * Fill.ElementSize;
  if (!is_contained({1U, 2U, 4U}, Fill.ElementSize))
    return InvalidValue;
  Task.IsEmpty = !Row || !Fill.Height;
  if (Task.IsEmpty)
    return Task;
  std::optional<Span> Start =
      findSpan(R, Fill.To, 0, (Fill.Height - 1) * Fill.Pitch + Row);
  if (!Start || !R.findMemory(Fill.To) || (Fill.Height > 1 && Row > Fill.Pitch))
    return InvalidValue;
  Task.StaysOnDevice = !Start->IsHostVisible;
  Task.Run = [=, &R] {
    std::vector<char> Pattern(std::min<size_t>(Row, DeviceMemory::PageSize));
    for (size_t At = 0; At < Pattern.size(); At += Fill.ElementSize)
      std::memcpy(&Pattern[At], &Fill.Value, Fill.ElementSize);
    Freshness *Fresh = freshnessOf(R, *Start);
    for (size_t Y = 0; Y < Fill.Height; ++Y) {
      Span To = *Start + Y * Fill.Pitch;
      for (size_t At = 0; At < Row; At += Pattern.size())
        writeBytes(R, To + At, Pattern.data(),
                   std::min(Pattern.size(), Row - At));
      if (Fresh)
        Fresh->noteWritten(To.Address, Row);
    }
  };
  return Task;
}

DEFINE_TRANSFER(hipMemcpy, copyWork(R, To, From, Size, Kind), void *To,
                const void *From, size_t Size, CopyKind Kind)
DEFINE_TRANSFER(hipMemcpyHtoD,
                copyWork(R, To, From, Size, CopyKind::HostToDevice), void *To,
                const void *From, size_t Size)
DEFINE_TRANSFER(hipMemcpyDtoH,
                copyWork(R, To, From, Size, CopyKind::DeviceToHost), void *To,
                const void *From, size_t Size)
DEFINE_TRANSFER(hipMemcpyDtoD,
                copyWork(R, To, From, Size, CopyKind::DeviceToDevice), void *To,
                const void *From, size_t Size)
DEFINE_TRANSFER(hipMemcpy3D, describedWork(R, Copy), const CopyParameters *Copy)
DEFINE_TRANSFER(hipMemcpy2D,
                Height &&Width > std::min(ToPitch, FromPitch)
                    ? InvalidPitchValue
                    : copyWork(R, {linear(From, FromPitch),
                                   linear(To, ToPitch),
                                   {Width, Height, 1},
                                   Kind}),
                void *To, size_t ToPitch, const void *From, size_t FromPitch,
                size_t Width, size_t Height, CopyKind Kind)

// Unlike a graph's nodes, these must be told the direction.
DEFINE_TRANSFER(hipMemcpyToSymbol,
                Kind == CopyKind::Default
                    ? InvalidMemcpyDirection
                    : symbolWork(R, true, Variable, From, Size, Offset, Kind),
                const void *Variable, const void *From, size_t Size,
                size_t Offset, CopyKind Kind)
DEFINE_TRANSFER(hipMemcpyFromSymbol,
                Kind == CopyKind::Default
                    ? InvalidMemcpyDirection
                    : symbolWork(R, false, Variable, To, Size, Offset, Kind),
                void *To, const void *Variable, size_t Size, size_t Offset,
                CopyKind Kind)

static Work boxWork(Runtime &R, PitchedPointer To, int Value, Extent Size) {
  FillParameters Slice{To.Pointer,     1,     Size.Z ? Size.Y : 0, To.Pitch,
                       uint8_t(Value), Size.X};
  Work Task = fillWork(R, Slice);
  std::vector<std::function<void()>> Slices = {Task.Run};
  for (size_t Z = 1; Z < Size.Z && !Task.Problem && !Task.IsEmpty; ++Z) {
    Slice.To = static_cast<char *>(Slice.To) + To.Pitch * To.Height;
    Work Next = fillWork(R, Slice);
    Task.Problem = Next.Problem;
    Slices.push_back(std::move(Next.Run));
  }
  Task.Run = [Slices] {
    for (const auto &Each : Slices)
      Each();
  };
  return Task;
}

DEFINE_TRANSFER(hipMemset, fillWork(R, {To, 1, 1, Size, uint8_t(Value), Size}),
                void *To, int Value, size_t Size)
DEFINE_TRANSFER(hipMemsetD16, fillWork(R, {To, 2, 1, 0, Value, Count}),
                void *To, uint16_t Value, size_t Count)
DEFINE_TRANSFER(hipMemsetD32, fillWork(R, {To, 4, 1, 0, Value, Count}),
                void *To, unsigned Value, size_t Count)
DEFINE_TRANSFER(hipMemset2D,
                fillWork(R, {To, 1, Height, Pitch, uint8_t(Value), Width}),
                void *To, size_t Pitch, int Value, size_t Width, size_t Height)
DEFINE_TRANSFER(hipMemsetD2D16,
                fillWork(R, {To, 2, Height, Pitch, Value, Width}), void *To,
                size_t Pitch, uint16_t Value, size_t Width, size_t Height)
DEFINE_TRANSFER(hipMemsetD2D32,
                fillWork(R, {To, 4, Height, Pitch, Value, Width}), void *To,
                size_t Pitch, unsigned Value, size_t Width, size_t Height)
DEFINE_TRANSFER(hipMemset3D, boxWork(R, To, Value, Size), PitchedPointer To,
                int Value, Extent Size)

WAVELIFT_API Status hipMemcpyWithStream(void *To, const void *From, size_t Size,
                                        CopyKind Kind, Stream *Queue) {
  return runOn(Queue, [&](Runtime &R) {
    Work Task = copyWork(R, To, From, Size, Kind);
    Task.HostWaits = true;
    return Task;
  });
}

WAVELIFT_API Status hipMemcpyPeerAsync(void *To, int ToDevice, const void *From,
                                       int FromDevice, size_t Size,
                                       Stream *Queue) {
  return runOn(Queue, [&](Runtime &R) -> Work {
    if (!R.hasDevice(ToDevice) || !R.hasDevice(FromDevice))
      return InvalidDevice;
    return copyWork(R, To, From, Size, CopyKind::DeviceToDevice);
  });
}

WAVELIFT_API Status hipMemcpyPeer(void *To, int ToDevice, const void *From,
                                  int FromDevice, size_t Size) {
  return !Runtime::get().hasDevice(ToDevice) ||
                 !Runtime::get().hasDevice(FromDevice)
             ? finish(InvalidDevice)
             : hipMemcpy(To, From, Size, CopyKind::DeviceToDevice);
}

WAVELIFT_API Status hipStreamWriteValue32(Stream *Queue, void *To,
                                          uint32_t Value) {
  return hipMemsetD32Async(To, Value, 1, Queue);
}

WAVELIFT_API Status hipStreamWriteValue64(Stream *Queue, uint32_t *To,
                                          uint64_t Value) {
  Status Problem = hipStreamWriteValue32(Queue, To, Lo_32(Value));
  return Problem ? Problem : hipStreamWriteValue32(Queue, To + 1, Hi_32(Value));
}

} // namespace wavelift::sim::hip
