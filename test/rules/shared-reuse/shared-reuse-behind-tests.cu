// RUN: %fixture
// These races show only with a sample for `half`. That must not decide the tests before them.
#include "check.h"

#define EXCHANGE(name, leaves)                                                                     \
  __global__ void name(int *out, const int *flags, int mode, int half) {                           \
    extern __shared__ int s[];                                                                     \
    const int t = threadIdx.x;                                                                     \
    leaves

EXCHANGE(afterLoadedFlag, if (flags[blockIdx.x]) return;)
  s[t] = t;
  if (t < half) out[t] = s[t + half];
  // FINDING: :[[@LINE-1]]:{{.*}}warning:
}

EXCHANGE(afterMode, if (mode != 3) return;)
  s[t] = t;
  if (t < half) out[t] = s[t + half];
  // FINDING: :[[@LINE-1]]:{{.*}}warning:
}

EXCHANGE(inLaterBlocks, if (blockIdx.x == 0) return;)
  s[t] = t;
  if (t < half) out[t] = s[t + half];
  // FINDING: :[[@LINE-1]]:{{.*}}warning:
}

EXCHANGE(afterCopiedFlag, const int skips = flags[1]; if (half <= 0 || skips > 0) return;)
  s[t] = t;
  if (t < half) out[t] = s[t + half];
  // FINDING: :[[@LINE-1]]:{{.*}}warning:
}

EXCHANGE(inRange, if (flags[0] >= flags[1] + mode - 2 || mode > 16) return;)
  s[t] = t;
  if (t < half) out[t] = s[t + half];
  // FINDING: :[[@LINE-2]]:{{.*}}warning:
}

EXCHANGE(inCase, switch (mode) { default: return; case 3: break; })
  s[t] = t;
  if (t < half) out[t] = s[t + half];
  // FINDING: :[[@LINE-1]]:{{.*}}warning:
}

// CHECK-COUNT-6: __syncthreads();
// CHECK-NOT: __syncthreads

// Both tests go the same way.
EXCHANGE(ordered, )
  if (mode) s[t] = t;
  if (!mode) out[t] = s[(t + half) % 128];
}

int main() {
  int *out, *flags;
  cudaMallocManaged(&out, 384 * sizeof *out);
  cudaMallocManaged(&flags, 2 * sizeof *flags);
  flags[0] = flags[1] = 0;
  afterLoadedFlag<<<1, 128, 512>>>(out, flags, 3, 64);
  afterMode<<<1, 128, 512>>>(out + 64, flags, 3 + flags[0], 64);
  inLaterBlocks<<<2, 128, 512>>>(out + 128, flags, 3, 64);
  afterCopiedFlag<<<1, 128, 512>>>(out + 192, flags, 3, 64);
  inRange<<<1, 128, 512>>>(out + 256, flags, 3 + flags[0], 64 + flags[0]);
  inCase<<<1, 128, 512>>>(out + 320, flags, 3 + flags[0], 64);
  ordered<<<1, 128, 512>>>(out, flags, 3 + flags[0], 64);
  cudaDeviceSynchronize();
  bool ok = true;
  for (int i = 0; i < 384; ++i) ok &= out[i] == i % 64 + 64;
  puts(ok ? "PASS" : "FAIL");
}
