// Allocating memory, and asking about pointers.

#include "Runtime.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

static Status allocate(Runtime &R, void **Pointer, size_t Size, MemoryKind Kind,
                       unsigned Flags = 0) {
  if (!Pointer)
    return InvalidValue;
  *Pointer = Size ? R.Memory.allocate(Size, Kind, Flags) : nullptr;
  return *Pointer || !Size ? Success : OutOfMemory;
}

static Status allocateNow(void **Pointer, size_t Size, MemoryKind Kind,
                          unsigned Flags = 0) {
  return enter([&](Runtime &R) {
    Status Problem = R.checkNotCapturing();
    return Problem ? Problem : allocate(R, Pointer, Size, Kind, Flags);
  });
}

enum PoolAttribute {
  ReleaseThreshold = 4,
  ReservedNow,
  ReservedHigh,
  UsedNow,
  UsedHigh
};

/// A pool keeps nothing in reserve, so that use after freeing is found.
static void account(Pool &From, int64_t Change) {
  auto &Values = From.Attributes;
  Values[ReservedNow] = Values[UsedNow] += Change;
  Values[ReservedHigh] = std::max(Values[ReservedHigh], Values[UsedNow]);
  Values[UsedHigh] = std::max(Values[UsedHigh], Values[UsedNow]);
}

static Status release(Runtime &R, void *Pointer) {
  if (!Pointer)
    return Success;
  std::optional<Allocation> Found = R.Memory.find(addressOf(Pointer));
  if (!Found || Found->Bytes != Pointer || !Found->Name.empty())
    return InvalidValue;
  if (Pool *From = R.Pooled.lookup(Pointer); R.Pools.has(From))
    account(*From, -int64_t(Found->Size));
  R.Pooled.erase(Pointer);
  R.Memory.release(Found->Address);
  return Success;
}

WAVELIFT_API Status hipMalloc(void **Pointer, size_t Size) {
  return allocateNow(Pointer, Size, MemoryKind::Device);
}

WAVELIFT_API Status hipHostMalloc(void **Pointer, size_t Size, unsigned Flags) {
  return allocateNow(Pointer, Size, MemoryKind::Pinned, Flags);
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
  if (give(Pitch, alignTo(Width, PitchAlignment)))
    return finish(InvalidValue);
  return hipMalloc(Pointer, SaturatingMultiply(*Pitch, Height));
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
    return Problem ? Problem : release(R, Pointer);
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
    if (!Host || !Size || R.Memory.find(addressOf(Host)))
      return InvalidValue;
    if (R.Memory.findRegistered(addressOf(Host), Size))
      return HostMemoryAlreadyRegistered;
    return R.Memory.map(Host, Size, Flags) ? Success : OutOfMemory;
  });
}

WAVELIFT_API Status hipHostUnregister(char *Host) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.Memory.findRegistered(addressOf(Host));
    if (!Found)
      return Host ? HostMemoryNotRegistered : InvalidValue;
    R.Memory.release(Found->Address);
    return Success;
  });
}

static PointerAttributes attributesOf(const Runtime &R, const void *Pointer) {
  constexpr int InvalidDeviceId = -2;
  std::optional<Allocation> Found = R.findMemory(Pointer);
  if (!Found)
    return {MemoryType::Unregistered, InvalidDeviceId};
  uint64_t Offset = addressOf(Pointer) - (Found->contains(addressOf(Pointer))
                                              ? Found->Address
                                              : addressOf(Found->Bytes));
  bool IsManaged = Found->Kind == MemoryKind::Managed;
  bool IsHost = Found->Kind == MemoryKind::Pinned ||
                Found->Kind == MemoryKind::Registered;
  return {IsManaged ? MemoryType::Managed
          : IsHost  ? MemoryType::Host
                    : MemoryType::Device,
          0,
          reinterpret_cast<void *>(Found->Address + Offset),
          IsHost || IsManaged ? Found->Bytes + Offset : nullptr,
          IsManaged,
          Found->Flags};
}

WAVELIFT_API Status hipPointerGetAttributes(PointerAttributes *Into,
                                            const void *Pointer) {
  return enter(
      [&](Runtime &R) { return give(Into, attributesOf(R, Pointer)); });
}

WAVELIFT_API Status hipPointerGetAttribute(void *Into, int Attribute,
                                           const void *Pointer) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findMemory(Pointer);
    if (!Found)
      return InvalidValue;
    PointerAttributes All = attributesOf(R, Pointer);
    auto *Number = static_cast<int *>(Into);
    auto *Word = static_cast<uint64_t *>(Into);
    switch (Attribute) {
    case 2: // MEMORY_TYPE
      return give(Number, All.Type);
    case 3: // DEVICE_POINTER
      return give(Word, addressOf(All.DevicePointer));
    case 4: // HOST_POINTER
      return All.HostPointer ? give(Word, addressOf(All.HostPointer))
                             : InvalidValue;
    case 8: // IS_MANAGED
      return give(Number, All.IsManaged);
    case 9: // DEVICE_ORDINAL
      return give(Number, All.Device);
    case 11: // RANGE_START_ADDR
      return give(Word, Found->Address);
    case 12: // RANGE_SIZE
      return give(Word, Found->Size);
    default:
      Runtime::stop("the simulator does not support hipPointerGetAttribute "
                    "with attribute " +
                    Twine(Attribute));
    }
  });
}

WAVELIFT_API Status hipHostGetDevicePointer(void **Into, void *Host,
                                            unsigned Flags) {
  return enter([&](Runtime &R) {
    void *Device = attributesOf(R, Host).DevicePointer;
    return Device && !Flags ? give(Into, Device) : InvalidValue;
  });
}

WAVELIFT_API Status hipHostGetFlags(unsigned *Flags, void *Host) {
  return enter([&](Runtime &R) {
    PointerAttributes All = attributesOf(R, Host);
    return All.HostPointer ? give(Flags, All.Flags) : InvalidValue;
  });
}

WAVELIFT_API Status hipMemGetAddressRange(void **Start, size_t *Size,
                                          void *Pointer) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findMemory(Pointer);
    if (!Found)
      return NotFound;
    give(Start, reinterpret_cast<void *>(Found->Address));
    give(Size, Found->Size);
    return Success;
  });
}

WAVELIFT_API Status hipMemPtrGetInfo(void *Pointer, size_t *Size) {
  return hipMemGetAddressRange(nullptr, Size, Pointer);
}

// Managed memory never moves, so advice has only to be valid.
WAVELIFT_API Status hipMemPrefetchAsync(const void *Pointer, size_t Size,
                                        int Device) {
  constexpr int Cpu = -1;
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.Memory.find(addressOf(Pointer));
    if (!Found || !Size || !Found->contains(addressOf(Pointer) + Size - 1))
      return InvalidValue;
    return Device == 0 || Device == Cpu ? Success : InvalidDevice;
  });
}

WAVELIFT_API Status hipMemAdvise(const void *Pointer, size_t Size, int,
                                 int Device) {
  return hipMemPrefetchAsync(Pointer, Size, Device);
}

// NOLINTBEGIN(readability-identifier-naming): HIP's names.
WAVELIFT_API Status hipMemPrefetchAsync_v2(const void *Pointer, size_t Size,
                                           MemoryLocation Where) {
  constexpr int OnDevice = 1;
  return hipMemPrefetchAsync(Pointer, Size,
                             Where.Type == OnDevice ? Where.Id : -1);
}

WAVELIFT_API Status hipMemAdvise_v2(const void *Pointer, size_t Size, int,
                                    MemoryLocation Where) {
  return hipMemPrefetchAsync_v2(Pointer, Size, Where);
}
// NOLINTEND(readability-identifier-naming)

WAVELIFT_API Status hipStreamAttachMemAsync(Stream *, void *Pointer,
                                            size_t Size) {
  return hipMemPrefetchAsync(Pointer, std::max<size_t>(Size, 1), 0);
}

/// A graph's allocation has its address from the start, and the same in each
/// launch.
Work allocationWork(Runtime &R, size_t Size, void **Pointer) {
  if (Status Problem = allocate(R, Pointer, Size, MemoryKind::Device))
    return Problem;
  std::shared_ptr<char> Bytes;
  if (*Pointer)
    Bytes = R.Memory.retain(static_cast<char *>(*Pointer));
  return {NodeType::MemAlloc, [&R, Size, Bytes] {
            if (Bytes)
              R.Memory.reallocate(Bytes.get(), Size);
          }};
}

WAVELIFT_API Status hipMallocFromPoolAsync(void **Pointer, size_t Size,
                                           Pool *From, Stream *Queue) {
  return enter([&](Runtime &R) {
    if (!R.Pools.has(From))
      return InvalidValue;
    if (Status Problem = R.submit(Queue, allocationWork(R, Size, Pointer)))
      return Problem;
    R.Pooled[*Pointer] = From;
    account(*From, Size);
    return Success;
  });
}

WAVELIFT_API Status hipMallocAsync(void **Pointer, size_t Size, Stream *Queue) {
  return enter([&](Runtime &R) {
    return hipMallocFromPoolAsync(Pointer, Size, R.CurrentPool, Queue);
  });
}

WAVELIFT_API Status hipFreeAsync(void *Pointer, Stream *Handle) {
  return enter([&](Runtime &R) {
    Stream *Queue = R.findStream(Handle);
    if (!Queue || Queue->Point.isActive())
      return R.submit(Handle, {NodeType::MemFree, [] {}});
    return release(R, Pointer);
  });
}

WAVELIFT_API Status hipDeviceGetDefaultMemPool(Pool **Into, int Device) {
  return enter([&](Runtime &R) {
    return Device ? InvalidDevice : give(Into, R.DefaultPool);
  });
}

WAVELIFT_API Status hipDeviceGetMemPool(Pool **Into, int Device) {
  return enter([&](Runtime &R) {
    return Device ? InvalidDevice : give(Into, R.CurrentPool);
  });
}

template <class Fn> static Status withPool(Pool *Handle, const Fn &Body) {
  return enter(
      [&](Runtime &R) { return R.Pools.has(Handle) ? Body(R) : InvalidValue; });
}

WAVELIFT_API Status hipDeviceSetMemPool(int Device, Pool *Chosen) {
  return withPool(Chosen, [&](Runtime &R) {
    return Device ? InvalidDevice : give(&R.CurrentPool, Chosen);
  });
}

WAVELIFT_API Status hipMemPoolCreate(Pool **Into, const void *Properties) {
  return enter([&](Runtime &R) {
    return Into && Properties ? give(Into, R.Pools.add()) : InvalidValue;
  });
}

WAVELIFT_API Status hipMemPoolDestroy(Pool *Gone) {
  return withPool(Gone, [&](Runtime &R) {
    if (Gone == R.DefaultPool)
      return InvalidValue;
    if (Gone == R.CurrentPool)
      R.CurrentPool = R.DefaultPool;
    R.Pools.remove(Gone);
    return Success;
  });
}

WAVELIFT_API Status hipMemPoolTrimTo(Pool *Handle) {
  return withPool(Handle, [](Runtime &) { return Success; });
}

static size_t sizeOfPoolAttribute(unsigned Attribute) {
  return Attribute < ReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
}

WAVELIFT_API Status hipMemPoolGetAttribute(Pool *Handle, unsigned Attribute,
                                           void *Value) {
  return withPool(Handle, [&](Runtime &) {
    if (!Value || !Attribute || Attribute > UsedHigh)
      return InvalidValue;
    std::memcpy(Value, &Handle->Attributes[Attribute],
                sizeOfPoolAttribute(Attribute));
    return Success;
  });
}

WAVELIFT_API Status hipMemPoolSetAttribute(Pool *Handle, unsigned Attribute,
                                           const void *Value) {
  return withPool(Handle, [&](Runtime &) {
    if (!Value || !Attribute || Attribute > UsedHigh ||
        Attribute == ReservedNow || Attribute == UsedNow)
      return InvalidValue;
    std::memcpy(&Handle->Attributes[Attribute], Value,
                sizeOfPoolAttribute(Attribute));
    return Success;
  });
}

} // namespace wavelift::sim::hip
