// Functions of CUDA's runtime and driver whose HIP counterparts take other arguments.

#ifndef WAVELIFT_RUNTIME_H
#define WAVELIFT_RUNTIME_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

// Creates the device's context, and leaves the current device as it is.
static inline hipError_t waveliftInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  int current = 0;
  hipError_t status = hipGetDevice(&current), restored;
  if (status == hipSuccess) status = hipSetDevice(device);
  if (status != hipSuccess) return status;
  if (flags) status = hipSetDeviceFlags(deviceFlags);
  restored = hipSetDevice(current);
  return status == hipSuccess ? restored : status;
}

// The driver's copies find their direction, and their devices, from the addresses.
#define waveliftMemcpy(target, source, bytes)                                                      \
  hipMemcpy((void *)(target), (const void *)(source), bytes, hipMemcpyDefault)
#define waveliftMemcpyAsync(target, source, bytes, stream)                                         \
  hipMemcpyAsync((void *)(target), (const void *)(source), bytes, hipMemcpyDefault, stream)
#define waveliftMemcpyPeer(target, targetContext, source, sourceContext, bytes)                    \
  ((void)(targetContext), (void)(sourceContext), waveliftMemcpy(target, source, bytes))
#define waveliftMemcpyPeerAsync(target, targetContext, source, sourceContext, bytes, stream)       \
  ((void)(targetContext), (void)(sourceContext), waveliftMemcpyAsync(target, source, bytes, stream))

// A kernel on an AMD GPU may use all shared memory unasked, and none of it doubles as cache.
static inline hipError_t waveliftFuncSetAttribute(hipFunction_t kernel,
                                                  hipFunction_attribute attribute, int value) {
  int device = 0, limit = 0, fixed = 0;
  hipError_t status;
  if (attribute == HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return hipSuccess;
  if (attribute != HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return hipErrorInvalidValue;
  status = hipGetDevice(&device);
  if (status == hipSuccess)
    status = hipDeviceGetAttribute(&limit, hipDeviceAttributeMaxSharedMemoryPerBlock, device);
  if (status == hipSuccess)
    status = hipFuncGetAttribute(&fixed, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel);
  return status == hipSuccess && value > limit - fixed ? hipErrorInvalidValue : status;
}

typedef size_t (*waveliftSharedBytesOfBlock)(int blockSize);

// Where shared memory depends on the block's size, tries each whole number of wavefronts.
static inline hipError_t
waveliftOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, hipFunction_t kernel,
                                       waveliftSharedBytesOfBlock sharedBytesOf, size_t sharedBytes,
                                       int sizeLimit) {
  hipDeviceProp_t properties;
  int device = 0, largest = 0, size;
  hipError_t status;
  if (!sharedBytesOf)
    return hipModuleOccupancyMaxPotentialBlockSize(gridSize, blockSize, kernel, sharedBytes,
                                                   sizeLimit);
  status = hipGetDevice(&device);
  if (status == hipSuccess) status = hipGetDeviceProperties(&properties, device);
  if (status == hipSuccess)
    status = hipFuncGetAttribute(&largest, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel);
  if (sizeLimit > 0 && sizeLimit < largest) largest = sizeLimit;
  *gridSize = *blockSize = 0;
  for (size = largest; status == hipSuccess && size > 0;
       size = (size - 1) / properties.warpSize * properties.warpSize) {
    int blocks = 0;
    status = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size,
                                                                sharedBytesOf(size));
    blocks *= properties.multiProcessorCount;
    if (blocks * size > *gridSize * *blockSize) *gridSize = blocks, *blockSize = size;
  }
  return status;
}

// The only flag concerns NVIDIA's global cache.
#define waveliftOccupancyMaxPotentialBlockSizeWithFlags(grid, block, kernel, bytesOf, bytes,       \
                                                        limit, flags)                              \
  ((void)(flags),                                                                                  \
   waveliftOccupancyMaxPotentialBlockSize(grid, block, kernel, bytesOf, bytes, limit))

// The driver's description of a graph's kernel node.
typedef struct waveliftKernelNodeParams {
  hipFunction_t func;
  unsigned gridDimX, gridDimY, gridDimZ;
  unsigned blockDimX, blockDimY, blockDimZ;
  unsigned sharedMemBytes;
  void **kernelParams;
  void **extra;
  void *kern;   // Must be null.
  hipCtx_t ctx; // Matters only with `kern`.
} waveliftKernelNodeParams;

static inline hipKernelNodeParams waveliftToNodeParams(const waveliftKernelNodeParams *from) {
  hipKernelNodeParams to;
  to.func = (void *)from->func;
  to.gridDim.x = from->gridDimX, to.gridDim.y = from->gridDimY, to.gridDim.z = from->gridDimZ;
  to.blockDim.x = from->blockDimX, to.blockDim.y = from->blockDimY, to.blockDim.z = from->blockDimZ;
  to.sharedMemBytes = from->sharedMemBytes;
  to.kernelParams = from->kernelParams;
  to.extra = from->extra;
  return to;
}

static inline hipError_t waveliftGraphAddKernelNode(hipGraphNode_t *node, hipGraph_t graph,
                                                    const hipGraphNode_t *dependencies,
                                                    size_t count,
                                                    const waveliftKernelNodeParams *params) {
  const hipKernelNodeParams converted = waveliftToNodeParams(params);
  return hipGraphAddKernelNode(node, graph, dependencies, count, &converted);
}

static inline hipError_t waveliftGraphKernelNodeSetParams(hipGraphNode_t node,
                                                          const waveliftKernelNodeParams *params) {
  const hipKernelNodeParams converted = waveliftToNodeParams(params);
  return hipGraphKernelNodeSetParams(node, &converted);
}

static inline hipError_t
waveliftGraphExecKernelNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                     const waveliftKernelNodeParams *params) {
  const hipKernelNodeParams converted = waveliftToNodeParams(params);
  return hipGraphExecKernelNodeSetParams(executable, node, &converted);
}

static inline hipError_t waveliftGraphKernelNodeGetParams(hipGraphNode_t node,
                                                          waveliftKernelNodeParams *to) {
  hipKernelNodeParams from;
  const hipError_t status = hipGraphKernelNodeGetParams(node, &from);
  if (status != hipSuccess) return status;
  to->func = (hipFunction_t)from.func;
  to->gridDimX = from.gridDim.x, to->gridDimY = from.gridDim.y, to->gridDimZ = from.gridDim.z;
  to->blockDimX = from.blockDim.x, to->blockDimY = from.blockDim.y, to->blockDimZ = from.blockDim.z;
  to->sharedMemBytes = from.sharedMemBytes;
  to->kernelParams = from.kernelParams;
  to->extra = from.extra;
  to->kern = NULL;
  to->ctx = NULL;
  return hipSuccess;
}

// HIP's texture references take the runtime's enumerations, whose values are the driver's.
#define waveliftTexRefSetAddressMode(texture, dimension, mode)                                     \
  hipTexRefSetAddressMode(texture, dimension, (enum hipTextureAddressMode)(mode))
#define waveliftTexRefGetAddressMode(mode, texture, dimension)                                     \
  hipTexRefGetAddressMode((enum hipTextureAddressMode *)(mode), texture, dimension)
#define waveliftTexRefSetFilterMode(texture, mode)                                                 \
  hipTexRefSetFilterMode(texture, (enum hipTextureFilterMode)(mode))
#define waveliftTexRefGetFilterMode(mode, texture)                                                 \
  hipTexRefGetFilterMode((enum hipTextureFilterMode *)(mode), texture)
#define waveliftTexRefSetMipmapFilterMode(texture, mode)                                           \
  hipTexRefSetMipmapFilterMode(texture, (enum hipTextureFilterMode)(mode))
#define waveliftTexRefGetMipmapFilterMode(mode, texture)                                           \
  hipTexRefGetMipmapFilterMode((enum hipTextureFilterMode *)(mode), texture)

#endif
#endif
