// nvcc lets a function be __device__ only while device code is being compiled.
// Clang needs to see that in the host's pass too, and so does wavelift's parser.

#ifndef WAVELIFT_SPACES_H
#define WAVELIFT_SPACES_H

#if defined(__WAVELIFT_BASE_H)
#define WAVELIFT_BOTH_SIDES __host__ __device__
#elif defined(__HIP__)
#define WAVELIFT_BOTH_SIDES __attribute__((host)) __attribute__((device))
#else
#define WAVELIFT_BOTH_SIDES
#endif

#endif
