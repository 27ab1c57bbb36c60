// The graph functions that take a __device__ or __constant__ variable itself.
// HIP's own take only its address, and would read a pointer variable's value as that.

#ifndef WAVELIFT_SYMBOLS_H
#define WAVELIFT_SYMBOLS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

#ifdef __cplusplus

template <class Symbol>
hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t *node, hipGraph_t graph,
                                         const hipGraphNode_t *dependencies, size_t count,
                                         const Symbol &symbol, const void *source, size_t bytes,
                                         size_t offset, hipMemcpyKind kind) {
  return hipGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, (const void *)&symbol,
                                       source, bytes, offset, kind);
}

template <class Symbol>
hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t *node, hipGraph_t graph,
                                           const hipGraphNode_t *dependencies, size_t count,
                                           void *target, const Symbol &symbol, size_t bytes,
                                           size_t offset, hipMemcpyKind kind) {
  return hipGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, target,
                                         (const void *)&symbol, bytes, offset, kind);
}

template <class Symbol>
hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node, const Symbol &symbol,
                                               const void *source, size_t bytes, size_t offset,
                                               hipMemcpyKind kind) {
  return hipGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, source, bytes, offset,
                                             kind);
}

template <class Symbol>
hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node, void *target,
                                                 const Symbol &symbol, size_t bytes, size_t offset,
                                                 hipMemcpyKind kind) {
  return hipGraphMemcpyNodeSetParamsFromSymbol(node, target, (const void *)&symbol, bytes, offset,
                                               kind);
}

template <class Symbol>
hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t executable, hipGraphNode_t node,
                                                   const Symbol &symbol, const void *source,
                                                   size_t bytes, size_t offset,
                                                   hipMemcpyKind kind) {
  return hipGraphExecMemcpyNodeSetParamsToSymbol(executable, node, (const void *)&symbol, source,
                                                 bytes, offset, kind);
}

template <class Symbol>
hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t executable, hipGraphNode_t node,
                                                     void *target, const Symbol &symbol,
                                                     size_t bytes, size_t offset,
                                                     hipMemcpyKind kind) {
  return hipGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, target, (const void *)&symbol,
                                                   bytes, offset, kind);
}

#endif

#endif
#endif
