#include <hip/hip_runtime.h>

const int Blocks = 16;

void release(void *p) { hipFree(p); }
