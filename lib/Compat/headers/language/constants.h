// Macros and plain numbers of CUDA's headers that mean the same under HIP, which lacks them.

#ifndef WAVELIFT_CONSTANTS_H
#define WAVELIFT_CONSTANTS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

// Calling conventions, of which 64-bit systems have only one.
#define CUDAAPI
#define CUDA_CB
#define CUDARTAPI
#define CUDARTAPI_CDECL
#define CUDART_CB
#define CUBLASWINAPI

// Percentages for hipFuncAttributePreferredSharedMemoryCarveout.
#define cudaSharedmemCarveoutDefault (-1)
#define cudaSharedmemCarveoutMaxL1 0
#define cudaSharedmemCarveoutMaxShared 100

#define cudaInitDeviceFlagsAreValid 1
#define cudaPeerAccessDefault 0
#define CUFFT_PLAN_NULL ((hipfftHandle) - 1)

// The libraries of CUDA 12.9, so that tests of their versions select the current interfaces.
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 9
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION 120900
#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 4
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION 11400
#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 3
#define CURAND_VER_PATCH 10
#define CURAND_VER_BUILD 0
#define CURAND_VERSION 10310
#define CUSOLVER_VER_MAJOR 11
#define CUSOLVER_VER_MINOR 7
#define CUSOLVER_VER_PATCH 4
#define CUSOLVER_VER_BUILD 0
#define CUSOLVER_VERSION 11704
#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 5
#define CUSPARSE_VER_PATCH 9
#define CUSPARSE_VER_BUILD 0
#define CUSPARSE_VERSION 12509

#endif
#endif
