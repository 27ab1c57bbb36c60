// RUN: %fixture
// nvcc's host code has the overloads of <math.h> without asking for them.
// CHECK: #include <math.h>
#include <cstdio>

__global__ void unused() {}

int main() { puts(abs(-0.5f) == 0.5f && isfinite(1.0f) && sizeof sqrt(2.0f) == sizeof(float) ? "PASS" : "C's overloads"); }
