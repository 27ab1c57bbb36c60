// Marks for code that nvcc accepts and Clang reads differently. With NVIDIA's
// toolkit, each leaves the code as it was.

#ifndef WAVELIFT_DIALECT_H
#define WAVELIFT_DIALECT_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
#define WAVELIFT_HIP_VECTORS
// AMD GPUs always read a kernel's arguments where the launch put them.
#ifndef __grid_constant__
#define __grid_constant__
#endif
#ifndef __builtin_align__
#define __builtin_align__(bytes) __attribute__((aligned(bytes)))
#endif
#ifndef __device_builtin__
#define __device_builtin__
#endif
#ifndef __inline_hint__
#define __inline_hint__
#endif
// A tuning hint in NVIDIA's registers.
#ifndef __maxnreg__
#define __maxnreg__(count)
#endif
#elif !defined(__CUDACC__) && !defined(__device__)
#include <cuda_runtime_api.h>
#endif

#ifdef __cplusplus
#include <type_traits>

namespace wavelift {

template <class T> using type_of = T;

#ifdef WAVELIFT_HIP_VECTORS
/// A union does not construct its members.
template <class T> union unconstructed {
  T object;
  __device__ unconstructed() {}
  __device__ ~unconstructed() {}
};

template <class From, class To>
using if_converted =
    typename std::enable_if<std::is_convertible<From, To>::value &&
                                !std::is_same<From, typename std::decay<To>::type>::value,
                            int>::type;

/// The members of char4 and kin are `signed char` in CUDA and `char` in HIP.
template <class T> __host__ __device__ inline T &signed_member(T &member) { return member; }
__host__ __device__ inline signed char &signed_member(char &member) {
  return reinterpret_cast<signed char &>(member);
}
__host__ __device__ inline const signed char &signed_member(const char &member) {
  return reinterpret_cast<const signed char &>(member);
}
#define WAVELIFT_SIGNED(member) ::wavelift::signed_member(member)

/// In CUDA threadIdx is a uint3 and blockDim a dim3, and each converts to the other.
template <class Own, class Other> struct launch_index : Own {
  template <class Builtin>
  __host__ __device__ launch_index(const Builtin &from) : Own(from.x, from.y, from.z) {}
  __host__ __device__ operator Other() const { return Other(this->x, this->y, this->z); }
};
#else
#define WAVELIFT_SIGNED(member) member
#endif

} // namespace wavelift

// Declares a __shared__ object of the given type without constructing it. The
// reference is static, so that lambdas do not capture a copy. wavelift's own
// parser accepts what nvcc does, and sees the object itself.
#if defined(WAVELIFT_HIP_VECTORS) && !defined(__WAVELIFT_HIP_UNIT)
#define WAVELIFT_UNCONSTRUCTED(name, ...)                                                          \
  ::wavelift::unconstructed<__VA_ARGS__> name##_storage;                                           \
  static constexpr auto &name = name##_storage.object
#else
#define WAVELIFT_UNCONSTRUCTED(name, ...) ::wavelift::type_of<__VA_ARGS__> name
#endif

#if defined(WAVELIFT_HIP_VECTORS) && !defined(__WAVELIFT_HIP_UNIT)
#define WAVELIFT_INDEX(index) (::wavelift::launch_index<uint3, dim3>{index})
#define WAVELIFT_SIZE(size) (::wavelift::launch_index<dim3, uint3>{size})
#else
#define WAVELIFT_INDEX(index) index
#define WAVELIFT_SIZE(size) size
#endif

// HIP's vector types have element-wise operators. WAVELIFT_PREFERRED makes the
// project's own win a tie. Only Clang can do that, so with other compilers an
// operator that is element-wise too gives way, by being a template.
#if !defined(WAVELIFT_HIP_VECTORS)
#define WAVELIFT_PREFERRED
#define WAVELIFT_ELEMENT_WISE
#elif defined(__clang__)
#define WAVELIFT_PREFERRED __attribute__((__enable_if__(true, "")))
#define WAVELIFT_ELEMENT_WISE WAVELIFT_PREFERRED
#else
#define WAVELIFT_PREFERRED
#define WAVELIFT_ELEMENT_WISE template <class = void>
#endif

// HIP's operators take a scalar of any type, and so would win `vector * 2` from
// the project's `operator*(float2, float)`. These convert the scalar first.
#ifdef WAVELIFT_HIP_VECTORS
#define WAVELIFT_SCALAR_RIGHT(Vector, op, Scalar)                                                  \
  template <class S, ::wavelift::if_converted<S, Scalar> = 0>                                      \
  __host__ __device__ inline decltype(auto) WAVELIFT_PREFERRED operator op(Vector vector,          \
                                                                           S scalar) {             \
    return vector op static_cast<typename std::decay<Scalar>::type>(scalar);                       \
  }
#define WAVELIFT_SCALAR_LEFT(Scalar, op, Vector)                                                   \
  template <class S, ::wavelift::if_converted<S, Scalar> = 0>                                      \
  __host__ __device__ inline decltype(auto) WAVELIFT_PREFERRED operator op(S scalar,               \
                                                                           Vector vector) {        \
    return static_cast<typename std::decay<Scalar>::type>(scalar) op vector;                       \
  }
#else
#define WAVELIFT_SCALAR_RIGHT(Vector, op, Scalar)
#define WAVELIFT_SCALAR_LEFT(Scalar, op, Vector)
#endif

#endif
#endif
