// The types of HIP's interface, laid out as in ROCm 7's headers, so that
// building wavelift needs no ROCm. test/sim/abi.test compares the two.

#ifndef WAVELIFT_LIB_SIM_RUNTIME_ABI_H
#define WAVELIFT_LIB_SIM_RUNTIME_ABI_H

#include "wavelift/Sim/Report.h"
#include <cstddef>

namespace wavelift::sim::hip {

constexpr int Version = 70200000;
constexpr size_t DevicePropertiesSize = 1472;

enum Status : int {
  Success = 0,
#define STATUS(Name, Number, Message) Name = (Number),
#include "Statuses.def"
};

enum class CopyKind {
  HostToHost,
  HostToDevice,
  DeviceToHost,
  DeviceToDevice,
  Default,
  DeviceToDeviceNoCU = 1024
};
enum class MemoryType { Unregistered, Host, Device, Managed };
enum class CaptureMode { Global, ThreadLocal, Relaxed };
enum class CaptureStatus { None, Active, Invalidated };
enum class NodeType {
  Kernel,
  Memcpy,
  Memset,
  Host,
  Graph,
  Empty,
  WaitEvent,
  EventRecord,
  MemAlloc = 10,
  MemFree
};
enum class UpdateResult { Success, Error, TopologyChanged, NodeTypeChanged };
enum class ChannelKind { Signed, Unsigned, Float };
enum class ResourceType { Array, MipmappedArray, Linear, Pitched };

struct PointerAttributes {
  MemoryType Type;
  int Device;
  void *DevicePointer;
  void *HostPointer;
  int IsManaged;
  unsigned Flags;
};

struct FunctionAttributes {
  int BinaryVersion;
  int CacheMode;
  size_t ConstantBytes;
  size_t LocalBytes;
  int MaxDynamicSharedBytes;
  int MaxThreads;
  int Registers;
  int SharedCarveout;
  int PtxVersion;
  size_t SharedBytes;
};

struct PitchedPointer {
  void *Pointer;
  size_t Pitch, Width, Height;
};

/// Both hipExtent and hipPos.
struct Extent {
  size_t X, Y, Z;
};

struct ChannelFormat {
  int Bits[4];
  ChannelKind Kind;
};

struct Array;

struct CopySide {
  Array *Image;
  Extent Position;
  PitchedPointer Linear;
};

struct CopyParameters {
  CopySide From, To;
  Extent Size;
  CopyKind Kind;
};

struct FillParameters {
  void *To;
  unsigned ElementSize;
  size_t Height;
  size_t Pitch;
  unsigned Value;
  size_t Width;
};

struct KernelParameters {
  Dim3 Block;
  void **Extra;
  const void *Function;
  Dim3 Grid;
  void **Arguments;
  unsigned SharedBytes;
};

struct HostParameters {
  void (*Function)(void *);
  void *Data;
};

struct AllocationParameters {
  alignas(8) char PoolProperties[88];
  const void *Access;
  size_t AccessCount;
  size_t Size;
  void *Pointer;
};

struct LaunchAttribute {
  static constexpr int Cooperative = 2;
  int Id;
  alignas(8) int Value[16];
};

struct Stream;

struct LaunchConfiguration {
  Dim3 Grid, Block;
  size_t SharedBytes;
  Stream *Queue;
  LaunchAttribute *Attributes;
  unsigned AttributeCount;
};

/// hipResourceDesc, whose union's members each start like this.
struct Resource {
  ResourceType Type;
  void *Data;
  ChannelFormat Format;
  /// In bytes for linear memory, and otherwise in elements.
  size_t Width;
  size_t Height;
  size_t Pitch;
};

/// hipTextureDesc.
struct Sampling {
  int Edges[3];
  int Interpolates;
  int NormalizesValues;
  int Colors[5];
  int NormalizesCoordinates;
  int Levels[5];
};

struct MemoryLocation {
  int Type, Id;
};

} // namespace wavelift::sim::hip

#endif
