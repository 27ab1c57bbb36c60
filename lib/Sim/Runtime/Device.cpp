// The one simulated device, its context, and errors.

#include "Runtime.h"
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
static constexpr char Uuid[] = "wavelift-device";
static constexpr char BusId[] = "0000:00:00.0";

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

template <class Fn> static Status onDevice(int Device, const Fn &Body) {
  return enter(
      [&](Runtime &R) { return Device == 0 ? Body(R) : InvalidDevice; });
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

WAVELIFT_API Status hipGetDeviceCount(int *Count) {
  return finish(give(Count, 1));
}

WAVELIFT_API Status hipGetDevice(int *Device) {
  return finish(give(Device, 0));
}

WAVELIFT_API Status hipSetDevice(int Device) {
  return finish(Device ? InvalidDevice : Success);
}

WAVELIFT_API Status hipDeviceGet(int *Device, int Ordinal) {
  return finish(Ordinal ? InvalidDevice : give(Device, 0));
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
    put(Name, Size, BusId);
    return size_t(Size) < sizeof(BusId) ? InvalidValue : Success;
  });
}

WAVELIFT_API Status hipDeviceGetByPCIBusId(int *Device, const char *Name) {
  return finish(Name && StringRef(Name) == BusId ? give(Device, 0)
                                                 : InvalidValue);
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

WAVELIFT_API Status hipDeviceGetUuid(std::array<char, 16> *Id, int Device) {
  return finish(Device ? InvalidDevice : give(Id, std::to_array(Uuid)));
}

WAVELIFT_API Status hipDeviceComputeCapability(int *Major, int *Minor,
                                               int Device) {
  return onDevice(Device, [&](Runtime &R) {
    Status Problem = give(Major, R.gpu().Major);
    return Problem ? Problem : give(Minor, R.gpu().Minor);
  });
}

WAVELIFT_API Status hipDeviceTotalMem(size_t *Bytes, int Device) {
  return finish(Device ? InvalidDevice : give(Bytes, DeviceMemory::Capacity));
}

WAVELIFT_API Status hipDeviceSynchronize() {
  return enter(
      [](Runtime &R) { return R.refuseCaptures(StreamCaptureUnsupported); });
}

WAVELIFT_API Status hipDeviceReset() {
  return enter([](Runtime &R) {
    R.Memory.reset();
    R.Pooled.clear();
    R.DeviceFlags = 0;
    return Success;
  });
}

WAVELIFT_API Status hipSetDeviceFlags(unsigned Flags) {
  return enter([&](Runtime &R) {
    constexpr unsigned Schedule = 7;
    return Flags > 0x1f || popcount(Flags & Schedule) > 1
               ? InvalidValue
               : give(&R.DeviceFlags, Flags & Schedule);
  });
}

WAVELIFT_API Status hipGetDeviceFlags(unsigned *Flags) {
  return enter([&](Runtime &R) { return give(Flags, R.DeviceFlags); });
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

WAVELIFT_API Status hipDeviceCanAccessPeer(int *Can, int Device, int Peer) {
  return finish(Device || Peer ? InvalidDevice : give(Can, 0));
}

WAVELIFT_API Status hipDeviceEnablePeerAccess() {
  return finish(InvalidDevice);
}

// There is one context, which is always current.
WAVELIFT_API Status hipCtxGetCurrent(void **Context) {
  return enter([&](Runtime &R) { return give(Context, &R); });
}

WAVELIFT_API Status hipDevicePrimaryCtxRetain(void **Context, int Device) {
  return Device ? finish(InvalidDevice) : hipCtxGetCurrent(Context);
}

WAVELIFT_API Status hipCtxCreate(void **Context, unsigned, int Device) {
  return hipDevicePrimaryCtxRetain(Context, Device);
}

WAVELIFT_API Status hipCtxSetCurrent(void *Context) {
  return enter([&](Runtime &R) {
    return !Context || Context == &R ? Success : InvalidContext;
  });
}

WAVELIFT_API Status hipCtxSynchronize() { return finish(NotSupported); }

WAVELIFT_API Status hipCtxPopCurrent(void **Context) {
  return Context ? hipCtxGetCurrent(Context) : finish(Success);
}

WAVELIFT_API Status hipProfilerStart() { return finish(NotSupported); }

WAVELIFT_API Status hipGetLastError() {
  return std::exchange(ThreadState::get().LastError, Success);
}

WAVELIFT_API Status hipPeekAtLastError() {
  return ThreadState::get().LastError;
}

WAVELIFT_API Status hipExtGetLastError() {
  return std::exchange(ThreadState::get().LastResult, Success);
}

/// The name and the message.
static std::pair<const char *, const char *> describe(Status Code) {
  switch (Code) {
  case Success:
    return {"hipSuccess", "no error"};
#define STATUS(Name, Number, Message)                                          \
  case Name:                                                                   \
    return {"hipError" #Name, Message};
#include "Statuses.def"
  }
  return describe(Unknown);
}

WAVELIFT_API const char *hipGetErrorName(Status Code) {
  return describe(Code).first;
}

WAVELIFT_API const char *hipGetErrorString(Status Code) {
  return describe(Code).second;
}

WAVELIFT_API Status hipDrvGetErrorName(Status Code, const char **Name) {
  return give(Name, describe(Code).first);
}

WAVELIFT_API Status hipDrvGetErrorString(Status Code, const char **Message) {
  return give(Message, describe(Code).second);
}

} // namespace wavelift::sim::hip
