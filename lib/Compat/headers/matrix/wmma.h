// CUDA's warp matrix functions, nvcuda::wmma, for warps of 32 lanes.
//
// CUDA does not say which lane of a fragment holds which element. 16x16x16 fragments have the
// layout of AMD's matrix cores, unless nvidia_fragments.h comes first. The others have NVIDIA's.

#ifndef WAVELIFT_WMMA_H
#define WAVELIFT_WMMA_H

#if defined(__WAVELIFT_BASE_H) || (defined(__CUDACC__) && !defined(__HIP__))
#include <mma.h>
#elif defined(__cplusplus) && defined(__HIP__)

#include "fragment_layouts.h"
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
namespace precision {
struct tf32;
} // namespace precision
enum layout_t { mem_row_major, mem_col_major };

WAVELIFT_DEVICE float __float_to_tf32(float x) {
  return wavelift::bit_cast<float>(wavelift::ptx::to_tf32(x));
}

} // namespace wmma
} // namespace nvcuda

namespace wavelift {
namespace detail {

template <class Stored, class Format> struct stored_as {
  typedef Stored type;
  typedef Format format;
};
template <class T> struct fragment_element : stored_as<T, void> {};
template <> struct fragment_element<__half> : stored_as<__half, format::f16> {};
template <> struct fragment_element<__hip_bfloat16> : stored_as<__hip_bfloat16, format::bf16> {};
template <> struct fragment_element<signed char> : stored_as<signed char, format::s8> {};
template <> struct fragment_element<unsigned char> : stored_as<unsigned char, format::u8> {};
template <> struct fragment_element<double> : stored_as<double, format::f64> {};
template <>
struct fragment_element<nvcuda::wmma::precision::tf32> : stored_as<float, format::tf32> {};

// A build may turn the conversions of __half off.
template <class To, class From> WAVELIFT_DEVICE void convert(To &to, const From &from) {
  to = static_cast<To>(from);
}
template <class From, only_if<std::is_arithmetic<From>::value> = 0>
WAVELIFT_DEVICE void convert(__half &to, const From &from) {
  to = bit_cast<__half>(_Float16(from));
}
WAVELIFT_DEVICE void convert(float &to, const __half &from) { to = __half2float(from); }

WAVELIFT_DEVICE size_t offset_of(cell place, unsigned stride, bool is_by_rows) {
  return is_by_rows ? size_t(place.row) * stride + place.column
                    : size_t(place.column) * stride + place.row;
}

// Other lanes write what a lane loads, and read what it stores.
template <class Places, class T>
WAVELIFT_DEVICE void load_fragment(T *x, const T *from, unsigned stride, bool is_by_rows) {
  syncwarp();
  from += offset_of(Places::at(lane_id(), 0), stride, is_by_rows);
#pragma unroll
  for (int i = 0; i < Places::count; ++i)
    __builtin_memcpy(static_cast<void *>(x + i),
                     from + offset_of(Places::at(0, i), stride, is_by_rows), sizeof(T));
  syncwarp();
}

template <class Places, class T>
WAVELIFT_DEVICE void store_fragment(T *to, const T *x, unsigned stride, bool is_by_rows) {
  syncwarp();
  to += offset_of(Places::at(lane_id(), 0), stride, is_by_rows);
#pragma unroll
  for (int i = 0; i < Places::count; ++i)
    to[offset_of(Places::at(0, i), stride, is_by_rows)] = x[i];
  syncwarp();
}

} // namespace detail
} // namespace wavelift

namespace nvcuda {
namespace wmma {
// Units that disagree on the layout cannot pass each other a fragment.
#if defined(WAVELIFT_NVIDIA_FRAGMENTS_H)
inline namespace in_nvidia_layout {
template <int M, int N, int K> using wavelift_layout = wavelift::detail::nvidia_layout<M, N, K>;
#else
inline namespace in_fastest_layout {
template <int M, int N, int K> using wavelift_layout = wavelift::detail::fastest_layout<M, N, K>;
#endif

template <class Use, int M, int N, int K, class T, class Layout = void> class alignas(8) fragment {
public:
  typedef T element_type;
  typedef typename wavelift::detail::fragment_element<T>::type storage_element_type;
  typedef typename wavelift::detail::fragment_element<T>::format wavelift_format;
  typedef typename std::conditional<
      std::is_same<Use, accumulator>::value, typename wavelift_layout<M, N, K>::sums,
      typename wavelift_layout<M, N, K>::template factor<std::is_same<Use, matrix_a>::value,
                                                         wavelift_format>>::type wavelift_places;

  enum { num_elements = wavelift_places::count, num_storage_elements = num_elements };
  storage_element_type x[num_elements];
};

template <class Use, int M, int N, int K, class T, class Layout, class Value>
WAVELIFT_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &all, const Value &value) {
#pragma unroll
  for (auto &each : all.x)
    wavelift::detail::convert(each, value);
}

template <class Use, int M, int N, int K, class T, class Layout>
WAVELIFT_DEVICE void
load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to,
                 const typename fragment<Use, M, N, K, T, Layout>::storage_element_type *from,
                 unsigned stride) {
  static_assert(!std::is_same<Use, accumulator>::value, "an accumulator's load needs a layout");
  wavelift::detail::load_fragment<typename fragment<Use, M, N, K, T, Layout>::wavelift_places>(
      to.x, from, stride, std::is_same<Layout, row_major>::value);
}

template <int M, int N, int K, class T>
WAVELIFT_DEVICE void
load_matrix_sync(fragment<accumulator, M, N, K, T> &to,
                 const typename fragment<accumulator, M, N, K, T>::element_type *from,
                 unsigned stride, layout_t layout) {
  wavelift::detail::load_fragment<typename wavelift_layout<M, N, K>::sums>(to.x, from, stride,
                                                                           layout == mem_row_major);
}

template <int M, int N, int K, class T>
WAVELIFT_DEVICE void store_matrix_sync(typename fragment<accumulator, M, N, K, T>::element_type *to,
                                       const fragment<accumulator, M, N, K, T> &from,
                                       unsigned stride, layout_t layout) {
  wavelift::detail::store_fragment<typename wavelift_layout<M, N, K>::sums>(
      to, from.x, stride, layout == mem_row_major);
}

/// Sums of halves are rounded once for each call.
template <int M, int N, int K, class D, class T, class OfA, class OfB, class C>
WAVELIFT_DEVICE void
mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, OfA> &a,
         const fragment<matrix_b, M, N, K, T, OfB> &b, const fragment<accumulator, M, N, K, C> &c) {
  typedef typename wavelift::detail::fragment_element<T>::format format;
  typename format::sum sums[M * N / 32];
#pragma unroll
  for (int i = 0; i < M * N / 32; ++i)
    wavelift::detail::convert(sums[i], c.x[i]);
  wavelift_layout<M, N, K>::template multiply<format>(a.x, b.x, sums);
#pragma unroll
  for (int i = 0; i < M * N / 32; ++i)
    wavelift::detail::convert(d.x[i], sums[i]);
}

template <int M, int N, int K, class A, class B>
WAVELIFT_DEVICE void mma_sync(fragment<accumulator, M, N, K, int> &d, const A &a, const B &b,
                              const fragment<accumulator, M, N, K, int> &c, bool saturates) {
  if (!saturates) return mma_sync(d, a, b, c);
  fragment<accumulator, M, N, K, int> product = {};
  mma_sync(product, a, b, product);
#pragma unroll
  for (int i = 0; i < d.num_elements; ++i)
    d.x[i] = wavelift::detail::add_saturated(c.x[i], product.x[i]);
}

/// Before CUDA 11, sums of floating-point numbers could be kept finite too.
template <int M, int N, int K, class D, class A, class B, class C>
WAVELIFT_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d, const A &a, const B &b,
                              const fragment<accumulator, M, N, K, C> &c, bool saturates) {
  mma_sync(d, a, b, c);
  const float most = sizeof(D) == 2 ? 65504 : __FLT_MAX__;
  for (int i = 0; saturates && i < d.num_elements; ++i) {
    float sum;
    wavelift::detail::convert(sum, d.x[i]);
    wavelift::detail::convert(d.x[i], sum != sum ? 0 : fminf(fmaxf(sum, -most), most));
  }
}

} // NOLINT(llvm-namespace-comment): it has one of two names
} // namespace wmma
} // namespace nvcuda

#endif
#endif
