// Gives the fragments of nvcuda::wmma the layout that they have on NVIDIA's GPUs from Ampere on,
// for code that depends on which lane holds which element. Their products are then emulated.
// It goes before wmma.h.

#ifndef WAVELIFT_NVIDIA_FRAGMENTS_H
#define WAVELIFT_NVIDIA_FRAGMENTS_H

#if defined(WAVELIFT_WMMA_H)
#error "wavelift/nvidia_fragments.h must come before wavelift/wmma.h"
#endif

#endif
