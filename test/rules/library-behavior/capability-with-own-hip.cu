// Code of the project's own for AMD reads the real capability, so it is not pinned, and tests of it are errors.
// RUN: rm -rf %t && not wavelift port %s -o %t 2>&1 | grep '\[library-behavior\]$' \
// RUN:   | FileCheck %s --implicit-check-not=library-behavior]
// RUN: not ls %t/wavelift/capability.h
#include <cstdio>

#ifdef __HIP__
bool isRdna(const hipDeviceProp_t &device) { return device.major >= 10; }
#endif

int generation(const cudaDeviceProp &device) { return device.major * 10 + device.minor; }

struct Release {
  int major;
};

int dispatch(const cudaDeviceProp *device, Release release) {
  printf("%d.%d\n", device->major, device->minor);
  if (device->major < 3 || release.major == 9) return 0;
  if (device->major == 9) return 1;
  // CHECK: [[@LINE-1]]:15: error: this selects an NVIDIA generation{{.*}}
  if (generation(*device) >= 80) return 2;
  // CHECK: [[@LINE-1]]:7: error: this selects an NVIDIA generation{{.*}}
  const auto &same = *device;
  constexpr int ampere = 8;
  if (ampere <= same.major) return 4;
  // CHECK: [[@LINE-1]]:22: error: this selects an NVIDIA generation{{.*}}
  int major;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  switch (major) {
  // CHECK: [[@LINE-1]]:11: error: this selects an NVIDIA generation{{.*}}
  default: return 3;
  }
}
