// The scalar model for the kernels that divergent.py generates.
//
// The model runs one thread at a time. Threads meet at a ballot if they reach it
// in the same iteration of each loop around it. A thread needs the votes of those
// after it, so the model repeats until a pass sees the same votes as the last.
#pragma once
#include "expect.h"
#include <initializer_list>
#include <map>

#define BOTH __host__ __device__
using u64 = unsigned long long;
using Instance = std::initializer_list<u64>;

BOTH inline u64 mix(u64 a, u64 b) {
  u64 product = (a + b) * 0x9e3779b97f4a7c15;
  return product ^ product >> 31;
}

struct DeviceLane {
  __device__ u64 ballot(bool vote, Instance) const { return __ballot(vote); }
};

using Votes = std::map<std::vector<u64>, u64>;

struct ModelLane {
  int index;
  Votes &before, &now;
  u64 ballot(bool vote, Instance instance) const {
    now[instance] |= u64(vote) << index;
    return before[instance];
  }
};

template <class Case> __global__ void kernel(u64 *out) {
  out[threadIdx.x] = Case::run(DeviceLane(), threadIdx.x, out[threadIdx.x], threadIdx.x / warpSize);
}

template <class Case> void compare(int number) {
  constexpr int threads = 150;
  int width = hostWarpSize();
  u64 *got = managed<u64>(threads, number), want[threads];
  kernel<Case><<<1, threads>>>(got);
  OK(hipDeviceSynchronize());
  for (int first = 0; first < threads; first += width) {
    Votes before, now;
    do {
      before = std::move(now);
      now.clear();
      for (int t = first; t < first + width && t < threads; t++)
        want[t] = Case::run(ModelLane{t - first, before, now}, t, number, t / width);
    } while (before != now);
  }
  for (int t = 0; t < threads; t++)
    if (got[t] != want[t]) exit(printf("case %d differs in thread %d\n", number, t));
}
