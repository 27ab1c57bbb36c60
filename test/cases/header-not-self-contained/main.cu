// RUN: %fixture
// A header that cannot be parsed alone holds all the runtime calls. It is
// included twice, inside namespaces, and relies on a type the includer declares.
#include <cstdio>
#include <cuda_runtime.h>

namespace narrow {
using Number = short;
#include "twice.inl"
}  // namespace narrow

namespace wide {
using Number = long long;
#include "twice.inl"
}  // namespace wide

int main() {
  const short small = narrow::twice(21);
  const long long large = wide::twice(1LL << 40);
  if (small != 42 || large != 1LL << 41) {
    std::printf("got %d and %lld, want 42 and %lld\n", small, large, 1LL << 41);
    return 1;
  }
  std::puts("PASS");
  return 0;
}

// CHECK: inline Number twice
// CHECK: hipMalloc(&dev
