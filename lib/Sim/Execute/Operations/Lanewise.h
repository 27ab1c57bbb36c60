// Turns a function of one lane's values into an operation on a wavefront:
//
//   Handler Less = vectorOp([](Signed A, Signed B) { return A.Value < B.Value;
//   });
//
// The parameters' types say how to read the operands. The result is cut to the
// operation's ResultMask.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_LANEWISE_H
#define WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_LANEWISE_H

#include "Execute/Wave.h"
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __x86_64__
#define WAVELIFT_VECTORIZED                                                    \
  __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define WAVELIFT_VECTORIZED
#endif

namespace wavelift::sim {

/// An operand that is sign-extended from the operation's OperandBits.
struct Signed {
  int64_t Value;
};

template <class T>
[[gnu::always_inline]] inline T fromBits(uint64_t Bits, unsigned Width = 64) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(uint32_t(Bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(Bits);
  } else if constexpr (std::is_same_v<T, Signed>) {
    uint64_t Sign = uint64_t(1) << (Width - 1);
    return {int64_t((Bits ^ Sign) - Sign)};
  } else {
    return T(Bits);
  }
}

template <class T> [[gnu::always_inline]] inline uint64_t toBits(T Value) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<uint32_t>(Value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<uint64_t>(Value);
  else
    return uint64_t(Value);
}

template <class Fn, class Indices, class... Args> struct Lanewise;

template <class Fn, size_t... Index, class... Args>
struct Lanewise<Fn, std::index_sequence<Index...>, Args...> {
  static void active(Wave &W, const Op &O) {
    const uint64_t *In[] = {W.in(O.In[Index])...};
    uint64_t *Out = W.out(O.Out[0]);
    for (LaneMask Rest = W.active(); Rest; Rest &= Rest - 1) {
      unsigned Lane = std::countr_zero(Rest);
      Out[Lane] =
          toBits(Fn()(fromBits<Args>(In[Index][Lane], O.OperandBits)...)) &
          O.ResultMask;
    }
  }

  /// Works in groups of a fixed size, which compile to vector instructions.
  [[gnu::always_inline]] static void grouped(Wave &W, const Op &O) {
    constexpr size_t Group = 8;
    const uint64_t *In[] = {W.in(O.In[Index])...};
    uint64_t *Out = W.out(O.Out[0]);
    uint64_t Mask = O.ResultMask;
    unsigned Width = O.OperandBits;
    // Copies of the body are slower, and differ in which of two NaNs they give.
#ifdef __clang__
#pragma clang loop vectorize(disable) unroll(disable)
#endif
    for (size_t Lane = W.firstLane() / Group * Group, End = W.endLane();
         Lane < End; Lane += Group) {
      uint64_t Results[Group];
#pragma GCC unroll 8
      for (size_t I = 0; I < Group; ++I)
        Results[I] =
            toBits(Fn()(fromBits<Args>(In[Index][Lane + I], Width)...)) & Mask;
      std::memcpy(Out + Lane, Results, sizeof(Results));
    }
  }

#ifdef __x86_64__
  [[gnu::target("avx2,fma")]] static void groupedWithAvx(Wave &W, const Op &O) {
    grouped(W, O);
  }
#endif

  static Handler fastest() {
#ifdef __x86_64__
    bool HasAvx =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    return HasAvx ? groupedWithAvx : active;
#else
    return grouped;
#endif
  }
};

template <class Fn, class Result, class... Args>
Lanewise<Fn, std::index_sequence_for<Args...>, Args...>
lanewiseFor(Result (Fn::*)(Args...) const);

/// For cheap functions, which must tolerate the junk in inactive lanes.
template <class Fn> Handler vectorOp(Fn) {
  return decltype(lanewiseFor(&Fn::operator()))::fastest();
}

/// For costly functions, which run in the active lanes only.
template <class Fn> Handler scalarOp(Fn) {
  return decltype(lanewiseFor(&Fn::operator()))::active;
}

/// The same for a function template of the floating-point type.
template <class Fn> Handler vectorOp(bool Single, Fn) {
  using Narrow = decltype(lanewiseFor(&Fn::template operator()<float>));
  using Wide = decltype(lanewiseFor(&Fn::template operator()<double>));
  return Single ? Narrow::fastest() : Wide::fastest();
}

template <class Fn> Handler scalarOp(bool Single, Fn) {
  using Narrow = decltype(lanewiseFor(&Fn::template operator()<float>));
  using Wide = decltype(lanewiseFor(&Fn::template operator()<double>));
  return Single ? Narrow::active : Wide::active;
}

} // namespace wavelift::sim

#endif
