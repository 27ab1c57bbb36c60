// What depends on the compiler that a unit is written for. It is not precompiled.

#undef __CUDA__

#if defined(__WAVELIFT_HIP_UNIT)
#define __HIP_PLATFORM_AMD__ 1
#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 2
#define HIP_VERSION 70200000
#define HIP_SYMBOL(name) name
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...)                                \
  (kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__))
#endif

#if defined(__WAVELIFT_DEVICE_UNIT)
#include "device.h"

#if defined(__WAVELIFT_HIP_UNIT)
#define __HIP__ 1
#define __HIPCC__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __AMDGCN__ 1
#define __AMDGPU__ 1
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
typedef unsigned long long __wavelift_mask;
#define __WAVELIFT_WIDTH warpSize

// HIP's vector types have arithmetic.
template <class T> using __wavelift_vector = __wavelift_if<__is_aggregate(T) && sizeof(T::x), T>;
#define __WAVELIFT_OPERATOR(op, _)                                                                 \
  template <class T, class... None> __wavelift_vector<T> operator op(T, __wavelift_as<T>);         \
  template <class T, class... None> __wavelift_vector<T> operator op(T, decltype(T::x));           \
  template <class T, class... None> __wavelift_vector<T> operator op(decltype(T::x), T);           \
  template <class T, class U, class... None> __wavelift_vector<T> &operator op## = (T &, U);
__WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, )
#undef __WAVELIFT_OPERATOR

#else
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDA_ARCH__ 900
#define __CUDA_ARCH_LIST__ 900
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 9
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#include "/wavelift/toolkit/cuda_runtime.h"
typedef unsigned __wavelift_mask;
#define __WAVELIFT_WIDTH 32
#endif

// A value narrower than int is shuffled as an int.
template <class T> __wavelift_if<!__is_class(T), decltype(+T())> __wavelift_promote(T);
template <class T> __wavelift_if<__is_class(T), T> __wavelift_promote(T);
#define __WAVELIFT_SHUFFLE(name, Operand)                                                          \
  template <class T>                                                                               \
  auto name##_sync(__wavelift_mask, T value, Operand, int = __WAVELIFT_WIDTH)                      \
      -> decltype(__wavelift_promote(value));                                                      \
  template <class T>                                                                               \
  auto name(T value, Operand, int = __WAVELIFT_WIDTH) -> decltype(__wavelift_promote(value));
__WAVELIFT_SHUFFLE(__shfl, int)
__WAVELIFT_SHUFFLE(__shfl_up, unsigned)
__WAVELIFT_SHUFFLE(__shfl_down, unsigned)
__WAVELIFT_SHUFFLE(__shfl_xor, int)
__WAVELIFT_RETURNING(__wavelift_mask)
__activemask, __ballot, __ballot_sync, __match_any, __match_all, __match_any_sync, __match_all_sync;
__WAVELIFT_RETURNING(int)
__any, __all, __any_sync, __all_sync, __uni_sync;
#define __WAVELIFT_REDUCE(name) template <class T> T __reduce_##name##_sync(__wavelift_mask, T);
__WAVELIFT_REDUCE(add)
__WAVELIFT_REDUCE(min)
__WAVELIFT_REDUCE(max)
__WAVELIFT_REDUCE(and)
__WAVELIFT_REDUCE(or)
__WAVELIFT_REDUCE(xor)

#define __WAVELIFT_EXTREME(name)                                                                   \
  template <class A, class B,                                                                      \
            __wavelift_if<__is_convertible(A, double) && __is_convertible(B, double)> = 0>         \
  decltype(__wavelift_value<A>() + __wavelift_value<B>()) name(const A &, const B &, ...);
__WAVELIFT_EXTREME(min)
__WAVELIFT_EXTREME(umin)
__WAVELIFT_EXTREME(llmin)
__WAVELIFT_EXTREME(ullmin)
__WAVELIFT_EXTREME(max)
__WAVELIFT_EXTREME(umax)
__WAVELIFT_EXTREME(llmax)
__WAVELIFT_EXTREME(ullmax)
#endif
