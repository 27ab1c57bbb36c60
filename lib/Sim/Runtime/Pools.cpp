// Memory that streams and graphs allocate in their own order, from pools.

#include "Runtime.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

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

void leavePool(Runtime &R, const Allocation &Freed) {
  if (Pool *From = R.Pooled.lookup(Freed.start()); R.Pools.has(From))
    account(*From, -int64_t(Freed.Size));
  R.Pooled.erase(Freed.start());
}

/// A graph's allocation has its address from the start, and the same in each
/// launch.
Work allocationWork(Runtime &R, size_t Size, void **Pointer) {
  char *Start = R.allocate(Size, MemoryKind::Device);
  if (!Start)
    return OutOfMemory;
  R.Unfreed.insert(*Pointer = Start);
  Work Task(NodeType::MemAlloc, [&R, Size, Device = ThreadState::get().Device,
                                 Bytes = R.Memory.retain(Start)] {
    R.Memory.reallocate(Bytes.get(), Size, Device);
    if (R.Pooled.try_emplace(Bytes.get(), R.GraphPool).second)
      account(*R.GraphPool, Size);
  });
  Task.Parameters = AllocationParameters{
      {PoolProperties::Pinned, 0, {MemoryLocation::OnDevice}},
      nullptr,
      0,
      Size,
      Start};
  return Task;
}

/// The memory stays for the next launch, and for the nodes that name it.
Work freeingWork(Runtime &R, void *Pointer) {
  R.Unfreed.erase(Pointer);
  Work Task(NodeType::MemFree, [&R, Pointer] {
    if (std::optional<Allocation> Found = R.findMemory(Pointer))
      leavePool(R, *Found);
  });
  Task.Parameters = Pointer;
  return Task;
}

WAVELIFT_API Status hipMallocFromPoolAsync(void **Pointer, size_t Size,
                                           Pool *From, Stream *Handle) {
  return enter([&](Runtime &R) {
    Stream *Queue = R.findStream(Handle);
    if (!Pointer || !R.Pools.has(From))
      return InvalidValue;
    if (!Queue || !Size)
      return Queue ? give(Pointer, nullptr) : InvalidHandle;
    if (Queue->Point.isActive())
      return R.submit(Handle, allocationWork(R, Size, Pointer));
    if (Status Problem = R.checkNotCapturing(/*Spoils=*/false))
      return Problem;
    *Pointer = R.allocate(Size, MemoryKind::Device);
    if (!*Pointer)
      return OutOfMemory;
    R.Pooled[*Pointer] = From;
    account(*From, Size);
    return Success;
  });
}

WAVELIFT_API Status hipMallocAsync(void **Pointer, size_t Size, Stream *Queue) {
  return enter([&](Runtime &R) {
    return hipMallocFromPoolAsync(Pointer, Size, R.device().CurrentPool, Queue);
  });
}

WAVELIFT_API Status hipFreeAsync(void *Pointer, Stream *Handle) {
  return enter([&](Runtime &R) {
    Stream *Queue = R.findStream(Handle);
    if (!Queue)
      return InvalidHandle;
    return Queue->Point.isActive() ? R.submit(Handle, freeingWork(R, Pointer))
                                   : release(R, Pointer);
  });
}

WAVELIFT_API Status hipDeviceGetDefaultMemPool(Pool **Into, int Device) {
  return enter([&](Runtime &R) {
    return R.hasDevice(Device) ? give(Into, R.Devices[Device].DefaultPool)
                               : InvalidDevice;
  });
}

WAVELIFT_API Status hipDeviceGetMemPool(Pool **Into, int Device) {
  return enter([&](Runtime &R) {
    return R.hasDevice(Device) ? give(Into, R.Devices[Device].CurrentPool)
                               : InvalidValue;
  });
}

template <class Fn> static Status withPool(Pool *Handle, const Fn &Body) {
  return enter(
      [&](Runtime &R) { return R.Pools.has(Handle) ? Body(R) : InvalidValue; });
}

WAVELIFT_API Status hipDeviceSetMemPool(int Device, Pool *Chosen) {
  return withPool(Chosen, [&](Runtime &R) {
    return R.hasDevice(Device) ? give(&R.Devices[Device].CurrentPool, Chosen)
                               : InvalidValue;
  });
}

WAVELIFT_API Status hipMemPoolCreate(Pool **Into,
                                     const PoolProperties *Wanted) {
  return enter([&](Runtime &R) {
    if (!Into || !Wanted || !Wanted->isValid(R.Devices.size()))
      return InvalidValue;
    (*Into = R.Pools.add())->HandleTypes = Wanted->HandleTypes;
    return Success;
  });
}

WAVELIFT_API Status hipMemPoolDestroy(Pool *Gone) {
  return withPool(Gone, [&](Runtime &R) {
    for (DeviceState &Each : R.Devices) {
      if (Gone == Each.DefaultPool)
        return InvalidValue;
      if (Gone == Each.CurrentPool)
        Each.CurrentPool = Each.DefaultPool;
    }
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
        Attribute == ReservedNow || Attribute == UsedNow ||
        (Attribute > ReleaseThreshold &&
         *static_cast<const uint64_t *>(Value) != 0))
      return InvalidValue;
    std::memcpy(&Handle->Attributes[Attribute], Value,
                sizeOfPoolAttribute(Attribute));
    return Success;
  });
}

WAVELIFT_API Status hipMemPoolSetAccess(Pool *Handle, const PoolAccess *Wanted,
                                        size_t Count) {
  return withPool(Handle, [&](Runtime &R) {
    if (!Wanted || Count == 0)
      return Wanted ? Success : InvalidValue;
    if (Count == 1 &&
        (Wanted->Where.Type != MemoryLocation::OnDevice || Wanted->Flags > 3))
      return InvalidValue;
    if (Count > R.Devices.size())
      return InvalidDevice;
    for (const PoolAccess &Each : ArrayRef(Wanted, Count)) {
      if (!R.hasDevice(Each.Where.Id) || (!Each.Flags && R.Devices.size() == 1))
        return InvalidDevice;
      // This gives it more than the one pool.
      R.Devices[Each.Where.Id].Peers = ~uint64_t(0);
    }
    return give(&Handle->Access, Wanted->Flags);
  });
}

WAVELIFT_API Status hipMemPoolGetAccess(unsigned *Flags, Pool *Handle,
                                        const MemoryLocation *Where) {
  return withPool(Handle, [&](Runtime &R) {
    return Where && Where->isOneOf(R.Devices.size())
               ? give(Flags, Handle->Access)
               : InvalidValue;
  });
}

/// Gives the pool's attribute for one of the memory of graphs.
static unsigned poolAttributeOf(unsigned OfGraphs) {
  constexpr unsigned All[] = {UsedNow, UsedHigh, ReservedNow, ReservedHigh};
  return OfGraphs < std::size(All) ? All[OfGraphs] : 0;
}

WAVELIFT_API Status hipDeviceGetGraphMemAttribute(int Device,
                                                  unsigned Attribute,
                                                  void *Value) {
  return !Runtime::get().hasDevice(Device)
             ? finish(InvalidDevice)
             : hipMemPoolGetAttribute(Runtime::get().GraphPool,
                                      poolAttributeOf(Attribute), Value);
}

WAVELIFT_API Status hipDeviceSetGraphMemAttribute(int Device,
                                                  unsigned Attribute,
                                                  const void *Value) {
  return !Runtime::get().hasDevice(Device)
             ? finish(InvalidDevice)
             : hipMemPoolSetAttribute(Runtime::get().GraphPool,
                                      poolAttributeOf(Attribute), Value);
}

WAVELIFT_API Status hipDeviceGraphMemTrim(int Device) {
  return finish(Runtime::get().hasDevice(Device) ? Success : InvalidDevice);
}

} // namespace wavelift::sim::hip
