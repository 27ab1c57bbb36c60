// The groups of CUDA's cooperative groups, with 32-lane warps on any hardware.
// Include cooperative_groups.h and not this file.

#ifndef WAVELIFT_GROUP_TYPES_H
#define WAVELIFT_GROUP_TYPES_H

#include "fallback.h"
#include "warp.h"

#if defined(__HIP__) && !defined(__WAVELIFT_GROUPS_H)

// hipRTC has HIP's own groups built in.
#ifdef __HIPCC_RTC__
#define cooperative_groups wavelift_cooperative_groups
#endif

namespace wavelift {
namespace groups {

WAVELIFT_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
WAVELIFT_DEVICE unsigned block_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
WAVELIFT_DEVICE unsigned long long grid_blocks() {
  return 1ull * gridDim.x * gridDim.y * gridDim.z;
}
WAVELIFT_DEVICE unsigned long long grid_block_rank() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

WAVELIFT_DEVICE void grid_sync() {
#if defined(__HIP_PLATFORM_SPIRV__)
  __builtin_trap();
#else
  __ockl_grid_sync();
#endif
}

/// The position of the set bit that has `rank` set bits below it.
WAVELIFT_DEVICE unsigned nth_lane(unsigned mask, unsigned rank) {
  unsigned lane = 0;
  for (unsigned step = 16; step != 0; step /= 2)
    if (unsigned(__builtin_popcount(mask & ((1u << (lane + step)) - 1))) <= rank) lane += step;
  return lane;
}

WAVELIFT_DEVICE unsigned lanes_below(unsigned mask) {
  return __builtin_popcount(mask & ((1u << lane_id()) - 1));
}

/// The mask of the caller's tile of `size` neighbouring lanes.
WAVELIFT_DEVICE unsigned tile_mask(unsigned size) {
  return ~0u >> (32 - size) << (lane_id() & ~(size - 1));
}

/// The bits of `lanes` that `members` selects, packed at the low end.
WAVELIFT_DEVICE unsigned by_rank(unsigned lanes, unsigned members) {
  unsigned packed = 0;
  for (unsigned bit = 1; members != 0; members &= members - 1, bit *= 2)
    packed |= lanes & members & (0 - members) ? bit : 0;
  return packed;
}

/// Lets the free functions make groups and read their masks.
struct access {
  template <class Group, class... Arguments>
  static WAVELIFT_DEVICE Group make(Arguments... arguments) {
    return Group(arguments...);
  }
  template <class Group> static WAVELIFT_DEVICE unsigned mask(const Group &group) {
    return group.mask_;
  }
};

} // namespace groups
} // namespace wavelift

namespace cooperative_groups {
// Keeps these symbols apart from those of HIP's own cooperative groups.
inline namespace warp32 {

class thread_group {
public:
  WAVELIFT_DEVICE unsigned long long num_threads() const {
    using namespace wavelift::groups;
    return kind_ == lanes ? __builtin_popcount(mask_)
                          : block_size() * (kind_ == grid ? grid_blocks() : 1);
  }
  WAVELIFT_DEVICE unsigned long long size() const { return num_threads(); }
  WAVELIFT_DEVICE unsigned long long thread_rank() const {
    using namespace wavelift::groups;
    return kind_ == lanes ? lanes_below(mask_)
                          : block_rank() + block_size() * (kind_ == grid ? grid_block_rank() : 0);
  }
  WAVELIFT_DEVICE void sync() const {
    if (kind_ == lanes)
      wavelift::syncwarp(mask_);
    else if (kind_ == block)
      __syncthreads();
    else
      wavelift::groups::grid_sync();
  }

protected:
  enum kind { lanes, block, grid };
  WAVELIFT_DEVICE explicit thread_group(kind of, unsigned mask = 0) : kind_(of), mask_(mask) {}

  friend struct wavelift::groups::access;
  kind kind_;
  unsigned mask_; ///< Zero unless the group is part of a warp.
};

class thread_block : public thread_group {
public:
  struct arrival_token {};

  static WAVELIFT_DEVICE void sync() { __syncthreads(); }
  // All of the waiting is done in the second half of a split barrier.
  static WAVELIFT_DEVICE arrival_token barrier_arrive() { return {}; }
  static WAVELIFT_DEVICE void barrier_wait(arrival_token && = {}) { __syncthreads(); }
  static WAVELIFT_DEVICE unsigned num_threads() { return wavelift::groups::block_size(); }
  static WAVELIFT_DEVICE unsigned size() { return num_threads(); }
  static WAVELIFT_DEVICE unsigned thread_rank() { return wavelift::groups::block_rank(); }
  static WAVELIFT_DEVICE dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  static WAVELIFT_DEVICE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  static WAVELIFT_DEVICE dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
  static WAVELIFT_DEVICE dim3 group_dim() { return dim_threads(); }

private:
  friend struct wavelift::groups::access;
  WAVELIFT_DEVICE thread_block() : thread_group(block) {}
};

class grid_group : public thread_group {
public:
  struct arrival_token {};

#if !defined(__HIP_PLATFORM_SPIRV__)
  WAVELIFT_DEVICE bool is_valid() const { return __ockl_grid_is_valid(); }
#endif
  WAVELIFT_DEVICE void sync() const { wavelift::groups::grid_sync(); }
  WAVELIFT_DEVICE arrival_token barrier_arrive() const { return {}; }
  WAVELIFT_DEVICE void barrier_wait(arrival_token && = {}) const { sync(); }
  static WAVELIFT_DEVICE unsigned long long num_blocks() { return wavelift::groups::grid_blocks(); }
  static WAVELIFT_DEVICE unsigned long long block_rank() {
    return wavelift::groups::grid_block_rank();
  }
  static WAVELIFT_DEVICE unsigned long long num_threads() {
    return num_blocks() * thread_block::size();
  }
  static WAVELIFT_DEVICE unsigned long long size() { return num_threads(); }
  static WAVELIFT_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static WAVELIFT_DEVICE dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  static WAVELIFT_DEVICE dim3 group_dim() { return dim_blocks(); }
  static WAVELIFT_DEVICE dim3 block_index() { return thread_block::group_index(); }
  static WAVELIFT_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static WAVELIFT_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

private:
  friend struct wavelift::groups::access;
  WAVELIFT_DEVICE grid_group() : thread_group(grid) {}
};

/// Any set of the lanes of one warp.
class coalesced_group : public thread_group {
public:
  WAVELIFT_DEVICE void sync() const { wavelift::syncwarp(mask_); }
  WAVELIFT_DEVICE unsigned num_threads() const { return __builtin_popcount(mask_); }
  WAVELIFT_DEVICE unsigned size() const { return num_threads(); }
  WAVELIFT_DEVICE unsigned thread_rank() const { return wavelift::groups::lanes_below(mask_); }
  WAVELIFT_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WAVELIFT_DEVICE unsigned meta_group_size() const { return meta_size_; }

  template <class T> WAVELIFT_DEVICE T shfl(WAVELIFT_MAYBE_UNSET T value, int rank) const {
    return wavelift::shfl_sync(mask_, value, wavelift::groups::nth_lane(mask_, rank % 32u));
  }
  template <class T> WAVELIFT_DEVICE T shfl_up(WAVELIFT_MAYBE_UNSET T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T>
  WAVELIFT_DEVICE T shfl_down(WAVELIFT_MAYBE_UNSET T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }
  WAVELIFT_DEVICE int any(int predicate) const { return wavelift::any_sync(mask_, predicate); }
  WAVELIFT_DEVICE int all(int predicate) const { return wavelift::all_sync(mask_, predicate); }
  WAVELIFT_DEVICE unsigned ballot(int predicate) const {
    return wavelift::groups::by_rank(wavelift::ballot_sync(mask_, predicate), mask_);
  }
  template <class T> WAVELIFT_DEVICE unsigned match_any(T value) const {
    return wavelift::groups::by_rank(wavelift::match_any_sync(mask_, value), mask_);
  }
  template <class T> WAVELIFT_DEVICE unsigned match_all(T value, int &all_equal) const {
    return wavelift::groups::by_rank(wavelift::match_all_sync(mask_, value, &all_equal), mask_);
  }

protected:
  friend struct wavelift::groups::access;
  WAVELIFT_DEVICE coalesced_group(unsigned mask, unsigned meta_rank, unsigned meta_size)
      : thread_group(lanes, mask), meta_rank_(meta_rank), meta_size_(meta_size) {}

  unsigned meta_rank_, meta_size_;
};

/// A tile that fits in a warp. Programs open this namespace, hence the prefix.
template <unsigned Size> class wavelift_warp_tile : public coalesced_group {
public:
  static WAVELIFT_DEVICE constexpr unsigned num_threads() { return Size; }
  static WAVELIFT_DEVICE constexpr unsigned size() { return Size; }
  static WAVELIFT_DEVICE unsigned thread_rank() { return wavelift::lane_id() % Size; }

  template <class T> WAVELIFT_DEVICE T shfl(WAVELIFT_MAYBE_UNSET T value, int rank) const {
    return wavelift::shfl_sync(mask_, value, rank, Size);
  }
  template <class T> WAVELIFT_DEVICE T shfl_up(WAVELIFT_MAYBE_UNSET T value, unsigned delta) const {
    return wavelift::shfl_up_sync(mask_, value, delta, Size);
  }
  template <class T>
  WAVELIFT_DEVICE T shfl_down(WAVELIFT_MAYBE_UNSET T value, unsigned delta) const {
    return wavelift::shfl_down_sync(mask_, value, delta, Size);
  }
  template <class T> WAVELIFT_DEVICE T shfl_xor(WAVELIFT_MAYBE_UNSET T value, unsigned bits) const {
    return wavelift::shfl_xor_sync(mask_, value, bits, Size);
  }
  WAVELIFT_DEVICE unsigned ballot(int predicate) const {
    return wavelift::ballot_sync(mask_, predicate) >> (wavelift::lane_id() & ~(Size - 1));
  }

protected:
  WAVELIFT_DEVICE wavelift_warp_tile(unsigned meta_rank, unsigned meta_size)
      : coalesced_group(wavelift::groups::tile_mask(Size), meta_rank, meta_size) {}
};

/// A tile of several warps, which meet in shared memory.
template <unsigned Size> class wavelift_wide_tile {
public:
  static WAVELIFT_DEVICE constexpr unsigned num_threads() { return Size; }
  static WAVELIFT_DEVICE constexpr unsigned size() { return Size; }
  static WAVELIFT_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  WAVELIFT_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WAVELIFT_DEVICE unsigned meta_group_size() const { return meta_size_; }

  // Every lane adds, with no branch, so that none of a wavefront's lanes waits
  // for another that has yet to run.
  WAVELIFT_DEVICE void sync() const {
    const int scope = __HIP_MEMORY_SCOPE_WORKGROUP;
    const unsigned round = __hip_atomic_fetch_add(&arrivals(), 1, __ATOMIC_RELEASE, scope) / Size;
    wavelift::syncwarp();
    while (__hip_atomic_load(&arrivals(), __ATOMIC_ACQUIRE, scope) / Size == round)
      wavelift::detail::pause();
    wavelift::syncwarp();
  }

  /// Calls `use` with one value for each of the tile's warps: that of the lane
  /// for which `gives` holds.
  template <class T, class Use>
  WAVELIFT_DEVICE T exchange(bool gives, const T &value, Use use) const {
    alignas(T) __shared__ unsigned char bytes[32][sizeof(T)];
    T *slots = reinterpret_cast<T *>(bytes);
    const unsigned warp = thread_block::thread_rank() / 32;
    if (gives) slots[warp] = value;
    sync();
    const T result = use(slots + (warp & ~(Size / 32 - 1)));
    sync();
    return result;
  }

  template <class T> WAVELIFT_DEVICE T shfl(WAVELIFT_MAYBE_UNSET T value, unsigned rank) const {
    return exchange(thread_rank() == rank, value, [=](const T *slots) { return slots[rank / 32]; });
  }
  WAVELIFT_DEVICE int any(int predicate) const {
    return exchange(wavelift::lane_id() == 0, wavelift::any_sync(~0u, predicate),
                    [](const int *slots) {
                      int found = 0;
                      for (unsigned i = 0; i < Size / 32; ++i)
                        found |= slots[i];
                      return found;
                    });
  }
  WAVELIFT_DEVICE int all(int predicate) const { return !any(!predicate); }

  /// All of the parent calls it, as it does tiled_partition.
  template <class Parent> static WAVELIFT_DEVICE void prepare(const Parent &parent) {
    if (Size == parent.size() && !std::is_same<Parent, thread_block>::value) return;
    parent.sync();
    if (thread_rank() == 0) arrivals() = 0;
    parent.sync();
  }

protected:
  WAVELIFT_DEVICE wavelift_wide_tile(unsigned meta_rank, unsigned meta_size)
      : meta_rank_(meta_rank), meta_size_(meta_size) {}

private:
  static WAVELIFT_DEVICE unsigned &arrivals() {
    __shared__ unsigned counts[1024 / Size];
    return counts[thread_block::thread_rank() / Size];
  }

  unsigned meta_rank_, meta_size_;
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public std::conditional<(Size > 32), wavelift_wide_tile<Size>,
                                                  wavelift_warp_tile<Size>>::type {
  static_assert(Size != 0 && Size <= 512 && (Size & (Size - 1)) == 0,
                "a tile's size is a power of two up to 512");
  using base = typename std::conditional<(Size > 32), wavelift_wide_tile<Size>,
                                         wavelift_warp_tile<Size>>::type;

public:
  template <class Other>
  WAVELIFT_DEVICE thread_block_tile(const thread_block_tile<Size, Other> &other) : base(other) {}

private:
  friend struct wavelift::groups::access;
  WAVELIFT_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : base(meta_rank, meta_size) {}
};

} // namespace warp32
} // namespace cooperative_groups

#endif
#endif
