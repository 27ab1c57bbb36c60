// The types of CUDA's runtime whose shape matters to the analyses.
#ifndef __WAVELIFT_RUNTIME_H
#define __WAVELIFT_RUNTIME_H

#include "base.h"

#define __WAVELIFT_VECTORS(name, T)                                                                \
  typedef struct name##1 { T x; }                                                                  \
  name##1;                                                                                         \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                                      \
  name##2;                                                                                         \
  typedef struct name##3 { T x, y, z; }                                                            \
  name##3;                                                                                         \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }           \
  name##4;                                                                                         \
  name##1 make_##name##1(T);                                                                       \
  name##2 make_##name##2(T, T);                                                                    \
  name##3 make_##name##3(T, T, T);                                                                 \
  name##4 make_##name##4(T, T, T, T);
__WAVELIFT_VECTORS(char, signed char)
__WAVELIFT_VECTORS(uchar, unsigned char)
__WAVELIFT_VECTORS(short, short)
__WAVELIFT_VECTORS(ushort, unsigned short)
__WAVELIFT_VECTORS(int, int)
__WAVELIFT_VECTORS(uint, unsigned)
__WAVELIFT_VECTORS(long, long)
__WAVELIFT_VECTORS(ulong, unsigned long)
__WAVELIFT_VECTORS(longlong, long long)
__WAVELIFT_VECTORS(ulonglong, unsigned long long)
__WAVELIFT_VECTORS(float, float)
__WAVELIFT_VECTORS(double, double)
#undef __WAVELIFT_VECTORS
typedef double4 double4_16a, double4_32a;
typedef long4 long4_16a, long4_32a;
typedef ulong4 ulong4_16a, ulong4_32a;
typedef longlong4 longlong4_16a, longlong4_32a;
typedef ulonglong4 ulonglong4_16a, ulonglong4_32a;

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;

typedef float2 cuComplex, cuFloatComplex, cufftComplex;
typedef double2 cuDoubleComplex, cufftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;

typedef enum cudaError { cudaSuccess, __last_cudaError = 0x7fffffff } cudaError_t;
typedef enum cudaError_enum { CUDA_SUCCESS, __last_cudaError_enum = 0x7fffffff } CUresult;
typedef struct CUstream_st *cudaStream_t, *CUstream;
typedef struct CUevent_st *cudaEvent_t, *CUevent;
typedef struct CUgraph_st *cudaGraph_t, *CUgraph;
typedef struct CUgraphExec_st *cudaGraphExec_t, *CUgraphExec;
typedef struct CUgraphNode_st *cudaGraphNode_t, *CUgraphNode;
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef const char *__wavelift_text;
typedef int CUdevice;
typedef void *hipDeviceptr_t;
typedef unsigned long long CUdeviceptr, cudaTextureObject_t, cudaSurfaceObject_t;
typedef int cufftHandle;
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *, ...);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *, ...);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t);
typedef void (*cudaHostFn_t)(void *), (*CUhostFn)(void *);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void *);
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid, cudaUUID_t;
__WAVELIFT_STAND_IN extern const cudaStream_t cudaStreamLegacy, cudaStreamPerThread,
    hipStreamLegacy, hipStreamPerThread, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD,
    cudaStreamFireAndForget, cudaStreamTailLaunch, cudaStreamGraphFireAndForget,
    cudaStreamGraphTailLaunch;

typedef struct cudaDeviceProp {
  char name[256], gcnArchName[256], luid[8];
  cudaUUID_t uuid;
  size_t totalGlobalMem, sharedMemPerBlock, memPitch, totalConstMem, textureAlignment,
      texturePitchAlignment, surfaceAlignment, sharedMemPerMultiprocessor, sharedMemPerBlockOptin,
      reservedSharedMemPerBlock, maxSharedMemoryPerMultiProcessor;
  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], major, minor,
      multiProcessorCount, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock,
      regsPerMultiprocessor, clockRate, memoryClockRate, memoryBusWidth, l2CacheSize,
      persistingL2CacheMaxSize, accessPolicyMaxWindowSize, deviceOverlap, asyncEngineCount,
      kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode, concurrentKernels,
      ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, unifiedAddressing,
      streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported, managedMemory,
      isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported,
      singleToDoublePrecisionPerfRatio, pageableMemoryAccess, concurrentManagedAccess,
      computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunch,
      cooperativeMultiDeviceLaunch, pageableMemoryAccessUsesHostPageTables,
      directManagedMemAccessFromHost, hostRegisterSupported, hostRegisterReadOnlySupported,
      memoryPoolsSupported, memoryPoolSupportedHandleTypes, gpuDirectRDMASupported,
      ipcEventSupported, clusterLaunch, unifiedFunctionPointers, luidDeviceNodeMask, gcnArch,
      isLargeBar, asicRevision, maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear,
      maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2],
      maxTexture3D[3], maxTexture3DAlt[3], maxTextureCubemap, maxTexture1DLayered[2],
      maxTexture2DLayered[3], maxTextureCubemapLayered[2], maxSurface1D, maxSurface2D[2],
      maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3], maxSurfaceCubemap,
      maxSurfaceCubemapLayered[2], deferredMappingCudaArraySupported, deviceNumaConfig,
      deviceNumaId, gpuPciDeviceID, gpuPciSubsystemID, hostNumaId, hostNumaMultinodeIpcSupported,
      mpsEnabled, sparseCudaArraySupported;
} cudaDeviceProp;

typedef struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} cudaKernelNodeParams;

__WAVELIFT_ENUM(cudaMemoryType)
typedef struct cudaPointerAttributes {
  enum cudaMemoryType type, memoryType;
  int device;
  void *devicePointer, *hostPointer;
  int isManaged;
  unsigned allocationFlags;
} cudaPointerAttributes;

typedef enum cudaTextureReadMode {
  cudaReadModeElementType,
  cudaReadModeNormalizedFloat
} cudaTextureReadMode;
__WAVELIFT_ENUM(cudaChannelFormatKind)
typedef struct cudaChannelFormatDesc {
  int x, y, z, w;
  enum cudaChannelFormatKind f;
} cudaChannelFormatDesc;
typedef struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
} cudaPitchedPtr;
typedef struct cudaExtent {
  size_t width, height, depth;
} cudaExtent;
typedef struct cudaPos {
  size_t x, y, z;
} cudaPos;

#ifdef __cplusplus
// What Clang turns a launch into.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" void *cudaGetParameterBuffer(size_t, size_t);
extern "C" int cudaLaunchDevice(void *, void *, dim3, dim3, unsigned = 0, cudaStream_t = nullptr);
#endif

#endif
