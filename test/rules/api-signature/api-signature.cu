// Every form of the runtime's and the driver's functions that HIP lacks builds after porting.
// REQUIRES: rocm
// RUN: %fixture --compile-only

// CHECK: wavelift/overloads.h
#include <cuda.h>
#include <cuda_runtime.h>

template <class T, int N> __global__ void fill(T *out) { *out = N; }
__device__ int counter;
__device__ int *table;

#define PREFER_SHARED(kernel) cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferShared)
// CHECK: #define PREFER_SHARED(kernel) hipFuncSetCacheConfig(reinterpret_cast<const void *>(kernel), hipFuncCachePreferShared)
#define INSTANTIATE(...) cudaGraphInstantiate(__VA_ARGS__)

template <class T> void kernels(void **arguments, T *host) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, fill<T, 2>);
  // CHECK: hipFuncGetAttributes(&attributes, reinterpret_cast<const void *>(fill<T, 2>));
  cudaLaunchKernel(&fill<T, 3>, 1, 1, arguments);
  // CHECK: hipLaunchKernel(reinterpret_cast<const void *>(&fill<T, 3>), 1, 1, arguments);
  cudaLaunchCooperativeKernel(fill<T, 3>, 1, 1, arguments);
  PREFER_SHARED((fill<T, 4>));
  T *mapped;
  cudaHostGetDevicePointer(&mapped, host, 0);
  // CHECK: hipHostGetDevicePointer(reinterpret_cast<void **>(&mapped), host, 0);

  // These need no cast.
  const void *erased = (const void *)fill<T, 5>;
  void *untyped;
  cudaLaunchKernel(erased, 1, 1, arguments);
  // CHECK: hipLaunchKernel(erased, 1, 1, arguments);
  cudaLaunchKernel((void *)fill<T, 5>, 1, 1, arguments);
  // CHECK: hipLaunchKernel((void *)fill<T, 5>, 1, 1, arguments);
  cudaHostGetDevicePointer(&untyped, host, 0);
  // CHECK: hipHostGetDevicePointer(&untyped, host, 0);
}
template void kernels<float>(void **, float *);

void defaults(cudaArray_t array, cudaExternalSemaphore_t *semaphore, int *host) {
  cudaEvent_t event;
  cudaEventCreate(&event, cudaEventDisableTiming);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMalloc3DArray(&array, &format, make_cudaExtent(1, 1, 1));
  cudaMemcpy2DArrayToArray(array, 0, 0, array, 0, 0, 4, 1);
  cudaMemcpyToSymbolAsync(counter, host, 4);
  cudaMemcpyFromSymbolAsync(host, counter, 4, 0);
  cudaSignalExternalSemaphoresAsync(semaphore, nullptr, 1);
  cudaWaitExternalSemaphoresAsync(semaphore, nullptr, 1);
}

void graphs(cudaGraph_t graph, cudaGraphNode_t node, cudaStream_t stream, int *host) {
  cudaGraphExec_t executable;
  INSTANTIATE(&executable, graph);
  cudaGraphInstantiateWithFlags(&executable, graph);
  cudaGraphExecUpdateResultInfo info;
  if (cudaGraphExecUpdate(executable, graph, &info) && info.result == cudaGraphExecUpdateSuccess) return;
  cudaUserObject_t object;
  cudaUserObjectCreate(&object, new int, 1, cudaUserObjectNoDestructorSync);

  cudaGraphEdgeData edge = {};
  cudaGraphNodeParams params = {};
  size_t count = 1;
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params);
  cudaGraphRemoveDependencies(graph, &node, &node, &edge, 1);
  cudaGraphNodeGetDependencies(node, &node, &edge, &count);
  cudaGraphNodeGetDependentNodes(node, &node, nullptr, &count);
  cudaStreamUpdateCaptureDependencies(stream, &node, NULL, 1);
  // CHECK: hipStreamUpdateCaptureDependencies(stream, &node, nullptr, 1);
  cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies);
  cudaStreamCaptureStatus status;
  cudaStreamGetCaptureInfo(stream, &status);
  cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph);
  cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, nullptr, nullptr, &count);

  const cudaMemcpyKind kind = cudaMemcpyDefault;
  cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, counter, host, 4, 0, kind);
  cudaGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, host, counter, 4, 0, kind);
  cudaGraphMemcpyNodeSetParamsToSymbol(node, table, &host, 8, 0, kind);
  cudaGraphMemcpyNodeSetParamsFromSymbol(node, host, counter, 4, 0, kind);
  cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, counter, host, 4, 0, kind);
  cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, host, counter, 4, 0, kind);
}

void newest(float *managed, size_t *sizes, cudaMemcpy3DBatchOp *copies, cudaStream_t stream) {
  cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
  cudaMemAdvise(managed, 4, cudaMemAdviseSetPreferredLocation, device);
  cudaMemPrefetchAsync(managed, 4, device, 0);
  cudaMemPrefetchAsync(managed, 4, device, 0, stream);
  cudaMemcpyAttributes attributes = {};
  cudaMemcpyBatchAsync(&managed, &managed, sizes, 1, attributes, stream);
  cudaMemcpyBatchAsync(&managed, &managed, sizes, 1, &attributes, sizes, 1, stream);
  cudaMemcpy3DBatchAsync(1, copies, 0ull, stream);
  cudaInitDevice(0, 0, 0);
}

__global__ void surfaces(cudaSurfaceObject_t surface) {
  float4 texel = surf2Dread<float4>(surface, 0, 0);
  surf3Dread(&texel, surface, 0, 0, 0, cudaBoundaryModeZero);
  surf1Dread(&texel, surface, 0, cudaBoundaryModeTrap);
  surf2Dwrite(texel, surface, 16, 0, cudaBoundaryModeTrap);
  surf1Dwrite(surf2DLayeredread<int>(surface, 0, 0, 1, cudaBoundaryModeZero), surface, 0);
}

size_t CUDA_CB sharedBytes(int threads) { return 4 * threads; }

// No arithmetic on addresses, so they become pointers.
void driver(CUfunction kernel, CUgraph graph, CUdeviceptr to, CUdeviceptr from) {
  // CHECK: void driver(hipFunction_t kernel, hipGraph_t graph, hipDeviceptr_t to, hipDeviceptr_t from) {
  CUcontext context;
  cuCtxCreate(&context, NULL, 0, 0);
  cuMemcpy(to, from, 4);
  cuMemcpyPeerAsync(to, context, from, context, 4, nullptr);
  int grid, block;
  cuOccupancyMaxPotentialBlockSize(&grid, &block, kernel, sharedBytes, 0, 0);
  cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024);
  CUDA_KERNEL_NODE_PARAMS params = {kernel, 1, 1, 1, 32, 1, 1};
  CUgraphNode node;
  cuGraphAddKernelNode(&node, graph, nullptr, 0, &params);
}
