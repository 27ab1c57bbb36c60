// RUN: not wavelift port %s --diff 2>&1 >/dev/null | FileCheck %s --check-prefix=FINDING
#include <nvrtc.h>

const char *tree = "__global__ void tree(int *v) { __shared__ int s[64]; s[threadIdx.x] = *v; }";
// FINDING: [[@LINE-1]]:{{[0-9]+}}: error: a kernel in a string is not parsed{{.*}} [jit-source]
const char *split = "__global__ void split(int *v) { *v = __ballot" "_sync(~0u, *v); }";
// FINDING: [[@LINE-1]]:{{[0-9]+}}: error: {{.*}}across string literals

void build(nvrtcProgram *program) { nvrtcCreateProgram(program, tree, "tree.cu", 0, nullptr, nullptr); }
