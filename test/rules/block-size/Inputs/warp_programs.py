"""Prints a CUDA program of random kernels and launches, each a warp domain of its own.

usage: warp_programs.py SEED COUNT [FINDINGS]

With the findings of a first run, the domains that those show to be pinned are left out.

Many make no sense, but each has one result on 32-lane warps, whose hash it prints.
A port must print the same at 64 lanes, whichever domains it lets go native.
"""

import random
import re
import sys

# A block, its number of warps, and whether each warp is a row of it.
BLOCKS = [("w", "1", False), ("w * 2", "2", False), ("4 * w", "4", False), ("w * 32", "32", False),
          ("256", "(256 / w)", False), ("dim3(w, 4)", "4", True), ("dim3(w, 32)", "32", True),
          ("dim3(w, 256 / w)", "(256 / w)", True)]
GRIDS = ["rows", "3", "rows / {warps}", "(rows + {warps} - 1) / {warps}", "(n + {x} - 1) / {x}"]
ROWS = ["blockIdx.x", "blockIdx.x * warps + warp", "blockIdx.x * warps + warp", "0", "warp",
        "(blockIdx.x * blockDim.x + threadIdx.x) / warpSize", "blockIdx.x * 4 + warp"]
GUARDS = ["", "if (row >= rows) return;"]
WALKS = [
    "for (int i = lane; i < n; i += warpSize) {use}",
    "for (int i = lane; i < n; i += warpSize) {use}",
    "for (int i = lane; i < n; i += 32) {use}",
    "for (int i = threadIdx.x; i < n; i += blockDim.x) {use}",
    "for (int i = warp * warpSize + lane; i < n; i += warps * warpSize) {use}",
    "for (int i = thread; i < n; i += gridDim.x * blockDim.x) {use}",
    "for (int at = 0; at < n; at += warpSize) {{ int i = at + lane; if (i < n) {use} }}",
    "for (int at = 0; at < n; at += warpSize) {{ int i = at + lane; {use} }}",
    "{{ int i = thread; if (i < n) {use} }}",
    "{{ int i = lane; {use} }}",
]
USES = ["v += in[row * 7 + i];", "v += in[row * 7 + i];", "v = in[i];", "v += in[i] > 40;", "v += 1;",
        "atomicAdd(&out[i % 64], in[row + i]);"]
TREE = "for (int d = {}; d > 0; d /= 2) v += __shfl_{}_sync(0xffffffff, v, d);"
XOR = TREE.format("warpSize / 2", "xor")
COMBINES = ["", XOR, XOR, TREE.format("warpSize / 2", "down"), TREE.format(16, "down"), XOR + XOR,
            "v = __popc(__ballot_sync(0xffffffff, v > 90));", "v = __shfl_sync(0xffffffff, v, 0);"]
BLOCK_COMBINES = [
    "", "",
    "if (lane == 0) slots[warp] = v; __syncthreads(); v = lane < warps ? slots[lane] : 0; " + XOR,
    "if (lane == 0) slots[warp] = v; __syncthreads(); v = 0; for (int k = 0; k < warps; k++) v += slots[k];",
    "if (lane == 0) slots[warp] = v; __syncthreads(); v = slots[0];",
]
WRITERS = ["if (lane == 0)", "if (lane == 0)", "if (lane == 0 && warp == 0)", "", "if (lane < 4)"]
SLOTS = ["row % 64", "row % 64", "0", "blockIdx.x % 64", "lane"]

PROGRAM = """#include <cstdio>
constexpr int rows = 64, n = 160, size = 1 << 18;
int *in, *out;
void report(int which) {{
  cudaDeviceSynchronize();
  unsigned hash = cudaGetLastError();
  for (int i = 0; i < 64; i++) hash = hash * 31 + out[i], out[i] = 0;
  printf("%d %u\\n", which, hash);
}}
{domains}
int main() {{
  cudaMallocManaged(&in, size * sizeof(int));
  cudaMallocManaged(&out, 64 * sizeof(int));
  for (int i = 0; i < size; i++) in[i] = i * 2654435761u >> 25;
  for (int i = 0; i < 64; i++) out[i] = 0;
  {runs}
}}"""


def domain(number, pick):
    block, warps, has_rows = pick(BLOCKS)
    grid = pick(GRIDS).format(warps=warps, x="w" if has_rows else f"({block})")
    together = pick(BLOCK_COMBINES)
    return f"""
__global__ void k{number}(const int *in, int rows, int n, int *out) {{
  __shared__ int slots[32];
  int lane = threadIdx.x % warpSize, thread = blockIdx.x * blockDim.x + threadIdx.x;
  int warp = {"threadIdx.y" if has_rows else "threadIdx.x / warpSize"};
  int warps = {"blockDim.y" if has_rows else "blockDim.x / warpSize"};
  int row = {pick(ROWS)}, v = 0;
  {"" if together else pick(GUARDS)}
  {pick(WALKS).format(use=pick(USES))}
  {pick(COMBINES)}
  {together}
  {pick(WRITERS)} atomicAdd(&out[{pick(SLOTS)}], v);
}}
void run{number}() {{
  int w;
  cudaDeviceGetAttribute(&w, cudaDevAttrWarpSize, 0);
  k{number}<<<{grid}, {block}>>>(in, rows, n, out);
  report({number});
}}"""


def main():
    seed, count = map(int, sys.argv[1:3])
    pick = random.Random(seed).choice
    domains = {number: domain(number, pick) for number in range(count)}
    for findings in sys.argv[3:]:
        with open(findings) as text:
            for number in re.findall(r"'k(\d+)' is pinned", text.read()):
                del domains[int(number)]
    print(PROGRAM.format(domains="".join(domains.values()),
                         runs=" ".join(f"run{number}();" for number in domains)))


if __name__ == "__main__":
    main()
