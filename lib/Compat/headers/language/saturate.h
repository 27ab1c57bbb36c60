// Converts a constant as NVIDIA's GPUs do: one that is out of an integer's range
// gives the nearest value, and a NaN gives zero.

#ifndef WAVELIFT_SATURATE_H
#define WAVELIFT_SATURATE_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <limits>
#include <type_traits>

namespace wavelift {

template <class To> struct limits_of {
  static constexpr To least = std::numeric_limits<To>::lowest();
  static constexpr To most = (std::numeric_limits<To>::max)();
};

template <class To, class From, typename std::enable_if<std::is_integral<To>::value, int>::type = 0>
__host__ __device__ constexpr To saturate(From value) {
  return value <= From(limits_of<To>::least)  ? To(limits_of<To>::least)
         : value >= From(limits_of<To>::most) ? To(limits_of<To>::most)
         : value < From(limits_of<To>::most)  ? To(value)
                                              : To(0);
}

template <class To, class From,
          typename std::enable_if<!std::is_integral<To>::value, int>::type = 0>
__host__ __device__ constexpr To saturate(From value) {
  return To(value);
}

} // namespace wavelift

#endif
