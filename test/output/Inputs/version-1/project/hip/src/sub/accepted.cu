#include <hip/hip_runtime.h>
void forget() { cudaCtxResetPersistingL2Cache(); }
