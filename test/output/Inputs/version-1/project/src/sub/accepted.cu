#include <cuda_runtime.h>
void forget() { cudaCtxResetPersistingL2Cache(); }
