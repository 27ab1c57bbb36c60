"""Makes and checks the programs that compare a port, bit for bit, with an NVIDIA GPU.

    bits.py program LIST [STEP]     print the CUDA program for every STEP-th case of a list
    bits.py test LIST SCRATCH STEP  port that program, run it at both widths and compare

To renew NAME.expected on an NVIDIA GPU, in test/bits/Inputs:
    python3 ../../harness/bits.py program NAME.txt > /tmp/bits.cu
    nvcc -std=c++17 -arch=sm_90 -I. -I../../harness /tmp/bits.cu -o /tmp/bits && /tmp/bits > NAME.expected
"""

import re
import shutil
import sys
import zlib
from pathlib import Path

from fixture import HARNESS, TARGETS, run

# For each kind of input: its value in C++, and its constraint and type in an asm statement.
KINDS = {
    "u": ("in.words[#]", "r", "unsigned"),
    "i": ("int(in.words[#])", "r", "int"),
    "k": ("(unsigned short)in.words[#]", "h", "unsigned short"),
    "s": ("in.small[#]", "r", "unsigned"),
    "w": ("in.wide[#]", "l", "u64"),
    "l": ("(long long)in.wide[#]", "l", "long long"),
    "f": ("as<float>(in.floats[#])", "f", "float"),
    "t": ("in.tame[#]", "f", "float"),
    "d": ("as<double>(in.doubles[#])", "d", "double"),
    "h": ("as<__half>(in.halves[#])", "h", "unsigned short"),
    "H": ("as<__half2>(in.halves[#])", "r", "unsigned"),
    "b": ("as<__nv_bfloat16>(in.brains[#])", "h", "unsigned short"),
    "B": ("as<__nv_bfloat162>(in.brains[#])", "r", "unsigned"),
    "p": ("&in", "l", ""),
    "q": ("slot", "l", ""),
}
NARROW = {"h": "__half", "H": "__half2", "b": "__nv_bfloat16", "B": "__nv_bfloat162"}
GROUPS = """#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_load.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/bit>
#include <cuda/std/limits>
namespace cg = cooperative_groups;
template <int N> __device__ auto tile() { return cg::tiled_partition<N>(cg::this_thread_block()); }
"""


def expand(line):
    """Expands {a,b} as a shell does. A backslash keeps a brace or a comma."""
    group = re.search(r"(?<!\\)\{(.*?)(?<!\\)\}", line)
    if not group:
        return [re.sub(r"\\([{},])", r"\1", line)]
    choices = re.split(r"(?<!\\),", group[1])
    return [case for choice in choices for case in expand(line[:group.start()] + choice + line[group.end():])]


def asm_body(result, text, inputs):
    def operand(name):
        _, letter, held = KINDS[name[0]]
        return f'"{letter}"(as<{held}>({name}))' if name[0] in NARROW else f'"{letter}"({name})'

    _, letter, held = KINDS[result]
    value = f"as<{NARROW[result]}>(r)" if result in NARROW else "r"
    # The result has a register of its own until the end, since it may be written before the inputs are read.
    if text.count(";") > 1:
        text = f"{{ .reg .b{dict(h=16, l=64, d=64).get(letter, 32)} out; {text.replace('%0', 'out')} " \
               f"mov.b{dict(h=16, l=64, d=64).get(letter, 32)} %0, out; }}"
    return (f'{held} r; asm volatile("{text}" : "={letter}"(r) : {", ".join(map(operand, inputs.split()))}); '
            f"return bitsOf({value})")


def body_of(case):
    if ptx := re.fullmatch(r"(\w) = (.*) :([\w ]*)", case):
        return asm_body(*ptx.groups())
    return case if "return " in case else f"return bitsOf({case})"


def kernel(number, case):
    body = body_of(case)
    used = sorted(set(re.findall(r"\b([%s])([012])\b" % "".join(KINDS), re.sub(r'"[^"]*"', "", body))))
    values = "".join(f"  const auto {kind}{n} = {KINDS[kind][0].replace('#', n)};\n" for kind, n in used)
    return (f"__device__ __forceinline__ u64 value{number}(const Input *all, const Input &in, u64 *slot) {{\n"
            f"{values}  {body};\n}}\n"
            f"__global__ void case{number}(const Input *all, u64 *out) {{\n"
            f"  const int i = blockIdx.x * kThreads + threadIdx.x;\n"
            f"  out[i] = value{number}(all, all[i], out + i);\n}}")


def name_of(case):
    """A long case is cut short, and told from its neighbours by a checksum."""
    plain = case.replace('"', "'")
    return plain if len(plain) <= 72 else f"{plain[:28]}...{plain[-32:]} #{zlib.crc32(case.encode()):08x}"


def program(path, step=1):
    lines = [line.strip() for line in open(path) if line.strip() and not line.startswith("#")]
    # Each line is sampled on its own, so that none is left out.
    cases = [case for line in lines for case in expand(line)[::int(step)]]
    return "\n".join([
        '#include "bits.h"', GROUPS if any("cg::" in case for case in cases) else "",
        *(kernel(number, case) for number, case in enumerate(cases)),
        "static const std::vector<Case> cases = {",
        *(f'  {{"{name_of(case)}", case{number}}},' for number, case in enumerate(cases)),
        "};", "int main(int argc, char **argv) { return runCases(cases, argc > 1 ? argv[1] : nullptr); }"])


def test(path, scratch, step):
    path, source, ported = Path(path), Path(scratch, "cuda"), Path(scratch, "hip")
    shutil.rmtree(scratch, ignore_errors=True)
    source.mkdir(parents=True)
    shutil.copy(path.with_name("bits.h"), source)
    shutil.copy(HARNESS / "check.h", source)
    text = program(path, step)
    (source / "main.cu").write_text(text)
    run("wavelift", "port", source, "-o", ported)
    printed = run("wavelift", "run", *(f"--arch={target}" for target in TARGETS), "-std=c++17", f"-I{ported}",
                  ported / "main.cu")
    got = re.findall(r"^[0-9a-f]{8} .*", printed, re.M)
    wrong = sorted(set(got) - set(path.with_suffix(".expected").read_text().splitlines()))
    if wrong or len(got) != len(TARGETS) * text.count("__global__"):
        sys.exit("\n".join([f"{len(got)} results, of which these differ:", *wrong]))
    return f"{len(got)} results agree"


if __name__ == "__main__":
    print({"program": program, "test": test}[sys.argv[1]](*sys.argv[2:]))
