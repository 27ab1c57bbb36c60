// The names of Thrust's CUDA back end, for rocThrust's. No macro could give a qualified name.

#ifndef WAVELIFT_THRUST_NAMES_H
#define WAVELIFT_THRUST_NAMES_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include <thrust/detail/config.h>

THRUST_NAMESPACE_BEGIN
namespace hip {}
namespace cuda = hip;
namespace hip_rocprim {}
namespace cuda_cub = hip_rocprim;
namespace system {
namespace hip {}
namespace cuda = hip;
} // namespace system
THRUST_NAMESPACE_END

#define cuda_category hip_category

#endif
#endif
