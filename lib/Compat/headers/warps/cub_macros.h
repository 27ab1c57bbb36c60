// The macros of CUB that hipCUB lacks.

#ifndef WAVELIFT_CUB_MACROS_H
#define WAVELIFT_CUB_MACROS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <stdlib.h>

// The release of CUB whose interface hipCUB follows. hipCUB's own number would
// select code for CUB 3 and later, whose operators come from libcu++.
#define CUB_MAJOR_VERSION 2
#define CUB_MINOR_VERSION 7
#define CUB_SUBMINOR_VERSION 0
#define CUB_VERSION 200700

// The code that uses these was written for 32-lane warps.
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5

#define CubDebugExit(status)                                                                       \
  if (HipcubDebug(status)) {                                                                       \
    exit(1);                                                                                       \
  }

#endif
#endif
