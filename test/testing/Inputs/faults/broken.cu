// Only the real compiler reads the assertion.
__global__ void first(int *values) { *values = __shfl_sync(0xffffffff, *values, 0); }
#if __has_include(<hip/hip_version.h>) && defined(HIP_VERSION_GITHASH)
static_assert(sizeof(int) == 3, "no such int");
#endif
