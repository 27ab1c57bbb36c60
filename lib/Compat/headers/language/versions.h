// The CUDA architecture and toolkit that ported code takes itself to be built
// for, so that its #if tests select the same branches as on a current NVIDIA
// system. Define either macro on the command line to select others.

#ifndef WAVELIFT_VERSIONS_H
#define WAVELIFT_VERSIONS_H

// Like __CUDA_ARCH__, it is defined only while device code is compiled.
#if defined(__CUDA_ARCH__)
#undef WAVELIFT_CUDA_ARCH
#define WAVELIFT_CUDA_ARCH __CUDA_ARCH__
#elif !defined(__HIP_DEVICE_COMPILE__)
#undef WAVELIFT_CUDA_ARCH
#elif !defined(WAVELIFT_CUDA_ARCH)
#define WAVELIFT_CUDA_ARCH 900
#endif

#ifndef WAVELIFT_CUDA_VERSION
#define WAVELIFT_CUDA_VERSION 12090
#endif

// Like nvcc's own version, these are not defined for the host compiler.
#if defined(__HIPCC__) || defined(__CUDACC__)
#define WAVELIFT_CUDA_ARCH_LIST 900
#define WAVELIFT_CUDACC_VER_MAJOR (WAVELIFT_CUDA_VERSION / 1000)
#define WAVELIFT_CUDACC_VER_MINOR (WAVELIFT_CUDA_VERSION % 1000 / 10)
#define WAVELIFT_CUDACC_VER_BUILD 0
#define WAVELIFT_CUDACC_VER (WAVELIFT_CUDACC_VER_MAJOR * 10000 + WAVELIFT_CUDACC_VER_MINOR * 100)
#endif

#endif
