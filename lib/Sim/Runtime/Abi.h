// The types of HIP's interface, laid out as in ROCm 7's headers, so that
// building wavelift needs no ROCm. test/sim/abi.test compares the two.

#ifndef WAVELIFT_LIB_SIM_RUNTIME_ABI_H
#define WAVELIFT_LIB_SIM_RUNTIME_ABI_H

#include "wavelift/Sim/Report.h"
#include <cstddef>

namespace wavelift::sim::hip {

constexpr int Version = 70253211;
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
enum class MemoryType {
  Unregistered,
  Host,
  Device,
  Managed,
  Array = 10,
  Unified
};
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
enum class UpdateResult {
  Success,
  Error,
  TopologyChanged,
  NodeTypeChanged,
  ParametersChanged = 5
};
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

struct MemoryLocation {
  static constexpr int OnDevice = 1;
  int Type, Id;

  bool isOneOf(unsigned Devices) const {
    return Type == OnDevice && unsigned(Id) < Devices;
  }
};

struct PoolProperties {
  static constexpr int Pinned = 1;
  int Type;
  int HandleTypes;
  MemoryLocation Where;
  void *Security;
  size_t MostBytes;
  char Reserved[56];

  bool isValid(unsigned Devices) const {
    return Type == Pinned && Where.isOneOf(Devices);
  }
};

struct PoolAccess {
  MemoryLocation Where;
  unsigned Flags;
};

struct AllocationParameters {
  PoolProperties From;
  const void *Access;
  size_t AccessCount;
  size_t Size;
  void *Pointer;
};

struct LaunchAttribute {
  static constexpr int Window = 1, Cooperative = 2, Waiting = 3, Priority = 8;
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

/// HIP_ARRAY3D_DESCRIPTOR, and the same without depth and flags.
struct ArrayDescription {
  Extent Size;
  unsigned Format, Channels, Flags;
};
struct FlatArrayDescription {
  size_t Width, Height;
  unsigned Format, Channels;
};

/// HIP_RESOURCE_DESC.
struct DriverResource {
  ResourceType Type;
  void *Data;
  unsigned Format, Channels;
  size_t Width, Height, Pitch;
  int Reserved[22];
  unsigned Flags;
};

/// HIP_TEXTURE_DESC.
struct DriverSampling {
  static constexpr unsigned ReadsIntegers = 1, Normalizes = 2, IsSrgb = 16;
  int Edges[3];
  int Interpolates;
  unsigned Flags;
  int Levels[5];
  int Border[4];
  int Reserved[12];
};

/// One end of a HIP_MEMCPY3D, and of a hip_Memcpy2D.
struct DriverSide {
  Extent Position;
  size_t Level;
  MemoryType Type;
  void *Host, *Device;
  Array *Image;
  size_t Pitch, Height;
};
struct FlatDriverSide {
  size_t X, Y;
  MemoryType Type;
  void *Host, *Device;
  Array *Image;
  size_t Pitch;
};
struct DriverCopy {
  DriverSide From, To;
  Extent Size;
};
struct FlatDriverCopy {
  FlatDriverSide From, To;
  size_t Width, Height;
};

/// hipGraphNodeParams.
struct NodeParameters {
  NodeType Type;
  int Reserved[3];
  alignas(8) char Value[240];
};

struct Instantiation {
  void *Culprit;
  uint64_t Flags;
  int Result;
  Stream *Uploader;
};

} // namespace wavelift::sim::hip

#endif
