#pragma once
#include <cuda_runtime.h>

inline void forget() { cudaCtxResetPersistingL2Cache(); }
