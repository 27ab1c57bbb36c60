// ROCTX, with no profiler attached.

#include <atomic>
#include <roctracer/roctx.h>

static thread_local int Depth;

uint32_t roctx_version_major() { return ROCTX_VERSION_MAJOR; }

uint32_t roctx_version_minor() { return ROCTX_VERSION_MINOR; }

void roctxMarkA(const char *) {}

int roctxRangePushA(const char *) { return Depth++; }

int roctxRangePop() { return Depth ? --Depth : -1; }

roctx_range_id_t roctxRangeStartA(const char *) {
  static std::atomic<roctx_range_id_t> Last;
  return ++Last;
}

void roctxRangeStop(roctx_range_id_t) {}
