// RUN: rm -rf %t && mkdir %t && cp %s %t/host.cpp && wavelift port %t/host.cpp -o %t/out
// RUN: g++ -c %host-flags -I%t/out %t/out/host.cpp -o %t/ported.o && nm %t/ported.o | FileCheck %s
// RUN: grep -v define %s > %t/plain.cpp
// RUN: wavelift cc --default-stream per-thread -c %t/plain.cpp -o %t/flag.o && nm %t/flag.o | FileCheck %s
// RUN: wavelift cc -DCUDA_API_PER_THREAD_DEFAULT_STREAM -c %t/plain.cpp -o %t/macro.o && nm %t/macro.o | FileCheck %s
// REQUIRES: rocm
// A host file asks for per-thread default streams, in its text or in its flags.
// CHECK: U hipStreamSynchronize_spt
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda_runtime.h>

int wait() { return cudaStreamSynchronize(0); }
