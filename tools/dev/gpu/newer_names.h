// Debian has HIP's NVIDIA back end only in version 5.7, which lacks these names.

#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6
#define hipStreamLegacy cudaStreamLegacy
#define hipMemoryTypeUnregistered cudaMemoryTypeUnregistered
#endif
