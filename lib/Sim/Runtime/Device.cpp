// What the simulated devices, which are all alike, say of themselves; their
// settings.

#include "Runtime.h"
#include "llvm/Support/FormatVariadic.h"
#include <climits>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>

using namespace llvm;

namespace wavelift::sim::hip {

/// The bits of hipDeviceArch_t: all but surfaces and dynamic parallelism.
static constexpr uint32_t ArchFeatures = 0xbfff;
static constexpr int LastCommonAttribute = 92, FirstAmdAttribute = 10000,
                     LastAmdAttribute = 10020;

/// The common attributes that ROCm refuses: most limits of images among them.
static constexpr int RefusedAttributes[] = {
    21, 33, 34, 35, 36, 37, 38, 40, 45, 46, 47, 48, 52, 54, 55, 64, 77, 80, 86};

static std::string uuidOf(int Device) {
  return formatv("wavelift-gpu-{0:2}", Device);
}

static std::string busIdOf(int Device) {
  return formatv("0000:{0:x-2}:00.0", Device);
}

static std::string modelName(const Target &Gpu) {
  return "wavelift simulator (" + Gpu.Name + ")";
}

static std::string archName(const Target &Gpu) {
  return Gpu.Name + (Gpu.Major == 9 ? ":sramecc+:xnack-" : "");
}

static void put(char *Field, size_t Size, uint64_t Value) {
  std::memcpy(Field, &Value, Size);
}

static void put(char *Field, size_t Size, const std::string &Text) {
  std::snprintf(Field, Size, "%s", Text.c_str());
}

WAVELIFT_API Status hipGetDevicePropertiesR0600(char *Properties, int Device) {
  return onDevice(Device, [&](Runtime &R) {
    if (!Properties)
      return InvalidValue;
    const Target &Gpu = R.gpu();
    std::memset(Properties, 0, DevicePropertiesSize);
#define PROPERTY(Member, Offset, Size, Value)                                  \
  put(Properties + (Offset), Size, Value);
#define ATTRIBUTE(Name, Number, Value)
#include "Properties.def"
    return Success;
  });
}

WAVELIFT_API Status hipDeviceGetAttribute(int *Into, int Attribute,
                                          int Device) {
  return onDevice(Device, [&](Runtime &R) {
    const Target &Gpu = R.gpu();
    const std::pair<int, uint64_t> Known[] = {
#define PROPERTY(Member, Offset, Size, Value)
#define ATTRIBUTE(Name, Number, Value) {Number, Value},
#include "Properties.def"
    };
    for (auto [Number, Value] : Known)
      if (Number == Attribute)
        return give(Into, std::min<uint64_t>(Value, INT_MAX));
    bool Exists =
        (Attribute >= 0 && Attribute <= LastCommonAttribute) ||
        (Attribute >= FirstAmdAttribute && Attribute <= LastAmdAttribute);
    return Exists && !is_contained(RefusedAttributes, Attribute) ? give(Into, 0)
                                                                 : InvalidValue;
  });
}

WAVELIFT_API Status hipInit(unsigned Flags) {
  return finish(Flags ? InvalidValue : Success);
}

WAVELIFT_API Status hipRuntimeGetVersion(int *Into) {
  return finish(give(Into, Version));
}

WAVELIFT_API Status hipDeviceGetName(char *Name, int Size, int Device) {
  return onDevice(Device, [&](Runtime &R) {
    if (!Name || Size <= 0)
      return InvalidValue;
    put(Name, Size, modelName(R.gpu()));
    return Success;
  });
}

WAVELIFT_API Status hipDeviceGetPCIBusId(char *Name, int Size, int Device) {
  return onDevice(Device, [&](Runtime &) {
    if (!Name || Size <= 0)
      return InvalidValue;
    put(Name, Size, busIdOf(Device));
    return size_t(Size) <= busIdOf(Device).size() ? InvalidValue : Success;
  });
}

WAVELIFT_API Status hipDeviceGetByPCIBusId(int *Device, const char *Name) {
  return enter([&](Runtime &R) {
    for (int Each = 0; Name && R.hasDevice(Each); ++Each)
      if (busIdOf(Each) == Name)
        return give(Device, Each);
    return InvalidValue;
  });
}

WAVELIFT_API Status hipChooseDeviceR0600(int *Device, const void *Wanted) {
  return finish(Wanted ? give(Device, 0) : InvalidValue);
}

WAVELIFT_API Status hipGetProcAddress(const char *Name, void **Into,
                                      int Release, uint64_t, int *Result) {
  if (!Name || !Into)
    return finish(InvalidValue);
  Dl_info Own;
  dladdr(reinterpret_cast<void *>(&hipGetProcAddress), &Own);
  void *Library = dlopen(Own.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  void *Revised = Release >= 600
                      ? dlsym(Library, (Name + std::string("R0600")).c_str())
                      : nullptr;
  *Into = Revised ? Revised : dlsym(Library, Name);
  give(Result, !*Into);
  return finish(*Into ? Success : InvalidValue);
}

WAVELIFT_API Status hipDeviceGetUuid(char *Id, int Device) {
  return onDevice(Device, [&](Runtime &) {
    if (Id)
      put(Id, 16, uuidOf(Device));
    return Id ? Success : InvalidValue;
  });
}

WAVELIFT_API Status hipDeviceComputeCapability(int *Major, int *Minor,
                                               int Device) {
  return onDevice(Device, [&](Runtime &R) {
    Status Problem = give(Major, R.gpu().Major);
    return Problem ? Problem : give(Minor, R.gpu().Minor);
  });
}

WAVELIFT_API Status hipDeviceTotalMem(size_t *Bytes, int Device) {
  return onDevice(
      Device, [&](Runtime &) { return give(Bytes, DeviceMemory::Capacity); });
}

WAVELIFT_API Status hipDeviceSynchronize() {
  return enter([](Runtime &R) {
    R.waitForDevice(ThreadState::get().Device);
    return R.refuseCaptures(StreamCaptureUnsupported);
  });
}

WAVELIFT_API Status hipDeviceReset() {
  return enter([](Runtime &R) {
    int Own = ThreadState::get().Device;
    R.waitForDevice(-1);
    R.Memory.reset(Own);
    R.Pooled.clear();
    R.device().Flags = 0;
    R.device().Peers = uint64_t(1) << Own;
    return Success;
  });
}

WAVELIFT_API Status hipSetDeviceFlags(unsigned Flags) {
  return enter([&](Runtime &R) {
    constexpr unsigned Schedule = 7;
    return Flags > 0x1f || popcount(Flags & Schedule) > 1
               ? InvalidValue
               : give(&R.device().Flags, Flags & Schedule);
  });
}

WAVELIFT_API Status hipGetDeviceFlags(unsigned *Flags) {
  return enter([&](Runtime &R) { return give(Flags, R.device().Flags); });
}

enum Limit : unsigned { StackSize, PrintfSize, HeapSize, LimitCount };

/// The limits of scratch memory start at 0x1000.
static Status checkLimit(unsigned Which) {
  return Which > 0x1002                               ? InvalidValue
         : Which == PrintfSize || Which >= LimitCount ? UnsupportedLimit
                                                      : Success;
}

WAVELIFT_API Status hipDeviceSetLimit(unsigned Which, size_t Value) {
  return enter([&](Runtime &R) {
    size_t StackKiB = R.gpu().Major == 9   ? 128
                      : R.gpu().Major < 12 ? 256
                                           : 2048;
    if (Status Problem = checkLimit(Which))
      return Problem;
    return Value >= (Which == StackSize ? StackKiB * 1024
                                        : DeviceMemory::Capacity)
               ? InvalidValue
               : give(&R.Limits[Which], Value);
  });
}

WAVELIFT_API Status hipDeviceGetLimit(size_t *Value, unsigned Which) {
  return enter([&](Runtime &R) {
    Status Problem = Value ? checkLimit(Which) : InvalidValue;
    return Problem ? Problem : give(Value, R.Limits[Which]);
  });
}

// AMD's hardware has no such settings either.
WAVELIFT_API Status hipDeviceSetCacheConfig(unsigned Choice) {
  return finish(Choice <= 3 ? Success : InvalidValue);
}

WAVELIFT_API Status hipDeviceGetCacheConfig(int *Choice) {
  return finish(give(Choice, 0));
}

WAVELIFT_API Status hipDeviceSetSharedMemConfig(unsigned Choice) {
  return finish(Choice <= 2 ? Success : InvalidValue);
}

WAVELIFT_API Status hipDeviceGetSharedMemConfig(int *Choice) {
  return finish(give(Choice, 1));
}

WAVELIFT_API Status hipProfilerStart() { return finish(NotSupported); }

} // namespace wavelift::sim::hip
