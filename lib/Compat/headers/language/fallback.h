// What the headers that fill gaps in HIP's device library have in common.
//
// They define CUDA's functions under CUDA's names, so calls stay as they were.
// Where HIP has a name with another meaning, a macro first redirects it to
// wavelift_NAME. On NVIDIA's compiler they add nothing under CUDA's names.

#ifndef WAVELIFT_FALLBACK_H
#define WAVELIFT_FALLBACK_H

// Goes before a block whose atomics may reach managed or mapped memory.
#define WAVELIFT_IN_ANY_MEMORY
#if defined(__HIP__)
#if __has_extension(clang_atomic_attributes)
#undef WAVELIFT_IN_ANY_MEMORY
#define WAVELIFT_IN_ANY_MEMORY [[clang::atomic(fine_grained_memory, remote_memory)]]
#endif
#endif

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <string.h>
#include <type_traits>

#define WAVELIFT_DEVICE __device__ __forceinline__
#define WAVELIFT_HOST_DEVICE __host__ __device__ __forceinline__

// A template yields to an ordinary function with the same parameters. So a
// project's own definition, or one in a later ROCm, wins and does not clash.
#define WAVELIFT_FALLBACK template <class = void> WAVELIFT_DEVICE
#define WAVELIFT_HOST_FALLBACK template <class = void> WAVELIFT_HOST_DEVICE

// Whether the GPU that is being compiled for has __builtin_amdgcn_NAME.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#define WAVELIFT_HAS_AMDGCN(name) __has_builtin(__builtin_amdgcn_##name)
#else
#define WAVELIFT_HAS_AMDGCN(name) 0
#endif

// Opens a function whose floating-point operations must each round as written.
#if defined(__HIP__)
#define WAVELIFT_EXACT_ARITHMETIC _Pragma("clang fp contract(off) reassociate(off) reciprocal(off)")
#else
#define WAVELIFT_EXACT_ARITHMETIC
#endif

namespace wavelift {

/// To nearest with ties to even, towards zero, down and up.
enum class rounding { rn, rz, rd, ru };

template <class To, class From> WAVELIFT_HOST_DEVICE To bit_cast(const From &from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must be equal");
  To to;
#if defined(__HIP__)
  __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
#else
  memcpy(static_cast<void *>(&to), &from, sizeof to);
#endif
  return to;
}

namespace detail {

/// T, in a place where it is not deduced.
template <class T> using same = typename std::enable_if<true, T>::type;

template <bool Condition, class T = int>
using only_if = typename std::enable_if<Condition, T>::type;

/// NVIDIA's single-precision instructions produce one NaN only.
WAVELIFT_HOST_DEVICE float canonical(float x) { return x != x ? bit_cast<float>(0x7fffffff) : x; }
WAVELIFT_HOST_DEVICE double canonical(double x) { return x; }

/// Lets other wavefronts run while this one waits for them.
WAVELIFT_HOST_DEVICE void pause() {
#if WAVELIFT_HAS_AMDGCN(s_sleep)
  __builtin_amdgcn_s_sleep(1);
#endif
}

/// One thread's share of a copy that `threads` threads make together.
WAVELIFT_HOST_DEVICE void copy_together(size_t rank, size_t threads, void *to, const void *from,
                                        size_t bytes) {
  const size_t words = (size_t(to) | size_t(from)) % 4 == 0 ? bytes / 4 : 0;
  for (size_t i = rank; i < words; i += threads)
    __builtin_memcpy(static_cast<unsigned *>(to) + i, static_cast<const unsigned *>(from) + i, 4);
  for (size_t i = words * 4 + rank; i < bytes; i += threads)
    static_cast<char *>(to)[i] = static_cast<const char *>(from)[i];
}

} // namespace detail
} // namespace wavelift

#endif
#endif
