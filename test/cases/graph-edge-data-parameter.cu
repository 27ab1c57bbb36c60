// Graph edge functions in the form that takes an edge-data parameter, here null.
// The edge that is added must be the edge that is read back.
// REQUIRES: rocm
// RUN: %fixture
// CHECK: wavelift/overloads.h
// CHECK: hipGraphGetEdges(graph, &from, &to, nullptr, &edges)
#include <cstdio>
#include <cuda_runtime.h>

int main() {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t first = nullptr, second = nullptr, from = nullptr, to = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEmptyNode(&first, graph, nullptr, 0);
  cudaGraphAddEmptyNode(&second, graph, nullptr, 0);
  cudaGraphAddDependencies(graph, &first, &second, nullptr, 1);

  size_t edges = 1;
  const cudaError_t status = cudaGraphGetEdges(graph, &from, &to, nullptr, &edges);
  if (status != cudaSuccess || edges != 1 || from != first || to != second) {
    std::printf("status %d, %zu edges, ends match: %d %d\n", int(status), edges, from == first,
                to == second);
    return 1;
  }
  cudaGraphDestroy(graph);
  std::puts("PASS");
  return 0;
}
