"""Writes kernels that gather shares of a result in various ways, with what `check` must say of each."""

SUM = "s += __shfl_xor_sync(~0u, s, d)"
MAX = "s = max(s, __shfl_xor_sync(~0u, s, d))"
EACH = "for (int i = first; i < n; i += gridDim.x * blockDim.x)"

# The name, a thread's share, how lanes and then warps combine theirs, and whether 64 lanes change it.
KERNELS = [
    ("plain", "float s = 0.f; EACH s = fmaf(in[i], 2.f, s); s *= 0.5f;", SUM, "Add", False),
    ("padded", "int s = first < n ? in[first] + 1 : 0;", SUM, "Add", False),
    ("greatest", "int s = -5; EACH if (in[i] > s) s = in[i];", MAX, "Max", False),
    ("startsAtOne", "int s = 1; EACH s += in[i];", SUM, "Add", True),
    ("squared", "int s = 0; EACH s += in[i]; s *= s;", SUM, "Add", True),
    ("doubled", "int s = 0; EACH s = 2 * s + in[i];", SUM, "Add", True),
    ("greatestSum", "int s = 0; EACH s += in[i];", MAX, "Max", True),
    ("sumOfGreatest", "int s = 0; EACH s = max(s, in[i]);", SUM, "Add", True),
    ("greatestLeast", "int s = 99; EACH if (in[i] < s) s = in[i];", MAX, "Max", True),
    ("paddedWithOne", "int s = 1; if (first < n) s = in[first];", SUM, "Add", True),
    ("wraps", "unsigned char c = 0; EACH c += in[i]; int s = c;", SUM, "Add", True),
    ("otherAtomic", "int s = 0; EACH s += in[i];", SUM, "Max", True),
]
REASONS = {"wraps": "this converts a partial result", "paddedWithOne": "the lanes that have no item"}

for name, share, step, atomic, differs in KERNELS:
    if differs:
        reason = REASONS.get(name, "the threads' shares are combined")
        print(f"// CHECK: '{name}' is pinned to 32-lane warps: {reason}")
    result = "float" if "float" in share else "int"
    print(f"""\
__global__ void {name}(const int *in, int n, {result} *out) {{
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  {share.replace("EACH", EACH)}
  for (int d = warpSize / 2; d > 0; d /= 2) {step};
  if (threadIdx.x == 0) atomic{atomic}(out, s);
}}
void run_{name}(const int *in, int n, {result} *out) {{
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  {name}<<<{"3" if "EACH" in share else "(n + lanes - 1) / lanes"}, lanes>>>(in, n, out);
}}""")
