"""Prints a HIP program of random kernels with branches, loops, loads and stores, which prints a hash of
what each one gives, and the time that it takes.

usage: stretches.py SEED COUNT
"""

import random
import sys

chance = random.Random(int(sys.argv[1]))
pick = chance.choice


def index():
    return pick(["t", "t + 3", "127 - t", "2 * t", "t / 16", "t ^ 17", "threadIdx.x", "threadIdx.y", "n", "a % 256",
                 "(t + b % 2)", "(unsigned char)(t - 5)"])


def value(depth=2):
    if depth == 0:
        return pick(["a", "b", "t", "n", "unsigned(w >> 7)", "unsigned(f)", "c", f"in[{index()}]", f"in[{index()}]",
                     f"out[{index()}]", f"cells[({index()}) % 64]", f"((unsigned short *)in)[{index()}]", "7u"])
    return f"({value(depth - 1)} {pick(['+', '-', '*', '^', '+', '|', '/', '>>'])} {value(chance.randrange(depth))})"


def condition():
    one = pick([f"{value(1)} % 3 == 0", f"t < {chance.randrange(100)}", "n > 5", "f < 9", f"{value(0)} & 1"])
    return one + pick([" && ", " || "]) + condition() if chance.random() < 0.3 else one


def block(depth, in_loop):
    return "{ " + " ".join(statement(depth, in_loop) for _ in range(chance.randint(1, 3))) + " }"


def statement(depth, in_loop):
    kind = pick(["set"] * 4 + ["store"] * 2 + ["leave"] + (["if", "else", "else", "loop"] if depth else []))
    if kind == "set":
        return pick([f"a = {value()};", f"b += {value()};", f"w = w * {value(1)} + 1;", f"c ^= {value(1)};",
                     f"f = f / 2 + {value(1)} % 16;", "{ unsigned z = a; a = b; b = z; }"])
    if kind == "store":
        return f"{pick(['out', 'out', '((unsigned char *)out)'])}[{index()}] = {value()};"
    if kind == "leave":
        return f"if ({condition()}) {pick(['break', 'continue']) if in_loop else 'goto done'};"
    if kind == "loop":
        return f"for (unsigned i = {value(0)} % 5; i; --i) " + block(depth - 1, True)
    otherwise = " else " + block(depth - 1, in_loop) if kind == "else" else ""
    return f"if ({condition()}) " + block(depth - 1, in_loop) + otherwise


count = int(sys.argv[2])
print('#include "expect.h"')
for number in range(count):
    print(f"""__global__ void kernel{number}(const unsigned *in, unsigned *all, unsigned n) {{
  __shared__ unsigned cells[64];
  unsigned t = threadIdx.y * blockDim.x + threadIdx.x, *out = all + 512 * blockIdx.x;
  unsigned a = in[t + blockIdx.x], b = t;
  unsigned long long w = a;
  unsigned char c = 1;
  float f = t % 20;
  if (t < 64) cells[t] = a;
  __syncthreads();
  {" ".join(statement(3, False) for _ in range(5))}
done:
  out[384 + t] = a + 3 * b + w % 1000003 + c + unsigned(f);
}}""")
print(f"""int main() {{
  constexpr int Blocks = 4, Words = 512 * Blocks;
  std::vector<unsigned> words(Words);
  unsigned *in, *out;
  hipEvent_t start, stop;
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&stop));
  OK(hipMalloc(&in, 4 * Words));
  OK(hipMalloc(&out, 4 * Words));
  for (auto *kernel : {{{", ".join(f"kernel{number}" for number in range(count))}}})
    for (dim3 shape : {{dim3(128), dim3(16, 5), dim3(23, 3)}}) {{
      for (int i = 0; i < Words; ++i) words[i] = i % 37 ? i * 2654435761u >> i % 29 : 0;
      OK(hipMemcpy(in, words.data(), 4 * Words, hipMemcpyHostToDevice));
      OK(hipMemset(out, 1, 4 * Words));
      OK(hipEventRecord(start));
      kernel<<<Blocks, shape>>>(in, out, shape.y + 3);
      OK(hipEventRecord(stop));
      OK(hipMemcpy(words.data(), out, 4 * Words, hipMemcpyDeviceToHost));
      unsigned hash = 0;
      for (unsigned each : words) hash = (hash ^ hash >> 13) * 1000003 + each;
      float time = 0;
      OK(hipEventElapsedTime(&time, start, stop));
      printf("%x %g\\n", hash, time);
    }}
  puts("DONE");
}}""")
