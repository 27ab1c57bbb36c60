// cub::warp32 has the parts of CUB whose meaning depends on the width of a warp.
// hipCUB's own span the whole wavefront; these keep to 32 lanes.

#ifndef WAVELIFT_CUB_WARP_H
#define WAVELIFT_CUB_WARP_H

#include "warp.h"

#if defined(__HIP__)

#include <hipcub/block/block_load.hpp>
#include <hipcub/block/block_store.hpp>
#include <hipcub/thread/thread_operators.hpp>
#include <hipcub/warp/warp_exchange.hpp>
#include <hipcub/warp/warp_load.hpp>
#include <hipcub/warp/warp_merge_sort.hpp>
#include <hipcub/warp/warp_reduce.hpp>
#include <hipcub/warp/warp_scan.hpp>
#include <hipcub/warp/warp_store.hpp>

namespace hipcub {
namespace warp32 {

template <class T, int Lanes = 32> using WarpReduce = hipcub::WarpReduce<T, Lanes>;
template <class T, int Lanes = 32> using WarpScan = hipcub::WarpScan<T, Lanes>;
template <class T, int Items, int Lanes = 32>
using WarpExchange = hipcub::WarpExchange<T, Items, Lanes>;
template <class T, int Items, WarpLoadAlgorithm How = WARP_LOAD_DIRECT, int Lanes = 32>
using WarpLoad = hipcub::WarpLoad<T, Items, How, Lanes>;
template <class T, int Items, WarpStoreAlgorithm How = WARP_STORE_DIRECT, int Lanes = 32>
using WarpStore = hipcub::WarpStore<T, Items, How, Lanes>;
template <class Key, int Items, int Lanes = 32, class Value = NullType>
using WarpMergeSort = hipcub::WarpMergeSort<Key, Items, Lanes, Value>;

// These give the same arrangement, in a block of any size.
constexpr BlockLoadAlgorithm BLOCK_LOAD_WARP_TRANSPOSE = BLOCK_LOAD_TRANSPOSE;
constexpr BlockLoadAlgorithm BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED = BLOCK_LOAD_TRANSPOSE;
constexpr BlockStoreAlgorithm BLOCK_STORE_WARP_TRANSPOSE = BLOCK_STORE_TRANSPOSE;
constexpr BlockStoreAlgorithm BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED = BLOCK_STORE_TRANSPOSE;

WAVELIFT_WARP_FUNCTION unsigned LaneId() { return wavelift::lane_id(); }
WAVELIFT_WARP_FUNCTION unsigned WarpId() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / 32;
}
WAVELIFT_WARP_FUNCTION unsigned LaneMaskLt() { return (1u << LaneId()) - 1; }
WAVELIFT_WARP_FUNCTION unsigned LaneMaskLe() { return (2u << LaneId()) - 1; }
WAVELIFT_WARP_FUNCTION unsigned LaneMaskGt() { return ~LaneMaskLe(); }
WAVELIFT_WARP_FUNCTION unsigned LaneMaskGe() { return ~LaneMaskLt(); }
template <int Lanes> WAVELIFT_WARP_FUNCTION unsigned WarpMask(unsigned index) {
  return ~0u >> (32 - Lanes) << (Lanes < 32 && (Lanes & (Lanes - 1)) == 0 ? index * Lanes : 0);
}

WAVELIFT_WARP_FUNCTION void WARP_SYNC(unsigned mask) { wavelift::syncwarp(mask); }
WAVELIFT_WARP_FUNCTION int WARP_ANY(int predicate, unsigned mask) {
  return wavelift::any_sync(mask, predicate);
}
WAVELIFT_WARP_FUNCTION int WARP_ALL(int predicate, unsigned mask) {
  return wavelift::all_sync(mask, predicate);
}
WAVELIFT_WARP_FUNCTION int WARP_BALLOT(int predicate, unsigned mask) {
  return wavelift::ballot_sync(mask, predicate);
}

template <int Lanes, class T>
WAVELIFT_WARP_FUNCTION T ShuffleIndex(T value, int lane, unsigned mask) {
  return wavelift::shfl_sync(mask, value, lane, Lanes);
}
template <int Lanes, class T>
WAVELIFT_WARP_FUNCTION T ShuffleUp(T value, int delta, int first, unsigned mask) {
  const int lane = LaneId() % Lanes;
  return ShuffleIndex<Lanes>(value, lane - delta < first ? lane : lane - delta, mask);
}
template <int Lanes, class T>
WAVELIFT_WARP_FUNCTION T ShuffleDown(T value, int delta, int last, unsigned mask) {
  const int lane = LaneId() % Lanes;
  return ShuffleIndex<Lanes>(value, lane + delta > last ? lane : lane + delta, mask);
}

// In a warp-striped arrangement, a thread's items are 32 apart.
template <class Iterator, class T, int Items>
WAVELIFT_WARP_FUNCTION void LoadDirectWarpStriped(int thread, Iterator from, T (&items)[Items],
                                                  int valid = ~0u >> 1) {
  for (int i = 0, at = thread / 32 * 32 * Items + thread % 32; i < Items && at < valid;
       ++i, at += 32)
    items[i] = from[at];
}
template <class Iterator, class T, int Items, class Default>
WAVELIFT_WARP_FUNCTION void LoadDirectWarpStriped(int thread, Iterator from, T (&items)[Items],
                                                  int valid, Default fill) {
  for (T &item : items)
    item = fill;
  warp32::LoadDirectWarpStriped(thread, from, items, valid);
}
template <class Iterator, class T, int Items>
WAVELIFT_WARP_FUNCTION void StoreDirectWarpStriped(int thread, Iterator to, T (&items)[Items],
                                                   int valid = ~0u >> 1) {
  for (int i = 0, at = thread / 32 * 32 * Items + thread % 32; i < Items && at < valid;
       ++i, at += 32)
    to[at] = items[i];
}

} // namespace warp32
} // namespace hipcub

#elif defined(__CUDACC__)

#include <cub/config.cuh>

namespace cub {
namespace warp32 = ::cub;
}
namespace hipcub {
namespace warp32 = ::cub;
}

#endif
#endif
