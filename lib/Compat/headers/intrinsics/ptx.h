// PTX's integer, bit and video instructions as portable functions, each with
// the results that NVIDIA's GPUs give.

#ifndef WAVELIFT_PTX_H
#define WAVELIFT_PTX_H

#include "dot.h"

// An asm statement for nvcc, and the C++ that stands for it elsewhere.
#if defined(__HIP__)
#define WAVELIFT_PTX(original, ...)                                                                \
  do {                                                                                             \
    __VA_ARGS__                                                                                    \
  } while (0)
#else
#define WAVELIFT_PTX(original, ...) original
#endif

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {
namespace ptx {

typedef unsigned long long u64;
template <class T> using bits_of = typename std::make_unsigned<T>::type;

/// Stores to a 64-bit operand, which may be a pointer.
template <class T, class Value> WAVELIFT_DEVICE void set(T &target, Value value) {
  target = (T)(u64)value;
}

// Arithmetic. It wraps on overflow.

template <class T> WAVELIFT_DEVICE T add_int(T a, T b) { return T(u64(a) + u64(b)); }
template <class T> WAVELIFT_DEVICE T sub_int(T a, T b) { return T(u64(a) - u64(b)); }
template <class T> WAVELIFT_DEVICE T neg_int(T a) { return sub_int<T>(0, a); }
template <class T> WAVELIFT_DEVICE T abs_int(T a) { return a < 0 ? neg_int(a) : a; }
template <class T> WAVELIFT_DEVICE T min_int(T a, T b) { return a < b ? a : b; }
template <class T> WAVELIFT_DEVICE T max_int(T a, T b) { return a < b ? b : a; }
template <class T> WAVELIFT_DEVICE T div_int(T a, T b) {
  return b == 0 ? T(-1) : std::is_signed<T>::value && b == T(-1) ? neg_int(a) : a / b;
}
template <class T> WAVELIFT_DEVICE T rem_int(T a, T b) {
  return b == 0 ? T(-1) : std::is_signed<T>::value && b == T(-1) ? 0 : a % b;
}
template <class T> WAVELIFT_DEVICE T sad(T a, T b, T c) {
  return add_int(sub_int(max_int(a, b), min_int(a, b)), c);
}
template <class T> WAVELIFT_DEVICE T mul_lo(T a, T b) { return T(u64(a) * u64(b)); }
template <class T> WAVELIFT_DEVICE T mul_hi(T a, T b) {
  return sizeof(T) < 8              ? T(u64(a) * u64(b) >> 8 * sizeof(T) % 64)
         : std::is_signed<T>::value ? T(__mul64hi(a, b))
                                    : T(__umul64hi(a, b));
}
template <class T> WAVELIFT_DEVICE u64 mul24(T a, T b) {
  return u64(T(unsigned(a) << 8) >> 8) * u64(T(unsigned(b) << 8) >> 8);
}
template <class T> WAVELIFT_DEVICE T mul24_lo(T a, T b) { return T(mul24(a, b)); }
template <class T> WAVELIFT_DEVICE T mul24_hi(T a, T b) { return T(mul24(a, b) >> 16); }

template <class To, class From> WAVELIFT_DEVICE To saturate(From x) {
  const u64 highest = ~0ull >> (64 - 8 * sizeof(To) + std::is_signed<To>::value);
  const long long lowest = std::is_signed<To>::value ? (long long)~highest : 0;
  if (std::is_signed<From>::value && (long long)x < 0)
    return (long long)x < lowest ? To(lowest) : To(x);
  return u64(x) > highest ? To(highest) : To(x);
}

// Carry chains. As in the hardware, a subtraction adds the complement, and so
// leaves the flag set when it does not borrow.

template <class T> WAVELIFT_DEVICE T addc_cc(T a, T b, bool &carry) {
  const bits_of<T> part = add_int(a, b), sum = part + carry;
  carry = part < bits_of<T>(a) || sum < part;
  return sum;
}
template <class T> WAVELIFT_DEVICE T subc_cc(T a, T b, bool &carry) {
  return addc_cc<T>(a, ~b, carry);
}
template <class T> WAVELIFT_DEVICE T add_cc(T a, T b, bool &carry) {
  return addc_cc(a, b, carry = false);
}
template <class T> WAVELIFT_DEVICE T sub_cc(T a, T b, bool &carry) {
  return subc_cc(a, b, carry = true);
}
template <class T> WAVELIFT_DEVICE T addc(T a, T b, bool carry) { return addc_cc(a, b, carry); }
template <class T> WAVELIFT_DEVICE T subc(T a, T b, bool carry) { return subc_cc(a, b, carry); }

/// The thread's flag, for chains that pass from one statement to the next.
template <class = void> WAVELIFT_DEVICE bool &carry() {
  __shared__ bool flags[1024];
  return flags[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
}

// Bits

template <class T> WAVELIFT_DEVICE T invert(T a) { return ~a; }
template <class T> WAVELIFT_DEVICE T shl(T a, unsigned count) {
  return count < 8 * sizeof(T) ? T(u64(a) << count) : 0;
}
template <class T> WAVELIFT_DEVICE T shr(T a, unsigned count) {
  return count < 8 * sizeof(T) ? a >> count : a >> (8 * sizeof(T) - 1) >> 1;
}
WAVELIFT_DEVICE unsigned clamp_count(unsigned count) { return count < 32 ? count : 32; }
WAVELIFT_DEVICE unsigned wrap_count(unsigned count) { return count % 32; }
WAVELIFT_DEVICE unsigned shf_l(unsigned low, unsigned high, unsigned count) {
  return (u64(high) << 32 | low) << count >> 32;
}
WAVELIFT_DEVICE unsigned shf_r(unsigned low, unsigned high, unsigned count) {
  return (u64(high) << 32 | low) >> count;
}

WAVELIFT_DEVICE unsigned lop3(unsigned a, unsigned b, unsigned c, unsigned table) {
  unsigned result = 0;
  for (int row = 0; row < 8; ++row)
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

template <class T> WAVELIFT_DEVICE unsigned popc(T a) { return ::__popcll(a); }
template <class T> WAVELIFT_DEVICE unsigned clz(T a) { return ::__clzll(a) - (64 - 8 * sizeof(T)); }
template <class T> WAVELIFT_DEVICE T brev(T a) { return T(::__brevll(a) >> (64 - 8 * sizeof(T))); }
template <class T> WAVELIFT_DEVICE unsigned bfind(T a) {
  return 63 - clz<u64>(bits_of<T>(a ^ shr(a, 64)));
}
template <class T> WAVELIFT_DEVICE unsigned bfind_shiftamt(T a) {
  return bfind(a) == ~0u ? ~0u : 8 * sizeof(T) - 1 - bfind(a);
}

/// The 32-bit forms read only the low byte of a position or a length.
template <class T> WAVELIFT_DEVICE unsigned field_bound(unsigned x) {
  return sizeof(T) == 4 ? x & 0xff : x;
}
template <class T> WAVELIFT_DEVICE T bfe(T a, unsigned first, unsigned length) {
  length = field_bound<T>(length);
  const unsigned unused = length < 8 * sizeof(T) ? 8 * sizeof(T) - length : 0;
  return shr(shl(shr(a, field_bound<T>(first)), unused), unused);
}
template <class T> WAVELIFT_DEVICE T bfi(T field, T into, unsigned first, unsigned length) {
  const T mask = shl<T>(~shl<T>(~T(0), field_bound<T>(length)), field_bound<T>(first));
  return (shl(field, field_bound<T>(first)) & mask) | (into & ~mask);
}

/// Each nibble of the selector picks a byte; its top bit spreads the sign.
WAVELIFT_DEVICE unsigned prmt(unsigned low, unsigned high, unsigned selector) {
  unsigned bytes = 0, signs = 0;
  for (int i = 0; i < 4; ++i) {
    bytes |= (selector >> 4 * i & 7) << 8 * i;
    signs |= (selector >> (4 * i + 3) & 1) << 8 * i;
  }
#if WAVELIFT_HAS_AMDGCN(perm)
  const unsigned picked = __builtin_amdgcn_perm(high, low, bytes);
#else
  const unsigned picked = __byte_perm(low, high, selector & 0x7777);
  (void)bytes;
#endif
  return (picked & ~(signs * 0xff)) | (picked >> 7 & signs) * 0xff;
}

// The modes of prmt, each as its four selectors.
#define WAVELIFT_PRMT_MODE(name, selectors)                                                        \
  WAVELIFT_DEVICE unsigned name(unsigned c) { return unsigned(selectors >> c % 4 * 16); }
WAVELIFT_PRMT_MODE(f4e, 0x6543543243213210ull)
WAVELIFT_PRMT_MODE(b4e, 0x0123701267015670ull)
WAVELIFT_PRMT_MODE(rc8, 0x3333222211110000ull)
WAVELIFT_PRMT_MODE(ecl, 0x3333322232113210ull)
WAVELIFT_PRMT_MODE(ecr, 0x3210221011100000ull)
WAVELIFT_PRMT_MODE(rc16, 0x3232101032321010ull)
#undef WAVELIFT_PRMT_MODE

// Comparisons. Those that end in `u` also hold if either value is a NaN.

#define WAVELIFT_COMPARISON(name, holds)                                                           \
  template <class T> WAVELIFT_DEVICE bool is_##name(T a, T b) { return holds; }
WAVELIFT_COMPARISON(eq, a == b)
WAVELIFT_COMPARISON(ne, a<b || a> b)
WAVELIFT_COMPARISON(lt, a < b)
WAVELIFT_COMPARISON(le, a <= b)
WAVELIFT_COMPARISON(gt, a > b)
WAVELIFT_COMPARISON(ge, a >= b)
WAVELIFT_COMPARISON(lo, a < b)
WAVELIFT_COMPARISON(ls, a <= b)
WAVELIFT_COMPARISON(hi, a > b)
WAVELIFT_COMPARISON(hs, a >= b)
WAVELIFT_COMPARISON(equ, !is_ne(a, b))
WAVELIFT_COMPARISON(neu, a != b)
WAVELIFT_COMPARISON(ltu, !(a >= b))
WAVELIFT_COMPARISON(leu, !(a > b))
WAVELIFT_COMPARISON(gtu, !(a <= b))
WAVELIFT_COMPARISON(geu, !(a < b))
WAVELIFT_COMPARISON(num, a == a && b == b)
WAVELIFT_COMPARISON(nan, a != a || b != b)
#undef WAVELIFT_COMPARISON

// Video instructions, which work with more bits than their operands have.

template <int Count, class Wide, Wide (*Operation)(long long, long long)> struct lanewise {
  enum { count = Count };
  static WAVELIFT_DEVICE int apply(int a, int b) { return int(Operation(a, b)); }
};
#define WAVELIFT_VIDEO(name, result)                                                               \
  WAVELIFT_DEVICE long long name(long long a, long long b) { return result; }                      \
  typedef lanewise<2, long long, name> name##2;                                                    \
  typedef lanewise<4, long long, name> name##4;
WAVELIFT_VIDEO(vadd, a + b)
WAVELIFT_VIDEO(vsub, a - b)
WAVELIFT_VIDEO(vabsdiff, abs_int(a - b))
WAVELIFT_VIDEO(vmin, min_int(a, b))
WAVELIFT_VIDEO(vmax, max_int(a, b))
WAVELIFT_VIDEO(vavrg, (a + b + (a + b >= 0)) >> 1)
#undef WAVELIFT_VIDEO
WAVELIFT_DEVICE long long vshl(long long a, unsigned count) { return shl(a, count); }
WAVELIFT_DEVICE long long vshr(long long a, unsigned count) { return shr(a, count); }

template <int Count, bool (*Holds)(int, int)> struct comparing {
  enum { count = Count };
  static WAVELIFT_DEVICE int apply(int a, int b) { return Holds(a, b); }
};
template <bool (*Holds)(int, int)> using vset2 = comparing<2, Holds>;
template <bool (*Holds)(int, int)> using vset4 = comparing<4, Holds>;

enum class finish { none, sat, add };

/// Each of D, A and B is int or unsigned, and gives its elements their sign.
template <class Operation, finish How, class D, class A, class B>
WAVELIFT_DEVICE D packed(A a, B b, unsigned sum) {
  const int bits = 32 / Operation::count, span = 1 << bits;
  const int lowest = std::is_signed<D>::value ? -span / 2 : 0;
  unsigned result = 0;
  for (int at = 0; at < 32; at += bits) {
    int value = Operation::apply(bfe(a, at, bits), bfe(b, at, bits));
    if (How == finish::sat) value = min_int(max_int(value, lowest), lowest + span - 1);
    sum += value;
    result |= unsigned(value & (span - 1)) << at;
  }
  return How == finish::add ? sum : result;
}

} // namespace ptx
} // namespace wavelift

#endif
#endif
