#include <cuda_runtime.h>

const int Blocks = 4;

void release(void *p) { cudaFree(p); }
