"""Ports random kernels and runs them at both widths.

Each must give the integers that model.py works out, with no report from the simulator, or have an error.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import model
from kernels import ARGUMENTS, PARAMETERS, Writer
from syntax import Parser

BATCH, CELLS, WIDE_CELLS = 100, 8192, 256
INPUT = [(i * 2654435761 & 0xffffffff) >> 25 for i in range(CELLS)]
PROLOGUE = f"""#include <cstdio>
#include <cstdlib>
#include <cuda/atomic>
int *in, *out, *locks;
unsigned long long *wide;
int hidden(int value) {{ return value + (getenv("NEVER_SET") != nullptr); }}
void clear() {{
  for (int i = 0; i < {CELLS}; i++) out[i] = locks[i] = wide[i % {WIDE_CELLS}] = 0;
}}
unsigned hashOfResults() {{
  unsigned hash = cudaDeviceSynchronize() + cudaGetLastError();
  for (int i = 0; i < {CELLS}; i++) hash = hash * 31 + out[i];
  for (int i = 0; i < {WIDE_CELLS}; i++) hash = hash * 31 + unsigned(wide[i] % 1000003);
  return hash;
}}
"""
MAIN = f"""
int main(int count, char **wanted) {{
  cudaMallocManaged(&in, {CELLS} * sizeof(int));
  cudaMallocManaged(&out, {CELLS} * sizeof(int));
  cudaMallocManaged(&locks, {CELLS} * sizeof(int));
  cudaMallocManaged(&wide, {WIDE_CELLS} * sizeof *wide);
  for (unsigned i = 0; i < {CELLS}; i++) in[i] = i * 2654435761u >> 25;
  for (int i = 1; i < count; i++) {{
    clear();
    runs[atoi(wanted[i])]();
    printf("%s %u\\n", wanted[i], hashOfResults());
    fflush(stdout);
  }}
}}
"""


def spell(text, number, side):
    return re.sub("«(.*?)¦(.*?)»", lambda both: both[1 + side], text, flags=re.S).replace("@", str(number))


def expected_hash(kernel):
    functions = Parser(spell(f"{kernel.helpers} void k({PARAMETERS}) {{ {kernel.body} }}", 0, 1)).functions()
    sizes = Parser(f"{kernel.grid}, {kernel.width}, {kernel.height};").statement()[1]
    host = model.Block({}, 0, 1, (1, 1))
    host.names = {"w": [32], "rows": [kernel.rows], "n": [kernel.n]}
    blocks, *shape = (host.value(each, [0])[0] for each in sizes)
    out, wide = model.Array([0] * CELLS, True), model.Array([0] * WIDE_CELLS, True)
    model.launch(functions, "k", blocks, shape,
                 [model.Array(INPUT) + 0, out + 0, wide + 0, None, kernel.rows, kernel.n])
    found = 0
    for value in out.cells + [each % 2**64 % 1000003 for each in wide.cells]:
        found = (found * 31 + value) % 2**32
    return found


def indented(text):
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


def source_of(kernel, number):
    body, before = kernel.body, kernel.helpers
    if kernel.members:
        before += (f"struct Worker@ {{\n{kernel.members}\n"
                   f"__device__ void work({PARAMETERS}) {{\n{body}\n}}\n}};")
        body = f"Worker@ worker;\nworker.work({ARGUMENTS});"
    block = kernel.width if kernel.height == "1" else f"dim3({kernel.width}, {kernel.height})"
    if kernel.is_hidden:
        block = f"dim3(hidden({kernel.width}), {'1' if kernel.height == '1' else f'hidden({kernel.height})'})"
    query = "int w;\ncudaDeviceGetAttribute(&w, cudaDevAttrWarpSize, 0);" * ("warpSize" in kernel.body)
    return indented(spell(f"""{before}
        __global__ void k@({PARAMETERS}) {{\n{body}\n}}
        void run@() {{
        int rows = hidden({kernel.rows}), n = hidden({kernel.n});\n{query}
        k@<<<{kernel.grid}, {block}{", 1024" * ("extern" in kernel.body)}>>>({ARGUMENTS});
        }}""", number, 0))


def write_batch(seed, count, folder):
    """Gives each kernel's expected hash, and the kernel that each line of the program belongs to."""
    writer, expected, text = Writer(random.Random(seed)), [], PROLOGUE
    owners = [None] * (text.count("\n") + 1)
    while len(expected) != count:
        kernel = writer.kernel()
        try:
            expected.append(expected_hash(kernel))
        except model.Undefined:
            continue
        source = source_of(kernel, len(expected) - 1)
        owners += [len(expected) - 1] * source.count("\n")
        text += source
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "cuda").mkdir(parents=True)
    runs = ", ".join(f"run{number}" for number in range(count))
    (folder / "cuda/kernels.cu").write_text(f"{text}void (*runs[])() = {{{runs}}};{MAIN}")
    (folder / "expected.txt").write_text("".join(f"{number} {each}\n"
                                                 for number, each in enumerate(expected)))
    return expected, owners


def run_kernels(program, arch, numbers, expected):
    """Gives what went wrong, by kernel. One that stops the program does not keep the rest from running."""
    faults = {}
    while numbers:
        settings = ["env", f"WAVELIFT_ARCH={arch}", "WAVELIFT_STEP_LIMIT=20000000", "WAVELIFT_THREADS=1"]
        done = subprocess.run([*settings, program, *map(str, numbers)], capture_output=True, text=True)
        printed = dict(map(int, line.split()) for line in done.stdout.splitlines())
        faults |= {number: "a wrong result" for number, got in printed.items() if got != expected[number]}
        faults |= {
            int(number): kind
            for kind, number in re.findall(r"\[([a-z-]+)\]\n  in kernel k(\d+)", done.stderr)
        }
        numbers = numbers[len(printed):]
        if numbers:
            faults.setdefault(numbers.pop(0), done.stderr)
    return faults


def check_batch(seed, count, folder):
    expected, owners = write_batch(seed, count, folder)
    ported = subprocess.run(
        ["wavelift", "port", folder / "cuda", "-o", folder / "hip", "--format=json", "-j1", "--no-cache"],
        capture_output=True, text=True)
    report = json.loads(ported.stdout)
    kinds = {level: {owners[each["line"]] for each in report["findings"] if each["level"] == level}
             for level in ("error", "warning")}
    numbers = [number for number in range(count) if number not in kinds["error"]]
    native = {owners[each["line"]] for each in report["kernels"] if each["width"] == "native"}
    tally = Counter(kernels=count, errors=len(kinds["error"]), native=len(native - kinds["error"]),
                    mended=len(kinds["warning"] - kinds["error"] - native))
    program = folder / "program"
    built = subprocess.run([
        "wavelift", "run", "--arch=gfx90a", "--arch=gfx1100", "-w", "-o", program, "-x", "hip",
        f"-I{folder}/hip", folder / "hip/kernels.cu"
    ], capture_output=True, text=True)
    if built.returncode:
        return tally, [f"{folder}: the port does not build:\n{built.stderr}"]
    faults = [
        f"{folder}/cuda/kernels.cu:{owners.index(number)}: k{number} on {arch}: {fault}"
        for arch in ("gfx90a", "gfx1100")
        for number, fault in run_kernels(program, arch, numbers, expected).items()
    ]
    if not faults:
        program.unlink()
    return tally, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="of the first batch of 100")
    parser.add_argument("--count", type=int, default=BATCH)
    options = parser.parse_args()
    counts = [min(BATCH, options.count - first) for first in range(0, options.count, BATCH)]
    seeds = range(options.seed, options.seed + len(counts))
    total, failed = Counter(), 0
    with ProcessPoolExecutor() as pool:
        for tally, faults in pool.map(check_batch, seeds, counts,
                                      [options.scratch / str(seed) for seed in seeds]):
            total.update(tally)
            failed += len(faults)
            sys.stdout.writelines(fault + "\n" for fault in faults)
            sys.stdout.flush()
    print("{kernels} kernels: {native} native, {mended} mended, {errors} with an error".format_map(total))
    sys.exit(failed != 0)


if __name__ == "__main__":
    main()
