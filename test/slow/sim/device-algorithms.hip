// rocThrust and hipCUB's device-wide algorithms, whose blocks wait for one another.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 %s | FileCheck %s
// CHECK-COUNT-2: PASS
#include "../../sim/Inputs/expect.h"
#include <algorithm>
#include <hipcub/device/device_histogram.hpp>
#include <hipcub/device/device_scan.hpp>
#include <numeric>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value & 1; }
};

int main() {
  constexpr int count = 100000;
  std::vector<int> host(count), got(count);
  unsigned seed = 1;
  for (int &value : host) value = (seed = seed * 1664525 + 1013904223) >> 22;
  thrust::device_vector<int> values = host, odd(count);
  EXPECT(thrust::reduce(values.begin(), values.end()) == std::accumulate(host.begin(), host.end(), 0));
  EXPECT(thrust::copy_if(values.begin(), values.end(), odd.begin(), IsOdd()) - odd.begin() ==
         std::count_if(host.begin(), host.end(), IsOdd()));

  double *sums = managed<double>(count);
  size_t bytes = 0;
  OK(hipcub::DeviceScan::InclusiveSum(nullptr, bytes, values.data().get(), sums, count));
  OK(hipcub::DeviceScan::InclusiveSum(managed<char>(bytes), bytes, values.data().get(), sums, count));
  OK(hipDeviceSynchronize());
  for (int i = 1; i < count; i++) EXPECT(sums[i] == sums[i - 1] + host[i]);

  int *bins = managed<int>(16);
  OK(hipcub::DeviceHistogram::HistogramEven(nullptr, bytes, values.data().get(), bins, 17, 0, 1024, count));
  OK(hipcub::DeviceHistogram::HistogramEven(managed<char>(bytes), bytes, values.data().get(), bins, 17, 0, 1024, count));
  OK(hipDeviceSynchronize());
  EXPECT(bins[0] == std::count_if(host.begin(), host.end(), [](int value) { return value < 64; }));

  thrust::sort(values.begin(), values.end());
  std::sort(host.begin(), host.end());
  thrust::copy(values.begin(), values.end(), got.begin());
  EXPECT(got == host);
  puts("PASS");
}
