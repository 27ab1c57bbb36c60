// The common ones of LLVM's target-independent intrinsics. The constant folder
// stands in for the others.

#include "Arithmetic.h"
#include "Lanewise.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;

namespace wavelift::sim {

using U = uint64_t;
__extension__ using Exact = __int128;

static Exact clampSigned(Exact Value, U Bits) {
  return std::clamp<Exact>(Value, minIntN(Bits), maxIntN(Bits));
}

static SmallVector<Handler, 2> checkedArithmetic(Intrinsic::ID Id) {
  Handler Add = vectorOp([](U A, U B) { return A + B; });
  Handler Subtract = vectorOp([](U A, U B) { return A - B; });
  Handler Multiply = vectorOp([](U A, U B) { return A * B; });
  switch (Id) {
  case Intrinsic::uadd_with_overflow:
    return {Add,
            scalarOp([](U A, U B, U Bits) { return B > maxUIntN(Bits) - A; })};
  case Intrinsic::usub_with_overflow:
    return {Subtract, scalarOp([](U A, U B) { return B > A; })};
  case Intrinsic::umul_with_overflow:
    return {Multiply, scalarOp([](U A, U B, U Bits) {
              return A && B > maxUIntN(Bits) / A;
            })};
  case Intrinsic::sadd_with_overflow:
    return {Add, scalarOp([](Signed A, Signed B, U Bits) {
              Exact Sum = Exact(A.Value) + B.Value;
              return Sum != clampSigned(Sum, Bits);
            })};
  case Intrinsic::ssub_with_overflow:
    return {Subtract, scalarOp([](Signed A, Signed B, U Bits) {
              Exact Difference = Exact(A.Value) - B.Value;
              return Difference != clampSigned(Difference, Bits);
            })};
  case Intrinsic::smul_with_overflow:
    return {Multiply, scalarOp([](Signed A, Signed B, U Bits) {
              Exact Product = Exact(A.Value) * B.Value;
              return Product != clampSigned(Product, Bits);
            })};
  case Intrinsic::uadd_sat:
    return {scalarOp(
        [](U A, U B, U Bits) { return A + std::min(B, maxUIntN(Bits) - A); })};
  case Intrinsic::usub_sat:
    return {vectorOp([](U A, U B) { return A > B ? A - B : 0; })};
  case Intrinsic::sadd_sat:
    return {scalarOp([](Signed A, Signed B, U Bits) {
      return U(clampSigned(Exact(A.Value) + B.Value, Bits));
    })};
  case Intrinsic::ssub_sat:
    return {scalarOp([](Signed A, Signed B, U Bits) {
      return U(clampSigned(Exact(A.Value) - B.Value, Bits));
    })};
  default:
    return {};
  }
}

SmallVector<Handler, 2> integerIntrinsic(Intrinsic::ID Id) {
  switch (Id) {
  case Intrinsic::umin:
    return {vectorOp([](U A, U B) { return A < B ? A : B; })};
  case Intrinsic::umax:
    return {vectorOp([](U A, U B) { return A < B ? B : A; })};
  case Intrinsic::smin:
    return {vectorOp(
        [](Signed A, Signed B) { return std::min(A.Value, B.Value); })};
  case Intrinsic::smax:
    return {vectorOp(
        [](Signed A, Signed B) { return std::max(A.Value, B.Value); })};
  case Intrinsic::ucmp:
    return {scalarOp([](U A, U B) { return (A > B) - (A < B); })};
  case Intrinsic::scmp:
    return {scalarOp([](Signed A, Signed B) {
      return (A.Value > B.Value) - (A.Value < B.Value);
    })};
  case Intrinsic::abs:
    return {vectorOp(
        [](Signed A) { return A.Value < 0 ? -U(A.Value) : U(A.Value); })};
  case Intrinsic::ptrmask:
    return {vectorOp([](U A, U B) { return A & B; })};
  case Intrinsic::ctpop:
    return {vectorOp([](U A) { return std::popcount(A); })};
  case Intrinsic::ctlz:
    return {scalarOp([](U A, U, U Bits) { return Bits - std::bit_width(A); })};
  case Intrinsic::cttz:
    return {scalarOp(
        [](U A, U, U Bits) { return std::min<U>(std::countr_zero(A), Bits); })};
  case Intrinsic::bswap:
    return {scalarOp([](U A, U Bits) { return byteswap(A) >> (64 - Bits); })};
  case Intrinsic::bitreverse:
    return {
        scalarOp([](U A, U Bits) { return reverseBits(A) >> (64 - Bits); })};
  case Intrinsic::fshl:
    return {scalarOp([](U High, U Low, uint32_t Count, uint32_t Bits) {
      Count %= Bits;
      return Count ? High << Count | Low >> (Bits - Count) : High;
    })};
  case Intrinsic::fshr:
    return {scalarOp([](U High, U Low, uint32_t Count, uint32_t Bits) {
      Count %= Bits;
      return Count ? High << (Bits - Count) | Low >> Count : Low;
    })};
  default:
    return checkedArithmetic(Id);
  }
}

template <class T> static FPClassTest classify(T A) {
  bool Negative = std::signbit(A);
  switch (std::fpclassify(A)) {
  case FP_NAN:
    return toBits(A) >> (std::numeric_limits<T>::digits - 2) & 1 ? fcQNan
                                                                 : fcSNan;
  case FP_INFINITE:
    return Negative ? fcNegInf : fcPosInf;
  case FP_ZERO:
    return Negative ? fcNegZero : fcPosZero;
  case FP_SUBNORMAL:
    return Negative ? fcNegSubnormal : fcPosSubnormal;
  default:
    return Negative ? fcNegNormal : fcPosNormal;
  }
}

// These prefer a number to a NaN, and take -0 to be less than +0.
template <class T> static T smaller(T A, T B) {
  return A < B || std::isnan(B) || (A == B && std::signbit(A)) ? A : B;
}

template <class T> static T larger(T A, T B) {
  return A > B || std::isnan(B) || (A == B && std::signbit(B)) ? A : B;
}

static Handler elementaryFunction(Intrinsic::ID Id, bool Single) {
  switch (Id) {
  case Intrinsic::sqrt:
    return vectorOp(Single, []<class T>(T A) { return std::sqrt(A); });
  case Intrinsic::exp:
    return scalarOp(Single, []<class T>(T A) { return std::exp(A); });
  case Intrinsic::exp2:
    return scalarOp(Single, []<class T>(T A) { return std::exp2(A); });
  case Intrinsic::exp10:
    return scalarOp(Single, []<class T>(T A) { return std::pow(T(10), A); });
  case Intrinsic::log:
    return scalarOp(Single, []<class T>(T A) { return std::log(A); });
  case Intrinsic::log2:
    return scalarOp(Single, []<class T>(T A) { return std::log2(A); });
  case Intrinsic::log10:
    return scalarOp(Single,
                    []<class T>(T A) { return T(std::log10(double(A))); });
  case Intrinsic::sin:
    return scalarOp(Single, []<class T>(T A) { return std::sin(A); });
  case Intrinsic::cos:
    return scalarOp(Single, []<class T>(T A) { return std::cos(A); });
  case Intrinsic::pow:
    return scalarOp(Single, []<class T>(T A, T B) { return std::pow(A, B); });
  case Intrinsic::powi:
    return scalarOp(Single,
                    []<class T>(T A, int32_t B) { return T(std::pow(A, B)); });
  case Intrinsic::ldexp:
    return scalarOp(Single,
                    []<class T>(T A, int32_t B) { return std::ldexp(A, B); });
  case Intrinsic::floor:
    return vectorOp(Single, []<class T>(T A) { return std::floor(A); });
  case Intrinsic::ceil:
    return vectorOp(Single, []<class T>(T A) { return std::ceil(A); });
  case Intrinsic::trunc:
    return vectorOp(Single, []<class T>(T A) { return std::trunc(A); });
  case Intrinsic::round:
    return scalarOp(Single, []<class T>(T A) { return std::round(A); });
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven:
    return vectorOp(Single, []<class T>(T A) { return std::rint(A); });
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return scalarOp(Single, []<class T>(T A) { return std::llrint(A); });
  case Intrinsic::lround:
  case Intrinsic::llround:
    return scalarOp(Single, []<class T>(T A) { return std::llround(A); });
  default:
    return nullptr;
  }
}

SmallVector<Handler, 2> floatIntrinsic(Intrinsic::ID Id, bool Single) {
  switch (Id) {
  case Intrinsic::fabs:
    return {
        vectorOp([](U A, U Bits) { return A & ~(U(1) << (Bits - 1) % 64); })};
  case Intrinsic::copysign:
    return {vectorOp([](U A, U B, U Bits) {
      return A ^ ((A ^ B) & U(1) << (Bits - 1) % 64);
    })};
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return {vectorOp(Single,
                     []<class T>(T A, T B, T C) { return std::fma(A, B, C); })};
  case Intrinsic::minnum:
  case Intrinsic::minimumnum:
    return {scalarOp(Single, []<class T>(T A, T B) { return smaller(A, B); })};
  case Intrinsic::maxnum:
  case Intrinsic::maximumnum:
    return {scalarOp(Single, []<class T>(T A, T B) { return larger(A, B); })};
  case Intrinsic::minimum:
    return {scalarOp(Single, []<class T>(T A, T B) {
      return std::isunordered(A, B) ? A + B : smaller(A, B);
    })};
  case Intrinsic::maximum:
    return {scalarOp(Single, []<class T>(T A, T B) {
      return std::isunordered(A, B) ? A + B : larger(A, B);
    })};
  case Intrinsic::canonicalize:
    return {vectorOp(Single,
                     []<class T>(T A) { return std::isnan(A) ? A + A : A; })};
  case Intrinsic::is_fpclass:
    return {scalarOp(Single, []<class T>(T A, uint32_t Classes) {
      return (unsigned(classify(A)) & Classes) != 0;
    })};
  case Intrinsic::frexp:
    return {scalarOp(Single,
                     []<class T>(T A) {
                       int Unused;
                       return std::frexp(A, &Unused);
                     }),
            scalarOp(Single, []<class T>(T A) {
              return std::isfinite(A) && A != 0 ? std::ilogb(A) + 1 : 0;
            })};
  default:
    Handler Found = elementaryFunction(Id, Single);
    return SmallVector<Handler, 2>(Found ? 1 : 0, Found);
  }
}

} // namespace wavelift::sim
