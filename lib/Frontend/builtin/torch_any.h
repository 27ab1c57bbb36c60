// PyTorch's API is too large to declare. The other headers here have what decides types and reaches
// kernels. Each other member, function or type that a unit names gets a stand-in from these macros.
#ifndef __WAVELIFT_TORCH_ANY_H
#define __WAVELIFT_TORCH_ANY_H

#include <initializer_list>

namespace __wavelift_torch {
struct __value;
struct __argument {
  template <class... T> __argument(const T &...);
  __argument(std::initializer_list<__argument>);
};
} // namespace __wavelift_torch

#define __WAVELIFT_FOUR(T) T = {}, T = {}, T = {}, T = {}
#define __WAVELIFT_ARGUMENTS                                                                       \
  __WAVELIFT_FOUR(::__wavelift_torch::__argument),                                                 \
      __WAVELIFT_FOUR(::__wavelift_torch::__argument),                                             \
      __WAVELIFT_FOUR(::__wavelift_torch::__argument), ...
#define __WAVELIFT_TORCH_MEMBER(name) template <class...> __value name(__WAVELIFT_ARGUMENTS) const;
#define __WAVELIFT_TORCH_FUNCTION(name) template <class...> __value name(__WAVELIFT_ARGUMENTS);
#define __WAVELIFT_TORCH_NAMESPACE(name) namespace name = __wavelift_torch;
#define __WAVELIFT_TORCH_CONSTANT(name) extern const __value name;
#define __WAVELIFT_TORCH_TYPE(name) typedef __value name;
#define __WAVELIFT_TORCH_TEMPLATE(name) template <class...> using name = __value;

#endif
