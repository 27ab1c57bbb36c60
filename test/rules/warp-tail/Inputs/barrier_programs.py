"""Prints a CUDA program of random reductions and scans: barrier_programs.py SEED COUNT.

The kernels count on lock step or reuse their memory, in varied shapes. The program
compares each with a host model of the same pairs in the same order, bit for bit.
"""

import random
import sys

PRELUDE = """#include "check.h"

// Neither is associative, so a change of pairs or of their order shows.
__host__ __device__ unsigned fold(unsigned a, unsigned b) { return a * 33 ^ b * 5; }
__host__ __device__ float fold(float a, float b) { return a + b; }

template <class T> std::vector<T> inputs(int count, unsigned seed) {
  std::vector<T> values = sample<T>(count, 1, 100000, seed);
  for (T &v : values) v = v * v / 7;
  return values;
}

// Each group's result, as all its threads would see it.
template <class T> std::vector<T> reduced(std::vector<T> v, int width) {
  for (size_t base = 0; base < v.size(); base += width) {
    for (int gap = width / 2; gap > 0; gap /= 2)
      for (int i = 0; i < gap; i++) v[base + i] = fold(v[base + i], v[base + i + gap]);
    for (int i = 1; i < width; i++) v[base + i] = v[base];
  }
  return v;
}

template <class T> std::vector<T> scanned(std::vector<T> v, int width) {
  for (int gap = 1; gap < width; gap *= 2)
    for (int i = v.size() - 1; i >= 0; i--)
      if (i % width >= gap) v[i] = fold(v[i], v[i - gap]);
  return v;
}

template <class T> std::vector<T> everyNth(const std::vector<T> &v, int n) {
  std::vector<T> some;
  for (size_t i = 0; i < v.size(); i += n) some.push_back(v[i]);
  return some;
}
"""
BLOCKS = 2
ROUNDS = 2


def indent(lines):
    return ["  " + line for line in lines]


def block(head, lines):
    return [head + " {", *indent(lines), "}"]


class Kernel:
    def __init__(self, rng, number):
        self.rng = rng
        self.name = f"kernel{number}"
        self.type = rng.choice(["unsigned", "float"])
        self.threads = rng.choice([32, 64, 96, 128, 256, 512])
        self.pointer = rng.choice(["", "volatile "]) + self.type
        self.above = []

    def steps(self, gaps, step):
        """The statement `step`, with {gap} in it, for each of the gaps."""
        form = self.rng.choice(["unrolled", "for", "while", "macro", "sized"])
        rises = gaps[0] < gaps[-1]
        test = f"gap <= {gaps[-1]}" if rises else f"gap >= {gaps[-1]}"
        update = self.rng.choice(["gap *= 2", "gap <<= 1"] if rises else ["gap /= 2", "gap >>= 1"])
        if form == "for":
            return [f"for (int gap = {gaps[0]}; {test}; {update})", "  " + step.format(gap="gap")]
        if form == "while":
            return [f"int gap = {gaps[0]};", *block(f"while ({test})", [step.format(gap="gap"), update + ";"])]
        if form == "macro":
            macro = f"{self.name.upper()}_STEP"
            body = step.format(gap="(n)")
            body = self.rng.choice([body, body[:-1], f"do {{ {body} }} while (0)"])
            self.above.append(f"#define {macro}(n) {body}")
            return [f"{macro}({gap});" for gap in gaps]
        if form == "sized":
            size = self.rng.choice(["blockDim.x", str(self.threads)])
            return [f"if ({size} > {gap}) {{ {step.format(gap=gap)} }}" for gap in gaps]
        return [step.format(gap=gap) for gap in gaps]

    def nested(self, lines):
        """The lines, or a call that reaches them through up to two helpers."""
        for _ in range(self.rng.randrange(3)):
            name = f"{self.name}Helper{len(self.above)}"
            template = self.rng.random() < 0.3
            pointer = self.pointer.replace(self.type, "T") if template else self.pointer
            head = f"{'template <class T> ' * template}__device__ void {name}({pointer} *s, int t)"
            self.above += block(head, lines)
            lines = [f"{name}(s, t);"]
        return lines

    def first_warp(self):
        self.threads = 64 if self.threads == 96 else self.threads
        gaps = [gap for gap in (32, 16, 8, 4, 2, 1) if gap < self.threads]
        guard = self.rng.choice(["each step", "t < 32", "t / 32 == 0", "t < warpSize", "return"])
        step = "s[t] = fold(s[t], s[t + {gap}]);"
        if guard == "each step" or self.threads == 32 or self.rng.random() < 0.3:
            step = "if (t < {gap}) " + step
        tail = self.nested(self.steps(gaps, step))
        tree = block("for (int half = blockDim.x / 2; half > 32; half /= 2)",
                     ["if (t < half) s[t] = fold(s[t], s[t + half]);", "__syncthreads();"])
        model = f"reduced(values, {self.threads})"
        if guard == "return":
            lines = ["if (t >= 32) return;", *tail, "if (t == 0) out[i / blockDim.x] = s[0];"]
            return ["__syncthreads();", *tree, *lines], f"everyNth({model}, {self.threads})", False
        tail = tail if guard == "each step" else block(f"if ({guard})", tail)
        return ["__syncthreads();", *tree, *tail, "out[i] = s[0];"], model, True

    def every_warp(self):
        step = "s[t] = fold(s[t], s[t + {gap}]);"
        if self.rng.random() < 0.5:
            lines = self.nested(self.steps([16, 8, 4, 2, 1], "if (t % 32 < {gap}) " + step))
        else:
            lines = block("if (t % 32 < 16)", self.nested(self.steps([16, 8, 4, 2, 1], step)))
        return [*lines, "out[i] = s[t & ~31];"], "reduced(values, 32)", True

    def scan(self):
        width = self.rng.choice([8, 16, 32])
        gaps = [gap for gap in (1, 2, 4, 8, 16) if gap < width]
        step = f"if (t % {width} >= {{gap}}) s[t] = fold(s[t], s[t - {{gap}}]);"
        return [*self.nested(self.steps(gaps, step)), "out[i] = s[t];"], f"scanned(values, {width})", True

    def block_scan(self):
        loop = block("for (int gap = 1; gap < blockDim.x; gap *= 2)",
                     ["__syncthreads();", "if (t >= gap) s[t] = fold(s[t], s[t - gap]);"])
        return [*self.nested(loop), "out[i] = s[t];"], f"scanned(values, {self.threads})", True

    def generate(self, seed):
        shape = self.rng.choice([self.first_warp] * 4 + [self.every_warp, self.scan, self.scan, self.block_scan])
        body, model, repeats = shape()
        rounds = ROUNDS if repeats and self.rng.random() < 0.5 else 1
        memory = self.rng.choice([f"__shared__ {self.type} memory[{self.threads}];",
                                  "extern __shared__ __align__(4) char memory[];"])
        body = ["const int i = (round * gridDim.x + blockIdx.x) * blockDim.x + t;", "s[t] = in[i];", *body]
        body = block("for (int round = 0; round < rounds; round++)", body) if rounds > 1 \
            else ["const int round = 0;", *body]
        code = [*self.above, *block(
            f"__global__ void {self.name}(const {self.type} *in, {self.type} *out, int rounds)",
            [memory, f"{self.pointer} *s = ({self.type} *)memory;", "const int t = threadIdx.x;", *body])]
        count = rounds * BLOCKS * self.threads
        threads = self.rng.choice([self.threads] * 3 + [f"{self.threads} * argc"])
        run = block("", [
            f"auto values = inputs<{self.type}>({count}, {seed});",
            f"Buffer<{self.type}> in(values), out({count}, 0);",
            f"{self.name}<<<{BLOCKS}, {threads}, {self.threads * 4}>>>(in.ptr, out.ptr, {rounds});",
            f'out.expect("{self.name}", {model});'])
        return code, run


def main():
    seed, count = map(int, sys.argv[1:])
    rng = random.Random(seed)
    kernels = [Kernel(rng, number).generate(seed + number) for number in range(count)]
    print(PRELUDE)
    for code, _ in kernels:
        print("\n".join(code) + "\n")
    runs = [line for _, run in kernels for line in run]
    print("\n".join(block("int main(int argc, char **)", [*runs, 'puts("PASS");'])))


if __name__ == "__main__":
    main()
