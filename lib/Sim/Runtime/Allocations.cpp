// Allocating and registering memory.

#include "Runtime.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

static Status allocate(Runtime &R, void **Pointer, size_t Size, MemoryKind Kind,
                       unsigned Flags = 0) {
  if (!Pointer)
    return InvalidValue;
  *Pointer = Size ? R.allocate(Size, Kind, Flags) : nullptr;
  return *Pointer || !Size ? Success : OutOfMemory;
}

static Status allocateNow(void **Pointer, size_t Size, MemoryKind Kind,
                          unsigned Flags = 0) {
  return enter([&](Runtime &R) {
    Status Problem = R.checkNotCapturing();
    return Problem ? Problem : allocate(R, Pointer, Size, Kind, Flags);
  });
}

Status release(Runtime &R, void *Pointer) {
  if (!Pointer)
    return Success;
  std::optional<Allocation> Found = R.Memory.find(addressOf(Pointer));
  if (!Found || Found->start() != Pointer || !Found->Name.empty())
    return InvalidValue;
  leavePool(R, *Found);
  R.Advised.erase(Found->Address);
  R.Origins.erase(Found->Address);
  R.Memory.release(Found->Address);
  return Success;
}

WAVELIFT_API Status hipMalloc(void **Pointer, size_t Size) {
  return allocateNow(Pointer, Size, MemoryKind::Device);
}

WAVELIFT_API Status hipHostMalloc(void **Pointer, size_t Size, unsigned Flags) {
  constexpr unsigned CoherentAndNot = 0xc0000000;
  if (Size && (Flags & CoherentAndNot) == CoherentAndNot)
    return finish(InvalidValue);
  return allocateNow(Pointer, Size, MemoryKind::Pinned, Flags);
}

WAVELIFT_API Status hipHostAlloc(void **Pointer, size_t Size, unsigned Flags) {
  return Flags > 7 ? finish(InvalidValue) : hipHostMalloc(Pointer, Size, Flags);
}

WAVELIFT_API Status hipExtMallocWithFlags(void **Pointer, size_t Size,
                                          unsigned Flags) {
  constexpr unsigned Signal = 2, Contiguous = 4;
  if (Flags > Contiguous || (Flags == Signal && Size != 8))
    return finish(InvalidValue);
  return allocateNow(Pointer, Size, MemoryKind::Device, Flags);
}

WAVELIFT_API Status hipMallocHost(void **Pointer, size_t Size) {
  return hipHostMalloc(Pointer, Size, 0);
}

WAVELIFT_API Status hipMallocManaged(void **Pointer, size_t Size,
                                     unsigned Flags) {
  constexpr unsigned AttachGlobal = 1, AttachHost = 2;
  if (!Size || (Flags != AttachGlobal && Flags != AttachHost))
    return finish(InvalidValue);
  return allocateNow(Pointer, Size, MemoryKind::Managed, Flags);
}

WAVELIFT_API Status hipMallocPitch(void **Pointer, size_t *Pitch, size_t Width,
                                   size_t Height) {
  if (give(Pitch, Height ? alignTo(Width, PitchAlignment) : 0))
    return finish(InvalidValue);
  if (Height && *Pitch < Width)
    return finish(OutOfMemory);
  return hipMalloc(Pointer, SaturatingMultiply(*Pitch, Height));
}

WAVELIFT_API Status hipMemAllocPitch(void **Pointer, size_t *Pitch,
                                     size_t Width, size_t Height,
                                     unsigned ElementBytes) {
  if (!Width || !Height || !is_contained({4U, 8U, 16U}, ElementBytes))
    return finish(InvalidValue);
  return hipMallocPitch(Pointer, Pitch, Width, Height);
}

WAVELIFT_API Status hipMalloc3D(PitchedPointer *Into, Extent Size) {
  if (give(Into, PitchedPointer{nullptr, 0, Size.X, Size.Y}))
    return finish(InvalidValue);
  return hipMallocPitch(&Into->Pointer, &Into->Pitch, Size.X,
                        SaturatingMultiply(Size.Y, Size.Z));
}

WAVELIFT_API Status hipFree(void *Pointer) {
  return enter([&](Runtime &R) {
    Status Problem = R.checkNotCapturing();
    if (Problem || !Pointer)
      return Problem;
    R.waitForDevice(-1);
    return release(R, Pointer);
  });
}

WAVELIFT_API Status hipMemGetInfo(size_t *Free, size_t *Total) {
  return enter([&](Runtime &R) {
    give(Free, DeviceMemory::Capacity - R.Memory.bytesInUse());
    give(Total, DeviceMemory::Capacity);
    return Success;
  });
}

WAVELIFT_API Status hipHostRegister(char *Host, size_t Size, unsigned Flags) {
  return enter([&](Runtime &R) {
    if (Status Problem = R.checkNotCapturing())
      return Problem;
    if (!Host || !Size || Flags > 15)
      return InvalidValue;
    // ROCm lets memory be registered again.
    if (R.Memory.find(addressOf(Host)))
      return Success;
    while (auto Earlier = R.Memory.findRegistered(addressOf(Host), Size))
      R.Memory.release(Earlier->Address);
    return R.Memory.map(Host, Size, Flags) ? Success : OutOfMemory;
  });
}

WAVELIFT_API Status hipHostUnregister(char *Host) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.Memory.findRegistered(addressOf(Host));
    if (!Found)
      return Host ? HostMemoryNotRegistered : InvalidValue;
    R.waitForDevice(-1);
    R.Memory.release(Found->Address);
    return Success;
  });
}

} // namespace wavelift::sim::hip
