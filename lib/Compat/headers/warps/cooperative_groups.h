// CUDA's cooperative groups: partitions, reductions, scans and copies. A warp
// has 32 lanes on any hardware, and values are combined in CUDA's order. It
// takes the place of HIP's own header, and the two do not mix in one file.

#ifndef WAVELIFT_COOPERATIVE_GROUPS_H
#define WAVELIFT_COOPERATIVE_GROUPS_H

#include "group_types.h"

// wavelift's own parser has the groups built in.
#if defined(__HIP__) && !defined(__WAVELIFT_GROUPS_H)

namespace cooperative_groups {
inline namespace warp32 {

/// Wide tiles have shared memory of their own, so this holds nothing.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

WAVELIFT_DEVICE thread_block this_thread_block() {
  return wavelift::groups::access::make<thread_block>();
}
template <unsigned MaxBlockSize>
WAVELIFT_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return this_thread_block();
}
WAVELIFT_DEVICE grid_group this_grid() { return wavelift::groups::access::make<grid_group>(); }
WAVELIFT_DEVICE coalesced_group coalesced_threads() {
  return wavelift::groups::access::make<coalesced_group>(wavelift::activemask(), 0u, 1u);
}
WAVELIFT_DEVICE thread_block_tile<1> this_thread() {
  return wavelift::groups::access::make<thread_block_tile<1>>(0u, 1u);
}

template <class Group> WAVELIFT_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> WAVELIFT_DEVICE auto thread_rank(const Group &group) {
  return group.thread_rank();
}
template <class Group> WAVELIFT_DEVICE auto group_size(const Group &group) { return group.size(); }

// Partitions

template <unsigned Size, class Parent, wavelift::detail::only_if<(Size <= 32)> = 0>
WAVELIFT_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return wavelift::groups::access::make<thread_block_tile<Size, Parent>>(
      unsigned(parent.thread_rank() / Size), unsigned((parent.size() + Size - 1) / Size));
}
template <unsigned Size, class Parent, wavelift::detail::only_if<(Size > 32)> = 0>
WAVELIFT_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  wavelift_wide_tile<Size>::prepare(parent);
  return wavelift::groups::access::make<thread_block_tile<Size, Parent>>(
      parent.thread_rank() / Size, (parent.size() + Size - 1) / Size);
}

WAVELIFT_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  using namespace wavelift::groups;
  const unsigned lanes = access::mask(parent), tile = parent.thread_rank() / size;
  const unsigned end = (tile + 1) * size;
  const unsigned below_end = end < parent.size() ? (1u << nth_lane(lanes, end)) - 1 : ~0u;
  return access::make<coalesced_group>(lanes & below_end & ~0u << nth_lane(lanes, tile * size),
                                       tile, (parent.size() + size - 1) / size);
}
WAVELIFT_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
  using namespace wavelift::groups;
  const unsigned left = block_size() - (block_rank() & ~31u);
  const unsigned warp = left < 32 ? (1u << left) - 1 : ~0u;
  const unsigned lanes = access::mask(parent) ? access::mask(parent) : warp;
  return tiled_partition(access::make<coalesced_group>(lanes, 0u, 1u), size);
}

template <class Label>
WAVELIFT_DEVICE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
  using namespace wavelift::groups;
  const unsigned lanes = access::mask(parent), peers = wavelift::match_any_sync(lanes, label);
  const unsigned first = peers & (0 - peers);
  const unsigned leaders = wavelift::ballot_sync(lanes, lanes_below(peers) == 0);
  return access::make<coalesced_group>(peers, unsigned(__builtin_popcount(leaders & (first - 1))),
                                       unsigned(__builtin_popcount(leaders)));
}

WAVELIFT_DEVICE coalesced_group binary_partition(const coalesced_group &parent, bool side) {
  using namespace wavelift::groups;
  const unsigned lanes = access::mask(parent), yes = wavelift::ballot_sync(lanes, side);
  const bool both = yes != 0 && yes != lanes;
  return access::make<coalesced_group>(side ? yes : lanes & ~yes, unsigned(both && side),
                                       1u + both);
}
WAVELIFT_DEVICE coalesced_group labeled_partition(const coalesced_group &parent, bool side) {
  return binary_partition(parent, side);
}

// Reductions and scans

#define WAVELIFT_GROUP_OPERATION(name, result)                                                     \
  template <class T> struct name {                                                                 \
    WAVELIFT_DEVICE T operator()(T a, T b) const { return result; }                                \
  };
WAVELIFT_GROUP_OPERATION(plus, a + b)
WAVELIFT_GROUP_OPERATION(less, b < a ? b : a)
WAVELIFT_GROUP_OPERATION(greater, a < b ? b : a)
WAVELIFT_GROUP_OPERATION(bit_and, a &b)
WAVELIFT_GROUP_OPERATION(bit_or, a | b)
WAVELIFT_GROUP_OPERATION(bit_xor, a ^ b)
#undef WAVELIFT_GROUP_OPERATION

namespace details {

template <class Group, class T, class Op>
WAVELIFT_DEVICE T scan(const Group &group, T value, Op &op, const coalesced_group *) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T other = group.shfl_up(value, distance);
    if (distance <= group.thread_rank()) value = op(value, other);
  }
  return value;
}

template <class Group, class T, class Op, unsigned Size>
WAVELIFT_DEVICE T scan(const Group &tile, T value, Op &op, const wavelift_wide_tile<Size> *) {
  const auto warp = tiled_partition<32>(tile);
  value = scan(warp, value, op, &warp);
  return tile.exchange(warp.thread_rank() == 31, value, [&](const T *totals) -> T {
    const T before = warp.shfl(scan(warp, totals[warp.thread_rank() % (Size / 32)], op, &warp),
                               warp.meta_group_rank() - 1);
    return warp.meta_group_rank() == 0 ? value : op(before, value);
  });
}

/// The value of the thread before, or T() in the first.
template <class Group, class T>
WAVELIFT_DEVICE T previous(const Group &group, T value, const coalesced_group *) {
  value = group.shfl_up(value, 1);
  return group.thread_rank() == 0 ? T() : value;
}

template <class Group, class T, unsigned Size>
WAVELIFT_DEVICE T previous(const Group &tile, T value, const wavelift_wide_tile<Size> *) {
  const unsigned rank = tile.thread_rank();
  const T neighbour = wavelift::shfl_up_sync(~0u, value, 1);
  return tile.exchange(rank % 32 == 31, value, [&](const T *lasts) -> T {
    return rank == 0 ? T() : rank % 32 == 0 ? lasts[rank / 32 - 1] : neighbour;
  });
}

template <unsigned Size, class T, class Op>
WAVELIFT_DEVICE T reduce(const wavelift_warp_tile<Size> &tile, T value, Op &op) {
  for (unsigned bit = Size / 2; bit != 0; bit /= 2)
    value = op(value, tile.shfl_xor(value, bit));
  return value;
}

template <class T, class Op>
WAVELIFT_DEVICE T reduce(const coalesced_group &group, T value, Op &op) {
  if (group.size() == 32) return reduce(tiled_partition<32>(group), value, op);
  return group.shfl(scan(group, value, op, &group), group.size() - 1);
}

template <unsigned Size, class T, class Op>
WAVELIFT_DEVICE T reduce(const wavelift_wide_tile<Size> &tile, T value, Op &op) {
  const auto warp = tiled_partition<32>(tile);
  return tile.exchange(warp.thread_rank() == 0, reduce(warp, value, op), [&](const T *totals) {
    const auto warps = tiled_partition<Size / 32>(warp);
    return reduce(warps, totals[warps.thread_rank()], op);
  });
}

} // namespace details

template <class Group, class T, class Op>
WAVELIFT_DEVICE auto reduce(const Group &group, T value, Op &&op) {
  return details::reduce(group, decltype(op(value, value))(value), op);
}

template <class Group, class T, class Op = plus<T>>
WAVELIFT_DEVICE auto inclusive_scan(const Group &group, T value, Op &&op = Op()) {
  return details::scan(group, decltype(op(value, value))(value), op, &group);
}

template <class Group, class T, class Op = plus<T>>
WAVELIFT_DEVICE auto exclusive_scan(const Group &group, T value, Op &&op = Op()) {
  return details::previous(group, cooperative_groups::inclusive_scan(group, value, op), &group);
}

template <class Group, class Function, class... Arguments>
WAVELIFT_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
WAVELIFT_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function,
                                          Arguments &&...arguments) {
  typename std::decay<decltype(function(arguments...))>::type result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}

// The forms that also update a cuda::atomic or a cuda::atomic_ref.

namespace details {
template <class Atomic, class T, class Op>
WAVELIFT_DEVICE T fetch_update(Atomic &atomic, T value, Op &op) {
  T old = atomic.load();
  while (!atomic.compare_exchange_weak(old, op(old, value))) {
  }
  return old;
}
template <class Atomic, class T>
WAVELIFT_DEVICE T fetch_update(Atomic &atomic, T value, plus<T> &) {
  return atomic.fetch_add(value);
}

/// Adds the group's total, and gives every thread what was there before.
template <class Group, class Atomic, class T, class Op>
WAVELIFT_DEVICE T claim(const Group &group, Atomic &atomic, T scanned, Op &op) {
  if (group.thread_rank() == group.size() - 1) scanned = fetch_update(atomic, scanned, op);
  return group.shfl(scanned, group.size() - 1);
}
} // namespace details

template <class Group, class Atomic, class T, class Op>
WAVELIFT_DEVICE void reduce_update_async(const Group &group, Atomic &&atomic, T value, Op &&op) {
  value = cooperative_groups::reduce(group, value, op);
  if (group.thread_rank() == 0) details::fetch_update(atomic, value, op);
}

template <class Group, class Target, class T, class Op>
WAVELIFT_DEVICE auto reduce_store_async(const Group &group, Target &&target, T value, Op &&op)
    -> decltype(target.store(value)) {
  value = cooperative_groups::reduce(group, value, op);
  if (group.thread_rank() == 0) target.store(value);
}
template <class Group, class Target, class T, class Op>
WAVELIFT_DEVICE void reduce_store_async(const Group &group, Target *target, T value, Op &&op) {
  value = cooperative_groups::reduce(group, value, op);
  if (group.thread_rank() == 0) *target = value;
}

template <class Group, class Atomic, class T, class Op = plus<T>>
WAVELIFT_DEVICE T inclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                        Op &&op = Op()) {
  value = cooperative_groups::inclusive_scan(group, value, op);
  return op(details::claim(group, atomic, value, op), value);
}

template <class Group, class Atomic, class T, class Op = plus<T>>
WAVELIFT_DEVICE T exclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                        Op &&op = Op()) {
  value = cooperative_groups::inclusive_scan(group, value, op);
  const T old = details::claim(group, atomic, value, op);
  return op(old, details::previous(group, value, &group));
}

// Copies are done at once, so waiting for them is a barrier.

template <class Group, class To, class From, class Size>
WAVELIFT_DEVICE void memcpy_async(const Group &group, To *to, const From *from, const Size &bytes) {
  wavelift::detail::copy_together(group.thread_rank(), group.size(), to, from, size_t(bytes));
}

template <class Group, class T, class ToCount, class FromCount>
WAVELIFT_DEVICE void memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                                  const FromCount &from_count) {
  const size_t count =
      size_t(to_count) < size_t(from_count) ? size_t(to_count) : size_t(from_count);
  cooperative_groups::memcpy_async(group, to, from, count * sizeof(T));
}

template <class Group> WAVELIFT_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned Pending, class Group> WAVELIFT_DEVICE void wait_prior(const Group &group) {
  group.sync();
}

// CUDA 11 had wide tiles here.
namespace experimental {
template <unsigned Bytes = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = warp32::block_tile_memory<>;
using warp32::this_thread_block;
using warp32::tiled_partition;
} // namespace experimental

} // namespace warp32
} // namespace cooperative_groups

#elif defined(__CUDACC__)

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#elif defined(__cplusplus)

namespace cooperative_groups {}

#endif
#endif
