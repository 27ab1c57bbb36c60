// Tensors, and what else the host code of an extension uses.
#ifndef __WAVELIFT_TORCH_TENSOR_H
#define __WAVELIFT_TORCH_TENSOR_H

#include "runtime.h"
#include "torch_types.h"
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace c10 {
using namespace __wavelift_torch;
using std::make_optional, std::nullopt, std::optional;

enum class DeviceType : int8_t { CPU, CUDA, HIP, XPU, MPS, Meta };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;

template <class T> struct ArrayRef : std::vector<T>, __members {
  using std::vector<T>::vector, std::vector<T>::size, std::vector<T>::begin, std::vector<T>::end,
      std::vector<T>::data, std::vector<T>::back, std::vector<T>::front, std::vector<T>::empty;
  ArrayRef(const std::vector<T> &);
  std::vector<T> vec() const;
};
typedef ArrayRef<int64_t> IntArrayRef;

template <class T> struct DefaultPtrTraits {
  typedef T *PtrType;
};
template <class T> struct RestrictPtrTraits : DefaultPtrTraits<T> {};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor {
  T *__data;
  std::conditional_t<N == 1, T &, TensorAccessor<T, N - 1, Traits, Index>> operator[](Index) const;
  Index size(Index) const, stride(Index) const;
  T *data() const;
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor : TensorAccessor<T, N, Traits, Index> {};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;

struct Tensor : __members {
  template <class T = void> T *data_ptr() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
  template <class T> T *data() const;
  __value data() const;
  template <class T = __value> T item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;
  int64_t size(int64_t) const, stride(int64_t) const, numel() const, dim() const,
      ndimension() const, element_size() const, itemsize() const, storage_offset() const,
      get_device() const;
  size_t nbytes() const;
  IntArrayRef sizes() const, strides() const;
  ScalarType scalar_type() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_contiguous(...) const;
  Tensor contiguous(...) const, clone(...) const;

  __value operator[](__argument) const, operator-() const, operator~() const;
#define __WAVELIFT_OPERATOR(op, _) Tensor &operator op## = (__argument);
  __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, )
#undef __WAVELIFT_OPERATOR
};
#define __WAVELIFT_OPERATOR(op, _)                                                                 \
  template <class A, class B>                                                                      \
  __wavelift_if<__is_convertible(A *, Tensor *) || __is_convertible(B *, Tensor *), __value>       \
  operator op(const A &, const B &);
__WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, )
__WAVELIFT_BITWISE(__WAVELIFT_OPERATOR, )
__WAVELIFT_COMPARISONS(__WAVELIFT_OPERATOR, )
#undef __WAVELIFT_OPERATOR
// These are found through their arguments, with no scope.
__value device_of(const Tensor &), toString(ScalarType), elementSize(ScalarType),
    isFloatingType(ScalarType);
typedef Tensor TensorBase, Variable;
typedef ArrayRef<Tensor> TensorList;
} // namespace c10

// What is not declared is most often a tensor, and may be anything else.
struct __wavelift_torch::__value : c10::Tensor {
  template <class... T> __value(const T &...);
  template <class T> __value &operator=(const T &);
  template <class T, __wavelift_if<!__is_base_of(T, c10::Tensor) && !__is_same(T, __argument) &&
                                   !__is_same(T, std::optional<c10::Tensor>)> = 0>
  operator T() const;
  __value *operator->() const;
  __value operator*() const, operator()(__WAVELIFT_ARGUMENTS) const;
  __value *begin() const, *end() const;
  using Tensor::size;
  size_t size() const;
};

namespace c10::cuda {
using namespace __wavelift_torch;
struct CUDAStream : __members {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
};
CUDAStream getCurrentCUDAStream(...), getDefaultCUDAStream(...), getStreamFromPool(...);
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(...);
int current_device(), device_count();
constexpr int warp_size() { return 32; }
} // namespace c10::cuda

namespace at {
using namespace c10;
namespace cuda {
using namespace c10::cuda;
namespace detail {
using namespace __wavelift_torch;
constexpr int MAX_TENSORINFO_DIMS = 25, CUDA_NUM_THREADS = 1024;
int GET_BLOCKS(int64_t, int64_t = CUDA_NUM_THREADS);
template <class T, class Index> struct TensorInfo {
  T *data;
  Index sizes[MAX_TENSORINFO_DIMS], strides[MAX_TENSORINFO_DIMS];
  int dims;
  void reduceDim(int);
  int collapseDims(int = -1);
};
template <class T, class Index> TensorInfo<T, Index> getTensorInfo(const Tensor &);
template <class T, class Index, int Dimensions> struct IndexToOffset {
  static Index get(Index, const TensorInfo<T, Index> &);
};
} // namespace detail
} // namespace cuda
template <class T> T ceil_div(T, T);
namespace native {
using namespace __wavelift_torch;
} // namespace native
namespace indexing {
using namespace __wavelift_torch;
} // namespace indexing
} // namespace at

namespace torch {
using namespace at;
namespace autograd {
using namespace __wavelift_torch;
using c10::Variable;
typedef std::vector<Tensor> variable_list, tensor_list;
struct AutogradContext : __members {
  std::map<std::string, __value> saved_data;
  variable_list get_saved_variables() const;
};
template <class T> struct Function {
  template <class... A> static __value apply(const A &...);
};
} // namespace autograd
namespace nn::functional {
using namespace __wavelift_torch;
} // namespace nn::functional
} // namespace torch
namespace pybind11 {
using namespace __wavelift_torch;
} // namespace pybind11
namespace py = pybind11;

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 9
#define TORCH_CHECK(test, ...)                                                                     \
  if (!(test)) {                                                                                   \
    __builtin_abort();                                                                             \
  }
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define AT_ERROR(...) __builtin_abort()
#define TORCH_WARN(...)
#define TORCH_WARN_ONCE(...)
#define C10_CUDA_CHECK(call) (void)(call)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define TORCH_CUDABLAS_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() (void)0
#define TORCH_API
#define C10_EXPORT

// Registrations only name functions.
#define __WAVELIFT_JOIN(a, b) a##b
#define __WAVELIFT_REGISTER(number, m)                                                             \
  static void __WAVELIFT_JOIN(__register, number)(::__wavelift_torch::__value m)
#define PYBIND11_MODULE(name, m) __WAVELIFT_REGISTER(__COUNTER__, m)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, m) PYBIND11_MODULE(name, m)
#define STABLE_TORCH_LIBRARY PYBIND11_MODULE
#define STABLE_TORCH_LIBRARY_IMPL TORCH_LIBRARY_IMPL
#define TORCH_FN(function) function
#define TORCH_BOX(function) function
#define PyMODINIT_FUNC extern "C" PyObject *
#define PyModuleDef_HEAD_INIT 0
struct PyObject;
struct PyModuleDef {
  template <class... T> PyModuleDef(const T &...);
};
PyObject *PyModule_Create(PyModuleDef *);

#endif
