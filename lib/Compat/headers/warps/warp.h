// CUDA's 32-lane warps, on hardware of any wavefront width.
//
// A 64-lane wavefront holds two CUDA warps. Each function here has the
// signature and the meaning of the CUDA intrinsic of the same name: lanes count
// from the start of the caller's own warp, masks are 32 bits wide, and a mask
// may name lanes that have exited. HIP's *_sync builtins are not used, since
// they trap unless their mask is exactly the wavefront's active lanes.

#ifndef WAVELIFT_WARP_H
#define WAVELIFT_WARP_H

#if defined(__HIP__) || defined(__HIPCC_RTC__)
#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif

#define WAVELIFT_WARP_FUNCTION __device__ inline __attribute__((always_inline))
// Often only the source lane has set the value that is shuffled.
#if __has_attribute(maybe_undef)
#define WAVELIFT_MAYBE_UNSET __attribute__((maybe_undef))
#else
#define WAVELIFT_MAYBE_UNSET
#endif

namespace wavelift {

constexpr int warpSize = 32;

namespace detail {

WAVELIFT_WARP_FUNCTION unsigned wave_lane() {
#ifdef __HIP_PLATFORM_SPIRV__
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
#else
  return ::__lane_id();
#endif
}

// CUDA has no shuffles narrower than int, so such a value comes back as one.
template <class T> struct shuffled {
  typedef T type;
};
template <> struct shuffled<bool> {
  typedef int type;
};
template <> struct shuffled<char> {
  typedef int type;
};
template <> struct shuffled<signed char> {
  typedef int type;
};
template <> struct shuffled<unsigned char> {
  typedef int type;
};
template <> struct shuffled<short> {
  typedef int type;
};
template <> struct shuffled<unsigned short> {
  typedef int type;
};

enum shuffle_mode { by_index, upward, downward, butterfly };

// Like NVIDIA's hardware, it uses only the low five bits of the lane operand.
template <shuffle_mode Mode, class T>
WAVELIFT_WARP_FUNCTION T shuffle(T value, unsigned operand, int width) {
  const int count = (sizeof(T) + 3) / 4;
  int words[count] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  for (int i = 0; i < count; ++i)
    words[i] = Mode == by_index   ? ::__shfl(words[i], int(operand % 32), width)
               : Mode == upward   ? ::__shfl_up(words[i], operand % 32, width)
               : Mode == downward ? ::__shfl_down(words[i], operand % 32, width)
                                  : ::__shfl_xor(words[i], int(operand % 32), width);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

} // namespace detail

WAVELIFT_WARP_FUNCTION unsigned lane_id() { return detail::wave_lane() % 32; }

WAVELIFT_WARP_FUNCTION unsigned ballot_sync(unsigned mask, int predicate) {
  const unsigned long long wave = ::__ballot(predicate);
  return unsigned(wave >> (detail::wave_lane() & 32)) & mask;
}
WAVELIFT_WARP_FUNCTION unsigned activemask() { return ballot_sync(~0u, 1); }
WAVELIFT_WARP_FUNCTION int any_sync(unsigned mask, int predicate) {
  return ballot_sync(mask, predicate) != 0;
}
WAVELIFT_WARP_FUNCTION int all_sync(unsigned mask, int predicate) {
  return ballot_sync(mask, !predicate) == 0;
}
WAVELIFT_WARP_FUNCTION int uni_sync(unsigned mask, int predicate) {
  return all_sync(mask, predicate) | all_sync(mask, !predicate);
}
WAVELIFT_WARP_FUNCTION void syncwarp(unsigned = ~0u) { ::__syncwarp(); }

#define WAVELIFT_SHUFFLE(name, mode, Operand)                                                      \
  template <class T>                                                                               \
  WAVELIFT_WARP_FUNCTION typename detail::shuffled<T>::type name(                                  \
      unsigned, WAVELIFT_MAYBE_UNSET T value, Operand operand, int width = 32) {                   \
    return detail::shuffle<detail::mode, typename detail::shuffled<T>::type>(value, operand,       \
                                                                             width);               \
  }
WAVELIFT_SHUFFLE(shfl_sync, by_index, int)
WAVELIFT_SHUFFLE(shfl_up_sync, upward, unsigned)
WAVELIFT_SHUFFLE(shfl_down_sync, downward, unsigned)
WAVELIFT_SHUFFLE(shfl_xor_sync, butterfly, int)
#undef WAVELIFT_SHUFFLE

// Values match by their bits, so NaNs can match and 0.0 differs from -0.0.
template <class T> WAVELIFT_WARP_FUNCTION unsigned match_any_sync(unsigned mask, T value) {
  static_assert(sizeof(T) <= 8, "only scalars can be matched");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  unsigned peers = 0;
  for (unsigned left = ballot_sync(mask, 1); left != 0;) {
    const bool same = shfl_sync(mask, bits, __builtin_ctz(left)) == bits;
    const unsigned group = ballot_sync(mask, same);
    peers = same ? group : peers;
    left &= (left - 1) & ~group;
  }
  return peers;
}
template <class T>
WAVELIFT_WARP_FUNCTION unsigned match_all_sync(unsigned mask, T value, int *all_equal) {
  const unsigned members = ballot_sync(mask, 1);
  *all_equal = match_any_sync(mask, value) == members;
  return *all_equal ? members : 0;
}

#define WAVELIFT_REDUCE(name, T, combined)                                                         \
  WAVELIFT_WARP_FUNCTION T name(unsigned mask, T value) {                                          \
    unsigned members = ballot_sync(mask, 1);                                                       \
    T a = value;                                                                                   \
    if (members == ~0u) {                                                                          \
      for (int bit = 16; bit != 0; bit /= 2) {                                                     \
        const T b = shfl_xor_sync(mask, a, bit);                                                   \
        a = combined;                                                                              \
      }                                                                                            \
      return a;                                                                                    \
    }                                                                                              \
    for (; members != 0; members &= members - 1) {                                                 \
      const unsigned lane = __builtin_ctz(members);                                                \
      const T b = shfl_sync(mask, value, lane);                                                    \
      a = lane == lane_id() ? a : combined;                                                        \
    }                                                                                              \
    return a;                                                                                      \
  }
WAVELIFT_REDUCE(reduce_add_sync, int, int(unsigned(a) + unsigned(b)))
WAVELIFT_REDUCE(reduce_add_sync, unsigned, a + b)
WAVELIFT_REDUCE(reduce_min_sync, int, (b < a ? b : a))
WAVELIFT_REDUCE(reduce_min_sync, unsigned, (b < a ? b : a))
WAVELIFT_REDUCE(reduce_max_sync, int, (a < b ? b : a))
WAVELIFT_REDUCE(reduce_max_sync, unsigned, (a < b ? b : a))
WAVELIFT_REDUCE(reduce_and_sync, unsigned, (a & b))
WAVELIFT_REDUCE(reduce_or_sync, unsigned, (a | b))
WAVELIFT_REDUCE(reduce_xor_sync, unsigned, (a ^ b))
#undef WAVELIFT_REDUCE

} // namespace wavelift

#elif defined(__CUDACC__)

// On NVIDIA's hardware these are the intrinsics themselves.
#define WAVELIFT_WARP_FUNCTION __device__ __forceinline__
#define WAVELIFT_MAYBE_UNSET

namespace wavelift {

using ::warpSize;

WAVELIFT_WARP_FUNCTION unsigned lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// Argument-dependent lookup finds the overloads for half and bfloat16, whichever
// header came first.
#define WAVELIFT_FORWARD(name)                                                                     \
  template <class... Arguments>                                                                    \
  WAVELIFT_WARP_FUNCTION auto name(Arguments... arguments) -> decltype(__##name(arguments...)) {   \
    return __##name(arguments...);                                                                 \
  }
WAVELIFT_FORWARD(activemask)
WAVELIFT_FORWARD(syncwarp)
WAVELIFT_FORWARD(ballot_sync)
WAVELIFT_FORWARD(any_sync)
WAVELIFT_FORWARD(all_sync)
WAVELIFT_FORWARD(uni_sync)
WAVELIFT_FORWARD(shfl_sync)
WAVELIFT_FORWARD(shfl_up_sync)
WAVELIFT_FORWARD(shfl_down_sync)
WAVELIFT_FORWARD(shfl_xor_sync)
WAVELIFT_FORWARD(match_any_sync)
WAVELIFT_FORWARD(match_all_sync)
WAVELIFT_FORWARD(reduce_add_sync)
WAVELIFT_FORWARD(reduce_min_sync)
WAVELIFT_FORWARD(reduce_max_sync)
WAVELIFT_FORWARD(reduce_and_sync)
WAVELIFT_FORWARD(reduce_or_sync)
WAVELIFT_FORWARD(reduce_xor_sync)
#undef WAVELIFT_FORWARD

} // namespace wavelift

#endif

#ifdef WAVELIFT_WARP_FUNCTION

// The forms from before CUDA 9, which act on the lanes that are active.
namespace wavelift {

WAVELIFT_WARP_FUNCTION unsigned ballot(int predicate) {
  return ballot_sync(activemask(), predicate);
}
WAVELIFT_WARP_FUNCTION int any(int predicate) { return any_sync(activemask(), predicate); }
WAVELIFT_WARP_FUNCTION int all(int predicate) { return all_sync(activemask(), predicate); }

#ifdef __HIP__
#define WAVELIFT_ACTIVE_LANES ~0u // The shuffles above ignore their mask.
#else
#define WAVELIFT_ACTIVE_LANES activemask()
#endif
#define WAVELIFT_LEGACY_SHUFFLE(name, Operand)                                                     \
  template <class T>                                                                               \
  WAVELIFT_WARP_FUNCTION auto name(WAVELIFT_MAYBE_UNSET T value, Operand operand, int width = 32)  \
      -> decltype(name##_sync(0u, value, operand, width)) {                                        \
    return name##_sync(WAVELIFT_ACTIVE_LANES, value, operand, width);                              \
  }
WAVELIFT_LEGACY_SHUFFLE(shfl, int)
WAVELIFT_LEGACY_SHUFFLE(shfl_up, unsigned)
WAVELIFT_LEGACY_SHUFFLE(shfl_down, unsigned)
WAVELIFT_LEGACY_SHUFFLE(shfl_xor, int)
#undef WAVELIFT_LEGACY_SHUFFLE
#undef WAVELIFT_ACTIVE_LANES

} // namespace wavelift

#endif
#endif
