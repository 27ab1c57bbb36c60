"""Writes random kernels, each with its own helpers and launch.

In the text, `@` is the kernel's number, and `«a¦b»` is `a` in the CUDA source and `b` for the model.
"""

from dataclasses import dataclass

PARAMETERS = "const int *in, int *out, «unsigned long long¦long» *wide, int *locks, int rows, int n"
ARGUMENTS = "in, out, wide, locks, rows, n"


@dataclass
class Kernel:
    helpers: str
    body: str
    grid: str
    width: str
    height: str = "1"
    rows: int = 8
    n: int = 100
    # The launch hides the block's shape from wavelift.
    is_hidden: bool = False
    # These variables are members of an object, whose method has the body.
    members: str = ""


class Writer:
    def __init__(self, random):
        self.random = random

    def any(self, *choices):
        return self.random.choice(choices)

    def mostly(self, usual, *others, odds=0.8):
        return usual if self.random.random() < odds else self.any(*others)

    def kernel(self):
        return self.any(self.against_warp_size, self.against_warp_size, self.with_shared_memory)()

    # Kernels that are written against the warp size. Most parts are right at any width.

    def walk(self, team, use):
        first, count = {"lane": ("lane", "warpSize"), "block": ("warp * warpSize + lane", "warps * warpSize"),
                        "grid": ("thread", "gridDim.x * blockDim.x")}[team]
        if team == "grid" and self.any(True, False):
            return self.mostly(f"{{ int i = thread; if (i < n) {use} }}",
                               f"{{ int i = thread; if (i < n + 20) {use} }}", f"{{ int i = thread; {use} }}")
        turns = (f"for (int at = 0; at < {{}}; at += {count}) "
                 f"{{{{ int i = at + {first}; if (i < {{}}) {{}} }}}}")
        plain = f"for (int i = {first}; {{}}; i += {{}}) {{}}"
        return self.mostly(
            self.any(plain.format("i < n", count, use), plain.format("i <= n - 1", count, use),
                     turns.format("n", "n", use)),
            turns.format(96, "n + 60", use), turns.format("n", "n + 9", use), plain.format("i < n", 32, use),
            plain.format("i < n && in[i] < 120", count, use),
            plain.format("i < n", count, f"{{ if (in[i] > 120) break; {use} }}"),
            plain.format("i < n", count, f"{{ if (in[i] > 100) continue; {use} }}"),
            f"{{ int i = lane; if (i < {self.any(12, 32, 40)}) {use} }}")

    def step(self, op):
        item = self.mostly("in[row * 7 + i]", "in[i] - 140", "(in[i] > 40)", "i", "in[i] * in[i] * 4000",
                           "lane")
        if op != "+":
            return self.any(f"v = max(v, {item});",
                            f"if ({item} > v) v = {item};") if op == "max" else f"v ^= {item};"
        return self.mostly(self.any(f"v += {item};", f"v = v + {item};", f"if (in[i] % 2) v += {item};"),
                           f"v = {item};", f"v = v % 1000 * 3 + {item};", f"v += {item} + v % 2;", "v++;")

    def tree(self, op):
        shuffle = f"__shfl_{self.any('xor', 'xor', 'down')}_sync(0xffffffff, v, d)"
        head = self.mostly(self.any("int d = warpSize / 2; d > 0; d /= 2", "int d = 1; d < warpSize; d *= 2"),
                           "int d = 16; d > 0; d /= 2", "int d = warpSize / 2; d > 1; d /= 2", odds=0.93)
        return f"for ({head}) " + (f"v = max(v, {shuffle});" if op == "max" else f"v {op}= {shuffle};")

    def across_warps(self, op):
        neutral = self.mostly("«-2147483647 - 1¦-2147483647»" if op == "max" else "0", "0", "1")
        add = "v = max(v, slots[k]);" if op == "max" else f"v {op}= slots[k];"
        return "if (lane == 0) slots[warp] = v;\n__syncthreads();\n" + self.mostly(
            self.any(f"v = lane < warps ? slots[lane] : {neutral};\nv = tree@(v);",
                     f"v = {neutral};\nfor (int k = 0; k < warps; k++) {add}"), "v = slots[0];",
            "v = slots[warps - 1];", f"v = {neutral};\nfor (int k = 0; k < 2; k++) {add}", odds=0.9)

    def reduction(self, team):
        op = self.any("+", "+", "+", "max", "^")
        lines = [
            f"int v = {self.mostly(-1000 if op == 'max' else 0, 0, 1, odds=0.9)};",
            self.walk(team, self.step(op)),
            self.mostly("", "v *= 3;", "v += 1;", "v = v / 2;", odds=0.9),
            self.mostly("v = tree@(v);", "", "v = tree@(tree@(v));", "v = __shfl_sync(0xffffffff, v, 0);")
        ]
        writer = "if (lane == 0)"
        if team != "lane" and self.any(True, False):
            lines.append(self.across_warps(op))
            writer = "if (lane == 0 && warp == 0)"
        atomic = {"+": "atomicAdd", "max": "atomicMax", "^": "atomicXor"}[op]
        lines.append(
            self.mostly(writer, "", "if (lane < 4)", "if (lane == 0)", "if (lane == 1)") + " " +
            self.mostly(f"{atomic}(&out[row], v);", "out[row] = v;", "out[row] = v;",
                        "atomicAdd(&out[0], v);", "if (v >= 0) atomicAdd(&wide[row], (unsigned long long)v);",
                        "atomicAdd(&wide[row], (unsigned long long)v);", odds=0.6))
        tree = self.tree(self.mostly(op, "+", "max", odds=0.95))
        return f"__device__ int tree@(int v) {{\n  {tree}\n  return v;\n}}", lines

    def votes(self, team):
        holds = "in[row + i] > 30"
        vote = self.mostly(f"i < n && {holds}", f"i >= n || {holds}", holds, "i < 12 ? in[i] < 126 : true",
                           odds=0.6)
        count = self.mostly(f"__popc(__ballot_sync(0xffffffff, {vote}))",
                            f"__any_sync(0xffffffff, {vote}) != 0", f"__all_sync(0xffffffff, {vote}) != 0",
                            f"__popc(__ballot_sync(0xffffffff, {vote})) == 32", odds=0.6)
        limited = count.replace("< n", self.any("< n", "< 20"))
        once = f"{{ int i = {'thread' if team == 'grid' else 'lane'}; v = {limited}; }}"
        return "", [
            "int v = 0;",
            self.any(once,
                     f"for (int at = 0; at < n; at += warpSize) {{ int i = at + lane; v += {count}; }}"),
            "if (lane == 0) atomicAdd(&out[row], v);"
        ]

    def elements(self, team):
        def use():
            return self.mostly(
                self.any("out[row * n + i] = in[i] * 3;", "out[row * n + i] += in[i + row];",
                         "atomicAdd(&out[row * n + in[i] % 64], 1);"),
                "out[row * n + i % 32] += in[i];", "out[row * n + i % 32] = in[i];",
                "if (i >= 32) out[row * n + i] = out[row * n + i - 32] + in[i];",
                "for (int k = 0; k < 2; k++) out[row * 200 + i + 32 * k] += in[i] + k;",
                "{ slots[lane] = in[i]; out[row * n + i] = slots[lane] + 1; }",
                "for (int j = lane; j < 70; j += warpSize) atomicAdd(&out[row], in[i] * in[j]);", odds=0.6)
        return "", [self.walk(team, use()) for _ in range(self.any(1, 1, 2))]

    def against_warp_size(self):
        team = self.any("lane", "lane", "block", "grid")
        warps, has_rows = self.any(("1", False), ("2", False), ("4", False), ("32", False),
                                   ("(128 / w)", False), *[("4", True),
                                                           ("(128 / w)", True)] * (team != "grid"))
        width = "w" if has_rows else "128" if "/" in warps else f"w * {warps}"
        grid = self.mostly({
            "lane": f"(rows + {warps} - 1) / {warps}",
            "block": "rows",
            "grid": self.any("3", f"(n + {width} - 1) / ({width})")
        }[team], "rows", "2", odds=0.9)
        row = self.mostly({"lane": "blockIdx.x * warps + warp", "block": "blockIdx.x", "grid": "0"}[team],
                          "blockIdx.x", "warp", "blockIdx.x * 4 + warp", odds=0.9)
        helpers, lines = self.any(self.reduction, self.reduction, self.votes, self.elements)(team)
        head = ["__shared__ int slots[32];",
                "int lane = threadIdx.x % warpSize, thread = blockIdx.x * blockDim.x + threadIdx.x;",
                "int warp = threadIdx.y, warps = blockDim.y;" if has_rows
                else "int warp = threadIdx.x / warpSize, warps = blockDim.x / warpSize;",
                f"int row = {row};", self.mostly("if (row >= rows) return;", "")]
        return Kernel(helpers, "\n".join(head + lines), grid, width, warps if has_rows else "1",
                      32 if warps == "32" else self.any(6, 8), self.any(32, 70, 96, 100, 160))

    # Kernels that pass data through shared memory, and that lack some of their barriers.

    def barrier(self):
        return self.mostly("__syncthreads();", "", "", "__syncwarp();", odds=0.6)

    def exchange(self):
        slot = self.any("size - 1 - t", "(t + 1) % size", "t ^ 1", "t / 2", "0", "(t + 32) % size",
                        "t / 32 * 32", "in[t] % size",
                        "threadIdx.y * blockDim.x + blockDim.x - 1 - threadIdx.x")
        return f"s[t] = v;\n{self.barrier()}\nv = (v + s[{slot}]) % 1000;\n{self.barrier()}"

    def repeated(self):
        head = self.any("int r = 0; r < 3; r++", "int r = 0; r < rows; r += 3",
                        "int r = 0; r < 2 - in[1] % 2; r++")
        return f"for ({head}) {{\n{self.exchange()}\n}}"

    def empty_row(self):
        return (
            "for (int r = 0; r < 4; r++) {\nif (t == 0) s[0] = r % 2 * (1 + in[r] % 2);\n__syncthreads();\n"
            "int count = s[0];\nv += count;\n"
            "for (int k = 0; k < count; k++) {\nv += k;\n__syncthreads();\n}\n"
            f"{self.barrier()}\n}}\n__syncthreads();")

    def middle_trip(self):
        last = self.any("__syncthreads();\nif (r % 90 == 89) v += s[size - 1 - t];",
                        "if (r != 85) __syncthreads();")
        return (
            "for (int r = 0; r < 100; r++) {\ns[t] = v;\n__syncthreads();\n"
            "v = (v + s[(t + 33) % size]) % 1000;\n"
            f"{last}\n}}\n__syncthreads();")

    def slices(self):
        return (
            "{\nint part = size / (rows / 4), me = t % part, first = t - me;\nfor (int r = 0; r < 2; r++) {\n"
            "s[first + me] = v + r;\n__syncthreads();\n"
            f"v = (v + s[first]) % 1000;\n{self.barrier()}\n}}\n}}\n"
            "__syncthreads();")

    def tail(self):
        step = self.any("s[t] += s[t + {0}];", "s[t] = larger@(s[t], s[t + {0}]);",
                        "if (s[t + {0}] < s[t]) s[t] = s[t + {0}];")
        steps = self.any("\n".join(step.format(gap) for gap in (16, 8, 4, 2, 1)),
                         f"for (int gap = 16; gap > 0; gap /= 2) {step.format('gap')}")
        result = self.any("if (t == 0) atomicAdd(&out[1100], s[0]);", "v += s[t];",
                          "«cuda::atomic_ref<int, cuda::thread_scope_device>(out[1200 + t]).fetch_add(s[t])"
                          "¦atomicAdd(&out[1200 + t], s[t])»;", "")
        guard, first = self.any(("t < 32", ""), ("t < 32", ""), ("pending && t < 32", "pending = false;\n"))
        return (f"s[t] = v;\npending = true;\n__syncthreads();\nif ({guard}) {{\n{first}{steps}\n"
                f"{result}\n}}\n__syncthreads();\nv += s[0];\n__syncthreads();")

    def scan(self):
        step = self.any("s[t] += s[t - d];", "s[t] = larger@(s[t], s[t - d]);")
        return ("s[t] = v % 100;\nfor (int d = 1; d < 32; d *= 2)\n"
                f"if (t % 32 >= d) {step}\nv = s[t];\n{self.barrier()}")

    def shuffles(self):
        return self.any(
            f"v += __shfl_{self.any('xor', 'down', 'up')}_sync(0xffffffff, v, {self.any(1, 5, 16)});",
            "v += __popc(__ballot_sync(0xffffffff, v % 3 == 0));",
            "if (t < 32) v += __shfl_sync(0xffffffff, v, 7);",
            "{\nunsigned odd = __ballot_sync(0xffffffff, v % 2);\n"
            "if (v % 2) v += __popc(__ballot_sync(odd, v > 50));\n}",
        ) + "\nv = v % 1000;"

    def split_shuffle(self):
        call = "__shfl_xor_sync(mask, v, 1)"
        arms = self.any(
            f"if (t % 2) v += {call};\nelse v -= {call};",
            "for (int once = 0; once < 1; once++) {\nif (t % 2) {\n"
            f"v += {call};\ncontinue;\n}}\nv -= {call};\n}}"
        )
        return ("{\nunsigned mask = __ballot_sync(0xffffffff, t < n + 2000);\n"
                f"«{arms}¦int other = {call};\nv += t % 2 ? other : -other;»\nv = (v + 1000) % 1000;\n}}")

    def locked(self):
        update = "((volatile int *)out)[1300 + k] = ((volatile int *)out)[1300 + k] + v;\n__threadfence();"
        take, free = self.any(("atomicCAS(&locks[k], 0, 1) == 0", "atomicExch(&locks[k], 0);"),
                              ("atomicExch(&locks[k], 1) == 0", "((volatile int *)locks)[k] = 0;"))
        form = self.any(
            f"while (!({take})) {{}}\n{update}\n{free}",
            f"while (true) {{\nif ({take}) {{\n{update}\n{free}\nbreak;\n}}\n}}",
            f"bool done = false;\nwhile (!done) {{\nif ({take}) {{\n{update}\n{free}\ndone = true;\n}}\n}}")
        return (
            f"if ({self.any('t % 32 == 0', 'v % 5 == 0', 't < 40')}) {{\nint k = {self.any('0', 'v % 4')};\n"
            f"«{form}¦atomicAdd(&out[1300 + k], v);»\n}}")

    def work_queue(self):
        return ("for («;;¦int turn = 0; turn <= rows; turn++») {\n"
                "if (t == 0) s[0] = atomicAdd(&out[1400 + blockIdx.x], 1);\n__syncthreads();\n"
                "int job = s[0];\nif (job >= rows) break;\n__syncthreads();\n"
                "if (t == 0) out[1410 + blockIdx.x * 8 + job] = v;\n}\n__syncthreads();")

    def stop_flag(self):
        """Warps leave at different trips, so the loop's own race has no safe barrier. It gives nothing."""
        return ("«for (int r = 0; r < 4; r++) {\nif (((volatile int *)locks)[8 + blockIdx.x]) break;\n"
                "if (t == 0 && in[r] >= 0) ((volatile int *)locks)[8 + blockIdx.x] = 1;\n"
                "s[t] = r;\nlocks[16 + t] = s[size - 1 - t];\n}\n__syncthreads();¦»\n" + self.exchange())

    def with_shared_memory(self):
        width, height = self.any((64, 1), (96, 1), (128, 1), (128, 1), (256, 1), (32, 4), (16, 8), (64, 2),
                                 (128, 2))
        stages = [
            self.mostly(
                self.any(self.exchange, self.exchange, self.repeated, self.tail, self.tail, self.scan,
                         self.shuffles, self.empty_row, self.slices, self.locked), self.middle_trip,
                self.split_shuffle, self.stop_flag, self.work_queue, odds=0.9)()
            for _ in range(self.any(1, 2, 2, 3))
        ]
        cell = self.any("int", "int", "volatile int", "volatile short")
        own = cell.split()[-1]
        helpers = ("«template <class T> __device__ T¦int» larger@(«T a, T b¦int a, int b») "
                   "{ return a > b ? a : b; }\n")
        if "out" not in stages[0] and "pending" not in stages[0] and "«" not in stages[0] and self.any(
                True, False):
            helpers += (
                f"__device__ int stage@(const int *in, {cell} *s, int t, int size, int rows, int v) {{\n"
                f"{stages[0]}\nreturn v;\n}}\n")
            stages[0] = "v = stage@(in, s, t, size, rows, v);\n" * self.any(1, 2)
        index = "threadIdx.x" if height == 1 else "threadIdx.y * blockDim.x + threadIdx.x"
        members = self.any("", "", "int t, size;\nbool pending;")
        declare = (lambda kind: f"«¦{kind} »") if members else (lambda kind: kind + " ")
        leaves = self.mostly("", "if (t % 50 == 0) return;\nv += __syncthreads_count(v % 2);", odds=0.9)
        body = [
            self.any(f"__shared__ {cell} s[256];",
                     f"«extern __shared__ {own} pool_{own}[];\n{cell} *s = pool_{own};¦int s[256];»"),
            f"{declare('int')}t = {index};", f"{declare('int')}size = blockDim.x * blockDim.y;",
            f"{declare('bool')}pending = false;", "int v = in[blockIdx.x * size + t];",
            *(stage + "\nv = v % 1000;" for stage in stages), leaves, "out[blockIdx.x * size + t] = v;"
        ]
        return Kernel(helpers, "\n".join(body), "2", str(width), str(height),
                      is_hidden=self.any(False, False, True), members=members)
