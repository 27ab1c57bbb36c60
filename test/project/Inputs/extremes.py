"""Writes sources that are far past the limits, or would take quadratic time."""

import sys
from pathlib import Path

KERNEL = "__global__ void k(int *o) { __shared__ int s[9]; __syncthreads(); %s }\ncudaStream_t queue;\n"
SOURCES = {
    "bomb": "#define A0 1+\n" + "".join(f"#define A{i} A{i - 1} A{i - 1}\n" for i in range(1, 40))
    + KERNEL % "*o = A39 1;",
    "braces": KERNEL % ("{" * 50000 + "}" * 50000),
    "chevrons": "void f() { a " + "<<< " * 30000 + "}\ncudaStream_t queue;\n",
    "elifs": "#if A == 0\n" + "".join(f"#elif A == {i}\n" for i in range(10000))
    + "#endif\ncudaStream_t queue;\n",
    "huge": "// cudaStream_t queue;\n" * 1500000,
    "locals": "".join(f"int f{i}() {{ cudaError_t cudaError = cudaFree(0); return cudaError; }}\n"
                      for i in range(5000)) + "cudaStream_t queue;\n",
    "nulls": "cudaStream_t queue;\n\0\0\0",
    "open": "(" * 50000 + "\n" + "#if A\n" * 50000 + "cudaStream_t queue;\n",
    "ptx": '__device__ void f(int x) { asm("' + "add.s32 %0, %0, 1;" * 3000 + '" : "+r"(x)); }\n',
    "races": KERNEL % ("s[threadIdx.x] = s[threadIdx.x ^ 1];\n" * 3000),
    "stray": "inline int twice(int n) { return n + n; }\n\0",
    "self": '#include "self.cu"\n' * 2 + KERNEL % "",
    "table": "int table[] = {" + "1," * 2100000 + "};\ncudaStream_t queue;\n",
    "tokens": "a;" * 2100000 + "\ncudaStream_t queue;\n",
}
for name, text in SOURCES.items():
    Path(sys.argv[1], name + ".cu").write_text(text)
