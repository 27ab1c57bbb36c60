__device__ int scale(int value) { return value * FACTOR; }
