// Questions about pointers.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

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
  // ROCm counts a managed variable as the host's memory.
  return {IsManaged && Found->Name.empty() ? MemoryType::Managed
          : IsHost || IsManaged            ? MemoryType::Host
                                           : MemoryType::Device,
          Found->Device,
          reinterpret_cast<void *>(Found->Address + Offset),
          IsHost || IsManaged ? Found->start() + Offset : nullptr,
          IsManaged,
          Found->Flags};
}

WAVELIFT_API Status hipPointerGetAttributes(PointerAttributes *Into,
                                            const void *Pointer) {
  return enter(
      [&](Runtime &R) { return give(Into, attributesOf(R, Pointer)); });
}

static Status giveAttribute(Runtime &R, void *Into, int Attribute,
                            const void *Pointer) {
  constexpr int Type = 2;
  auto *Number = static_cast<int *>(Into);
  auto *Word = static_cast<uint64_t *>(Into);
  auto *Flag = static_cast<bool *>(Into);
  std::optional<Allocation> Found = R.findMemory(Pointer);
  if (Attribute == Type && R.Arrays.has(static_cast<const Array *>(Pointer)))
    return give(Number, MemoryType::Array);
  if (is_contained({1, 5, 10, 14, 15, 17}, Attribute) && Into && Pointer)
    return NotSupported;
  if (!Found)
    return InvalidValue;
  PointerAttributes All = attributesOf(R, Pointer);
  switch (Attribute) {
  case Type:
    return give(Number, All.Type);
  case 3: // DEVICE_POINTER
    return give(Word, addressOf(All.DevicePointer));
  case 4: // HOST_POINTER
    return All.HostPointer ? give(Word, addressOf(All.HostPointer))
                           : InvalidValue;
  case 6: // SYNC_MEMOPS
    return give(Flag, R.Advised[Found->Address].SyncsCopies);
  case 7: // BUFFER_ID
    return give(Number, Found->Address / DeviceMemory::PageSize);
  case 8: // IS_MANAGED
    return give(Flag, All.IsManaged);
  case 9: // DEVICE_ORDINAL
    return give(Number, All.Device);
  case 11: // RANGE_START_ADDR
    return give(Word, addressOf(Found->start()));
  case 12: // RANGE_SIZE, of which ROCm writes only the low half.
    return give(Number, Found->Size);
  case 13: // MAPPED
    return give(Flag, true);
  case 16: // ACCESS_FLAGS
    return give(Number, Found->Flags);
  default:
    return InvalidValue;
  }
}

WAVELIFT_API Status hipPointerGetAttribute(void *Into, int Attribute,
                                           const void *Pointer) {
  return enter(
      [&](Runtime &R) { return giveAttribute(R, Into, Attribute, Pointer); });
}

WAVELIFT_API Status hipDrvPointerGetAttributes(unsigned Count,
                                               const int *Attributes,
                                               void **Into,
                                               const void *Pointer) {
  return enter([&](Runtime &R) {
    if (!Count || !Attributes || !Into || !Pointer)
      return InvalidValue;
    for (unsigned I = 0; I != Count; ++I)
      giveAttribute(R, Into[I], Attributes[I], Pointer);
    return Success;
  });
}

WAVELIFT_API Status hipPointerSetAttribute(const bool *Value, int Attribute,
                                           const void *Pointer) {
  constexpr int SyncsCopies = 6;
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findMemory(Pointer);
    if (!Value || !Pointer || Attribute != SyncsCopies)
      return InvalidValue;
    return Found ? give(&R.Advised[Found->Address].SyncsCopies, *Value)
                 : InvalidDevicePointer;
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

} // namespace wavelift::sim::hip
