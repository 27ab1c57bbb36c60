// The warp matrix functions, and rocWMMA's.
#if !defined(__WAVELIFT_WMMA_H) && defined(__cplusplus)
#define __WAVELIFT_WMMA_H

#include "half_names.h"

namespace nvcuda::wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
typedef float tf32;
} // namespace precision
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  enum { num_elements = 8, num_storage_elements = 8 };
  T x[num_elements];
};
__WAVELIFT_RETURNING(void)
fill_fragment, load_matrix_sync, store_matrix_sync, mma_sync;
float __float_to_tf32(float);
} // namespace nvcuda::wmma
namespace rocwmma {
using namespace nvcuda::wmma;
} // namespace rocwmma

#endif
