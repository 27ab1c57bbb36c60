// RUN: %fixture --text-only
// CHECK-NOT: host_atomics.h
// PTX that only has the letters of `red.` or `atom.` in it is no atomic operation.
__global__ void read(unsigned *out) {
  __shared__ unsigned cell;
  cell = 1;
  asm("ld.shared.u32 %0, [%1];" : "=r"(*out) : "r"(unsigned(__cvta_generic_to_shared(&cell))));
}

int main() {
  unsigned *out;
  cudaMallocManaged(&out, sizeof *out);
  read<<<1, 1>>>(out);
}
