// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not='[device-library]'
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <cuda/barrier>

#include <cuda/std/optional>
struct Pool { __device__ void emplace(int); };
__global__ void fill(cuda::std::optional<int> *slots, Pool pool) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: under HIP a kernel can call 'optional::emplace' only from C++20{{.*}} [device-library]
  slots[0].emplace(1);
  // CHECK: :[[@LINE+1]]:{{.*}} error: under HIP a kernel cannot call 'optional::value'{{.*}} [device-library]
  pool.emplace(slots[1].value());
}
void fill(cuda::std::optional<int> &slot) { slot.emplace(1); }

__global__ void kernel(int *out) {
  using Exchange = cub::BlockExchange<int, 128, 2>;
  __shared__ Exchange::TempStorage space;
  int items[2] = {out[0], out[1]};
  // CHECK: :[[@LINE+1]]:{{.*}} error: hipCUB stripes items over a whole wavefront{{.*}} [device-library]
  Exchange(space).WarpStripedToBlocked(items, items);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}this_cluster{{.*}}no thread block clusters
  out[0] = items[0] + cooperative_groups::this_cluster().size();
}

// CHECK: :[[@LINE+1]]:{{.*}} error: under HIP a kernel can call 'cuda::std::partial_sum' only from C++20 on{{.*}} [device-library]
template <class T> __device__ void scan(T *p) { cuda::std::partial_sum(p, p + 2, p); }
