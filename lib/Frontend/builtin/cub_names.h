// Not precompiled, since a project may have its own CUB, or make one name an alias of the other.
#include "cub.h"
#if defined(__cplusplus) && defined(__WAVELIFT_WANTS_CUB)
namespace cub {
using namespace __wavelift_cub;
}
#define CUB_VERSION 200800
#define CubDebugExit(status) (void)(status)
#define CubDebug(status) (status)
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CUB_PTX_WARP_THREADS 32
#endif
#if defined(__cplusplus) && defined(__WAVELIFT_WANTS_HIPCUB)
namespace hipcub {
using namespace __wavelift_cub;
}
#endif
