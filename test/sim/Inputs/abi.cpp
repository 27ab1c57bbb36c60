#include "Abi.h"
#include <hip/hip_runtime_api.h>

using namespace wavelift::sim::hip;
namespace sim = wavelift::sim;

#define STATUS(Name, Number, Message) static_assert(hipError##Name == Number);
#include "Statuses.def"

static_assert(sizeof(hipDeviceProp_t) == DevicePropertiesSize);
#define PROPERTY(Member, Offset, Size, Value) \
  static_assert(offsetof(hipDeviceProp_t, Member) == Offset && sizeof(hipDeviceProp_t::Member) == Size);
#define ATTRIBUTE(Name, Number, Value) static_assert(hipDeviceAttribute##Name == Number);
#include "Properties.def"

// Takes the two types, and then pairs of members.
#define SAME(Theirs, Ours, ...)                                                        \
  static_assert(sizeof(Theirs) == sizeof(Ours) && alignof(Theirs) == alignof(Ours)); \
  static_assert([] {                                                                   \
    using A = Theirs;                                                                  \
    using B = Ours;                                                                    \
    return __VA_ARGS__;                                                                \
  }())
#define AT(Theirs, Ours) (offsetof(A, Theirs) == offsetof(B, Ours) && sizeof(A::Theirs) == sizeof(B::Ours))

SAME(dim3, sim::Dim3, AT(x, X) && AT(y, Y) && AT(z, Z));
SAME(hipExtent, Extent, AT(width, X) && AT(height, Y) && AT(depth, Z));
SAME(hipPitchedPtr, PitchedPointer, AT(ptr, Pointer) && AT(pitch, Pitch) && AT(xsize, Width) && AT(ysize, Height));
SAME(hipChannelFormatDesc, ChannelFormat, AT(x, Bits[0]) && AT(w, Bits[3]) && AT(f, Kind));
SAME(hipPointerAttribute_t, PointerAttributes,
     AT(type, Type) && AT(device, Device) && AT(devicePointer, DevicePointer) && AT(hostPointer, HostPointer) &&
         AT(isManaged, IsManaged) && AT(allocationFlags, Flags));
SAME(hipFuncAttributes, FunctionAttributes,
     AT(binaryVersion, BinaryVersion) && AT(localSizeBytes, LocalBytes) && AT(numRegs, Registers) &&
         AT(maxDynamicSharedSizeBytes, MaxDynamicSharedBytes) && AT(maxThreadsPerBlock, MaxThreads) &&
         AT(ptxVersion, PtxVersion) && AT(sharedSizeBytes, SharedBytes));
SAME(hipMemcpy3DParms, CopyParameters,
     AT(srcArray, From.Image) && AT(srcPos, From.Position) && AT(srcPtr, From.Linear) && AT(dstArray, To.Image) &&
         AT(dstPos, To.Position) && AT(dstPtr, To.Linear) && AT(extent, Size) && AT(kind, Kind));
SAME(hipMemsetParams, FillParameters,
     AT(dst, To) && AT(elementSize, ElementSize) && AT(height, Height) && AT(pitch, Pitch) && AT(value, Value) &&
         AT(width, Width));
SAME(hipKernelNodeParams, KernelParameters,
     AT(blockDim, Block) && AT(extra, Extra) && AT(func, Function) && AT(gridDim, Grid) &&
         AT(kernelParams, Arguments) && AT(sharedMemBytes, SharedBytes));
SAME(hipHostNodeParams, HostParameters, AT(fn, Function) && AT(userData, Data));
SAME(hipMemAllocNodeParams, AllocationParameters, AT(bytesize, Size) && AT(dptr, Pointer));
SAME(hipLaunchAttribute, LaunchAttribute, AT(id, Id) && AT(val, Value));
SAME(hipLaunchConfig_t, LaunchConfiguration,
     AT(gridDim, Grid) && AT(blockDim, Block) && AT(dynamicSmemBytes, SharedBytes) && AT(stream, Queue) &&
         AT(attrs, Attributes) && AT(numAttrs, AttributeCount));
SAME(hipResourceDesc, Resource,
     AT(resType, Type) && AT(res.array.array, Data) && AT(res.linear.desc, Format) && AT(res.linear.sizeInBytes, Width) &&
         AT(res.pitch2D.height, Height) && AT(res.pitch2D.pitchInBytes, Pitch));
SAME(hipTextureDesc, Sampling,
     AT(addressMode, Edges) && AT(filterMode, Interpolates) && AT(readMode, NormalizesValues) &&
         AT(normalizedCoords, NormalizesCoordinates));
SAME(hipMemLocation, MemoryLocation, AT(type, Type) && AT(id, Id));
SAME(hipMemPoolProps, PoolProperties, AT(allocType, Type) && AT(handleTypes, HandleTypes) && AT(location, Where));
SAME(hipMemAccessDesc, PoolAccess, AT(location, Where) && AT(flags, Flags));
SAME(HIP_ARRAY3D_DESCRIPTOR, ArrayDescription, AT(Depth, Size.Z) && AT(NumChannels, Channels) && AT(Flags, Flags));
SAME(HIP_ARRAY_DESCRIPTOR, FlatArrayDescription, AT(Format, Format) && AT(NumChannels, Channels));
SAME(HIP_RESOURCE_DESC, DriverResource, AT(res.pitch2D.numChannels, Channels) && AT(res.pitch2D.pitchInBytes, Pitch));
SAME(HIP_TEXTURE_DESC, DriverSampling, AT(flags, Flags) && AT(maxAnisotropy, Levels[0]) && AT(borderColor, Border));
SAME(HIP_MEMCPY3D, DriverCopy, AT(srcArray, From.Image) && AT(dstHeight, To.Height) && AT(Depth, Size.Z));
SAME(hip_Memcpy2D, FlatDriverCopy, AT(srcArray, From.Image) && AT(dstPitch, To.Pitch) && AT(Height, Height));
SAME(hipGraphNodeParams, NodeParameters, AT(type, Type) && offsetof(A, kernel) == offsetof(B, Value));
SAME(hipGraphInstantiateParams, Instantiation, AT(flags, Flags) && AT(result_out, Result));

#define EQUAL(Theirs, Ours) static_assert(int(Theirs) == int(Ours))
EQUAL(hipMemcpyDefault, CopyKind::Default);
EQUAL(hipMemcpyDeviceToHost, CopyKind::DeviceToHost);
EQUAL(hipMemcpyDeviceToDeviceNoCU, CopyKind::DeviceToDeviceNoCU);
EQUAL(hipMemoryTypeManaged, MemoryType::Managed);
EQUAL(hipStreamCaptureModeRelaxed, CaptureMode::Relaxed);
EQUAL(hipStreamCaptureStatusInvalidated, CaptureStatus::Invalidated);
EQUAL(hipGraphNodeTypeEventRecord, NodeType::EventRecord);
EQUAL(hipGraphNodeTypeMemFree, NodeType::MemFree);
EQUAL(hipGraphExecUpdateErrorNodeTypeChanged, UpdateResult::NodeTypeChanged);
EQUAL(hipResourceTypePitch2D, ResourceType::Pitched);
EQUAL(hipChannelFormatKindFloat, ChannelKind::Float);
EQUAL(hipLaunchAttributeCooperative, LaunchAttribute::Cooperative);
