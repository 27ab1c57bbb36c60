// The vector types of x86's intrinsics. The real headers take longer to parse than a whole unit.
#ifndef __WAVELIFT_X86_H
#define __WAVELIFT_X86_H

#define __WAVELIFT_VECTORS(bits)                                                                   \
  typedef float __m##bits __attribute__((vector_size(bits / 8)));                                  \
  typedef double __m##bits##d __attribute__((vector_size(bits / 8)));                              \
  typedef long long __m##bits##i __attribute__((vector_size(bits / 8)));
__WAVELIFT_VECTORS(128)
__WAVELIFT_VECTORS(256)
__WAVELIFT_VECTORS(512)
#undef __WAVELIFT_VECTORS

#endif
