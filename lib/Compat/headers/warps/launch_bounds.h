// CUDA's occupancy hint in AMD's terms.
//
// The second argument of __launch_bounds__ counts blocks per multiprocessor in
// CUDA, and wavefronts per SIMD in HIP. The best value differs between GPUs, so
// it is worth retuning.

#ifndef WAVELIFT_LAUNCH_BOUNDS_H
#define WAVELIFT_LAUNCH_BOUNDS_H

#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)

// A compute unit has four 64-lane SIMDs on CDNA and GCN, and two 32-lane ones
// on RDNA.
#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) ||    \
    defined(__gfx950__) || defined(__gfx9_4_generic__)
#define WAVELIFT_TARGET_SHAPE 64, 4, 8
#elif defined(__GFX9__) || defined(__GFX8__) || defined(__GFX7__)
#define WAVELIFT_TARGET_SHAPE 64, 4, 10
#elif defined(__gfx1010__) || defined(__gfx1011__) || defined(__gfx1012__) || defined(__gfx1013__)
#define WAVELIFT_TARGET_SHAPE 32, 2, 20
#else
#define WAVELIFT_TARGET_SHAPE 32, 2, 16
#endif

#else
#define WAVELIFT_TARGET_SHAPE 64, 4, 8
#endif

#ifdef __HIP__

namespace wavelift {
namespace detail {

constexpr long long divide_up(long long a, long long b) { return (a + b - 1) / b; }
constexpr long long at_most(long long limit, long long value) {
  return value < limit ? value : limit;
}

template <long long Threads, long long Blocks, int Lanes, int Simds, int MostWaves>
struct waves_per_simd {
  static_assert(Threads > 0 && Blocks >= 0, "launch bounds must be positive");
  // A template may pass on 0 blocks, which nvcc takes for no hint.
  static constexpr int value =
      Blocks == 0 ? 1 : at_most(MostWaves, divide_up(Blocks *divide_up(Threads, Lanes), Simds));
};

} // namespace detail
} // namespace wavelift

// One argument gives no hint. A third limits NVIDIA's clusters, which AMD's GPUs
// do not have.
#define WAVELIFT_LAUNCH_BOUNDS(...)                                                                \
  WAVELIFT_FOURTH(__VA_ARGS__, WAVELIFT_WITH_HINT, WAVELIFT_WITH_HINT, WAVELIFT_NO_HINT,           \
                  0)(__VA_ARGS__, 0)
#define WAVELIFT_FOURTH(first, second, third, fourth, ...) fourth
#define WAVELIFT_NO_HINT(threads, ...) __launch_bounds__(threads)
#define WAVELIFT_WITH_HINT(threads, blocks, ...)                                                   \
  __launch_bounds__(                                                                               \
      threads,                                                                                     \
      (::wavelift::detail::waves_per_simd<(threads), (blocks), WAVELIFT_TARGET_SHAPE>::value))

#else
#define WAVELIFT_LAUNCH_BOUNDS __launch_bounds__
#endif

#endif
