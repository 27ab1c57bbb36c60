#pragma once
#include <cuda_runtime_api.h>

// Writes the sum of each warp's values, scaled, for `warps` warps.
cudaError_t sumWarps(const int *values, int *sums, int warps, cudaStream_t stream);
