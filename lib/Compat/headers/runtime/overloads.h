// The overloads and default arguments of CUDA's runtime and driver functions
// that HIP's functions lack.

#ifndef WAVELIFT_OVERLOADS_H
#define WAVELIFT_OVERLOADS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

typedef struct waveliftGraphExecUpdateResultInfo {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode;
  hipGraphNode_t errorFromNode;
} waveliftGraphExecUpdateResultInfo;

#ifndef __cplusplus

// C has no overloads, but the number of arguments can select a form.
#define WAVELIFT_SIXTH(a, b, c, d, e, f, ...) f
#define hipHostMalloc(pointer, ...) WAVELIFT_HOST_MALLOC(pointer, __VA_ARGS__, 0, 0)
#define WAVELIFT_HOST_MALLOC(pointer, size, flags, ...) (hipHostMalloc)(pointer, size, flags)
#define hipGraphInstantiate(...)                                                                   \
  WAVELIFT_SIXTH(__VA_ARGS__, (hipGraphInstantiate), 0, hipGraphInstantiateWithFlags,              \
                 0)(__VA_ARGS__)

#else
extern "C++" {

// Default arguments

inline hipError_t hipEventCreate(hipEvent_t *event, unsigned flags) {
  return hipEventCreateWithFlags(event, flags);
}

inline hipError_t hipMalloc3DArray(hipArray_t *array, const hipChannelFormatDesc *format,
                                   hipExtent extent) {
  return hipMalloc3DArray(array, format, extent, 0);
}

template <class Symbol>
hipError_t hipMemcpyToSymbolAsync(const Symbol &symbol, const void *source, size_t bytes,
                                  size_t offset = 0) {
  return hipMemcpyToSymbolAsync(symbol, source, bytes, offset, hipMemcpyHostToDevice, nullptr);
}

template <class Symbol>
hipError_t hipMemcpyFromSymbolAsync(void *target, const Symbol &symbol, size_t bytes,
                                    size_t offset = 0) {
  return hipMemcpyFromSymbolAsync(target, symbol, bytes, offset, hipMemcpyDeviceToHost, nullptr);
}

template <class Kernel>
hipError_t hipLaunchCooperativeKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                                      size_t sharedBytes = 0) {
  return hipLaunchCooperativeKernel(reinterpret_cast<const void *>(kernel), grid, block, arguments,
                                    static_cast<unsigned>(sharedBytes), nullptr);
}

inline hipError_t hipSignalExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                                   const hipExternalSemaphoreSignalParams *params,
                                                   unsigned count) {
  return hipSignalExternalSemaphoresAsync(semaphores, params, count, nullptr);
}

inline hipError_t hipWaitExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                                 const hipExternalSemaphoreWaitParams *params,
                                                 unsigned count) {
  return hipWaitExternalSemaphoresAsync(semaphores, params, count, nullptr);
}

// Graphs

inline hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph,
                                      unsigned long long flags = 0) {
  return hipGraphInstantiateWithFlags(executable, graph, flags);
}

inline hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph) {
  return hipGraphInstantiateWithFlags(executable, graph, 0);
}

inline hipError_t hipGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                     waveliftGraphExecUpdateResultInfo *info) {
  waveliftGraphExecUpdateResultInfo found = {hipGraphExecUpdateError, nullptr, nullptr};
  const hipError_t status = hipGraphExecUpdate(executable, graph, &found.errorNode, &found.result);
  if (info) *info = found;
  return status;
}

template <class Object>
hipError_t hipUserObjectCreate(hipUserObject_t *handle, Object *object, unsigned references,
                               unsigned flags) {
  const hipHostFn_t destroy = [](void *owned) { delete static_cast<Object *>(owned); };
  return hipUserObjectCreate(handle, object, destroy, references, flags);
}

// Older releases of HIP lack the types and functions that the rest builds on.
#if HIP_VERSION_MAJOR >= 7

inline hipError_t hipMemcpy2DArrayToArray(hipArray_t target, size_t targetX, size_t targetY,
                                          hipArray_const_t source, size_t sourceX, size_t sourceY,
                                          size_t width, size_t height) {
  return hipMemcpy2DArrayToArray(target, targetX, targetY, source, sourceX, sourceY, width, height,
                                 hipMemcpyDeviceToDevice);
}

inline hipError_t hipMemAdvise(const void *memory, size_t bytes, hipMemoryAdvise advice,
                               hipMemLocation location) {
  return hipMemAdvise_v2(memory, bytes, advice, location);
}

inline hipError_t hipMemPrefetchAsync(const void *memory, size_t bytes, hipMemLocation location,
                                      unsigned flags, hipStream_t stream = nullptr) {
  return hipMemPrefetchAsync_v2(memory, bytes, location, flags, stream);
}

template <class Target, class Source>
hipError_t hipMemcpyBatchAsync(Target *const *targets, Source *const *sources, const size_t *sizes,
                               size_t count, hipMemcpyAttributes *attributes, size_t *firstCopies,
                               size_t attributeCount, hipStream_t stream) {
  size_t failed = 0;
  return hipMemcpyBatchAsync((void **)targets, (void **)sources, const_cast<size_t *>(sizes), count,
                             attributes, firstCopies, attributeCount, &failed, stream);
}

template <class Target, class Source>
hipError_t hipMemcpyBatchAsync(Target *const *targets, Source *const *sources, const size_t *sizes,
                               size_t count, hipMemcpyAttributes attributes,
                               hipStream_t stream = nullptr) {
  size_t first = 0;
  return hipMemcpyBatchAsync(targets, sources, sizes, count, &attributes, &first, 1, stream);
}

template <class Flags>
auto hipMemcpy3DBatchAsync(size_t count, hipMemcpy3DBatchOp *copies, Flags flags,
                           hipStream_t stream) -> decltype(flags % 1, hipError_t()) {
  size_t failed = 0;
  return hipMemcpy3DBatchAsync(count, copies, &failed, flags, stream);
}

// A context with limits of its own has no counterpart, so only null parameters are accepted.
struct waveliftCtxCreateParams {};
inline hipError_t hipCtxCreate(hipCtx_t *context, const waveliftCtxCreateParams *, unsigned flags,
                               hipDevice_t device) {
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
  return hipCtxCreate(context, flags, device);
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
}

// Edge data. All of HIP's edges are full dependencies, whose data is zero. Any other kind of edge
// only lets its target start sooner, so a full dependency gives the same results.

namespace wavelift {
inline hipError_t describeEdges(hipError_t status, hipGraphEdgeData *data, const size_t *count) {
  for (size_t i = 0; status == hipSuccess && data && i < *count; ++i)
    data[i] = hipGraphEdgeData();
  return status;
}
} // namespace wavelift

inline hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t *from,
                                          const hipGraphNode_t *to, const hipGraphEdgeData *,
                                          size_t count) {
  return hipGraphAddDependencies(graph, from, to, count);
}

inline hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t *from,
                                             const hipGraphNode_t *to, const hipGraphEdgeData *,
                                             size_t count) {
  return hipGraphRemoveDependencies(graph, from, to, count);
}

inline hipError_t hipGraphAddNode(hipGraphNode_t *node, hipGraph_t graph,
                                  const hipGraphNode_t *dependencies, const hipGraphEdgeData *,
                                  size_t count, hipGraphNodeParams *params) {
  return hipGraphAddNode(node, graph, dependencies, count, params);
}

inline hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to,
                                   hipGraphEdgeData *data, size_t *count) {
  return wavelift::describeEdges(hipGraphGetEdges(graph, from, to, count), data, count);
}

inline hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *others,
                                              hipGraphEdgeData *data, size_t *count) {
  return wavelift::describeEdges(hipGraphNodeGetDependencies(node, others, count), data, count);
}

inline hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *others,
                                                hipGraphEdgeData *data, size_t *count) {
  return wavelift::describeEdges(hipGraphNodeGetDependentNodes(node, others, count), data, count);
}

inline hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream,
                                                     hipGraphNode_t *dependencies,
                                                     const hipGraphEdgeData *, size_t count,
                                                     unsigned flags) {
  return hipStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}

template <class EdgeData>
auto hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *dependencies,
                                        EdgeData data, size_t count)
    -> decltype(static_cast<const hipGraphEdgeData *>(data), hipError_t()) {
  return hipStreamUpdateCaptureDependencies(stream, dependencies, count, 0u);
}

inline hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status) {
  return hipStreamGetCaptureInfo_v2(stream, status);
}

inline hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                          unsigned long long *id, hipGraph_t *graph,
                                          const hipGraphNode_t **dependencies = nullptr,
                                          size_t *count = nullptr) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count);
}

// Null edge data stands for full dependencies.
inline hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                          unsigned long long *id, hipGraph_t *graph,
                                          const hipGraphNode_t **dependencies,
                                          const hipGraphEdgeData **data, size_t *count) {
  if (data) *data = nullptr;
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count);
}

#endif
} // extern "C++"
#endif

#endif
#endif
