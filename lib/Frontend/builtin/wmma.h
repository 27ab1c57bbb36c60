// The warp matrix functions, and rocWMMA's.
#if !defined(__WAVELIFT_WMMA_H) && defined(__cplusplus)
#define __WAVELIFT_WMMA_H

#include "half_names.h"

namespace nvcuda {
namespace wmma {
struct matrix_a {};
struct matrix_b {};
struct accumulator {};
struct row_major {};
struct col_major {};
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
} // namespace precision

template <class T> struct __stored {
  typedef T type;
};
template <> struct __stored<precision::tf32> {
  typedef float type;
};

// The analyses see only those template arguments that are numbers, hence the last.
template <class Use, int M, int N, int K, class T, class Layout = void,
          int Role = __is_same(Use, matrix_b) + 2 * __is_same(Use, accumulator)>
class alignas(8) fragment {
public:
  static constexpr int num_elements = Role == 2              ? M * N / 32
                                      : __is_same(T, __half) ? 16
                                                             : (Role == 0 ? M : N) * K / 32;
  static constexpr int num_storage_elements = num_elements;
  typedef T element_type;
  typedef typename __stored<T>::type storage_element_type;
  storage_element_type x[num_elements];
};

template <class Use, int M, int N, int K, class T, class Layout>
void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &, const typename __stored<T>::type *,
                      unsigned, layout_t = layout_t(__is_same(Layout, col_major)));
template <int M, int N, int K, class T>
void store_matrix_sync(typename __stored<T>::type *, const fragment<accumulator, M, N, K, T> &,
                       unsigned, layout_t);
template <class Use, int M, int N, int K, class T, class Layout, class Value>
void fill_fragment(fragment<Use, M, N, K, T, Layout> &, const Value &);
template <int M, int N, int K, class T, class A, class B, class C>
void mma_sync(fragment<accumulator, M, N, K, T> &, const A &, const B &, const C &, bool = false);
float __float_to_tf32(float);
} // namespace wmma
} // namespace nvcuda

// Its fragments span a wavefront.
namespace rocwmma {
struct matrix_a {};
struct matrix_b {};
struct accumulator {};
struct row_major {};
struct col_major {};
enum layout_t { mem_row_major, mem_col_major };
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  enum { num_elements = 8 };
  T x[num_elements];
};
__WAVELIFT_RETURNING(void)
fill_fragment, load_matrix_sync, store_matrix_sync, mma_sync;
} // namespace rocwmma

#endif
