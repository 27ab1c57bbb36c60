"""Prints a CUDA program that runs every ported form of the matrix instructions and of nvcuda::wmma.

    forms.py ptx|wmma|fragments [--record]

Each form gets small whole numbers, whose results must agree bit for bit in every lane, and then fractions
with subnormal numbers among them, whose results must agree within a tolerance. With --record the program
prints its results; built by nvcc for sm_90, that gives the .txt files beside this one.
"""

import itertools
import sys
from pathlib import Path

BITS = {"f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "f64": 64, "s32": 32, "s8": 8, "u8": 8, "s4": 4, "u4": 4,
        "e4m3": 8, "e5m2": 8}


def products():
    """Each as its shape, modifiers and the types of D, A, B and C."""
    for k, t in itertools.product((8, 16), ("f16", "bf16")):
        yield (16, 8, k), "row.col", "f32", t, t, "f32"
    for k in 8, 16:
        yield (16, 8, k), "row.col", "f16", "f16", "f16", "f16"
    for k in 4, 8:
        yield (16, 8, k), "row.col", "f32", "tf32", "tf32", "f32"
    for m, k in (8, 4), (16, 4), (16, 8), (16, 16):
        yield (m, 8, k), "row.col", "f64", "f64", "f64", "f64"
    for a, b in ("e4m3", "e4m3"), ("e5m2", "e4m3"):
        yield (16, 8, 32), "row.col", "f32", a, b, "f32"
    for bits, (m, k) in itertools.product((8, 4), ((8, 128), (16, 128), (16, 256))):
        for a, b, saturates in ("s", "s", ""), ("u", "u", ""), ("s", "u", ""), ("u", "s", ".satfinite"):
            yield (m, 8, k // bits), "row.col" + saturates, "s32", f"{a}{bits}", f"{b}{bits}", "s32"
    for a, b in itertools.product(("row", "col"), repeat=2):
        for d, c in ("f32", "f32"), ("f32", "f16"), ("f16", "f16"):
            yield (8, 8, 4), f"{a}.{b}", d, "f16", "f16", c


def ptx():
    for (m, n, k), modifiers, *types in products():
        copies = 4 if (k, types[1]) == (4, "f16") else 1
        sizes = [copies * cells * min(BITS[t], 32) // 1024 for cells, t in zip((m * n, m * k, k * n, m * n), types)]
        name = f"mma.sync.aligned.m{m}n{n}k{k}.{modifiers}.{'.'.join(types)}"
        numbers, lists, operands = itertools.count(), [], []
        for array, size, t in zip("dabc", sizes, types):
            letter, held = {"f32": ("f", "float"), "f64": ("d", "double")}.get(t, ("r", "unsigned"))
            lists.append("{" + ",".join(f"%{next(numbers)}" for _ in range(size)) + "}")
            operands.append(", ".join(f'"{"=" * (array == "d")}{letter}"(own<{held}>({array}, {size})[{i}])'
                                      for i in range(size)))
        body = f'asm volatile("{name} {", ".join(lists)};" : {operands[0]} : {", ".join(operands[1:])});'
        yield name, types, copies * m * n, body
    for count, turn in itertools.product((1, 2, 4), ("", ".trans")):
        registers = "{" + ",".join(f"%{i}" for i in range(count)) + "}"
        name = f"matrix.sync.aligned.m8n8.x{count}{turn}.shared.b16"
        start = "__shared__ uint4 rows[32]; rows[threadIdx.x] = *own<uint4>(a, 1); __syncthreads(); " \
            "unsigned row = __cvta_generic_to_shared(&rows[threadIdx.x * 5 % 32]);"
        loaded = ", ".join(f'"=r"(own<unsigned>(d, {count})[{i}])' for i in range(count))
        stored = ", ".join(f'"r"(own<unsigned>(b, {count})[{i}])' for i in range(count))
        yield "ld" + name, ["s32", "u8", "u8", "s32"], 32 * count, \
            f'{start} asm volatile("ld{name} {registers}, [%{count}];" : {loaded} : "r"(row));'
        yield "st" + name, ["s32", "u8", "u8", "s32"], 128, \
            f'{start} asm volatile("st{name} [%{count}], {registers};" :: {stored}, "r"(row) : "memory"); ' \
            "__syncthreads(); *own<uint4>(d, 1) = rows[threadIdx.x];"
    name = "movmatrix.sync.aligned.m8n8.trans.b16"
    yield name, ["s32", "u8", "u8", "s32"], 32, \
        f'asm volatile("{name} %0, %1;" : "=r"(*own<unsigned>(d, 1)) : "r"(*own<unsigned>(a, 1)));'


def wmma(shows_layout):
    spelled = {"f16": "half", "bf16": "__nv_bfloat16", "tf32": "precision::tf32", "f32": "float",
               "f64": "double", "s32": "int", "s8": "signed char", "u8": "unsigned char"}
    sums = [("f32", "f16", "f32"), ("f16", "f16", "f16"), ("f32", "f16", "f16"), ("f16", "f16", "f32"),
            ("f32", "bf16", "f32"), ("s32", "s8", "s32"), ("s32", "u8", "s32")]
    forms = [*itertools.product(((16, 16, 16), (32, 8, 16), (8, 32, 16)), sums),
             ((16, 16, 8), ("f32", "tf32", "f32")), ((8, 8, 4), ("f64", "f64", "f64"))]
    for index, ((m, n, k), (d, t, c)) in enumerate(forms):
        for turn in range(1 if shows_layout else 4 if m == n == 16 and d == c else 2):
            of_a, of_b = (("row", "col"), ("col", "row"), ("row", "row"), ("col", "col"))[(turn + index) % 4]
            saturates = d == "s32" and turn % 2
            shape, stored = f"{m}, {n}, {k}", "float" if t == "tf32" else spelled[t]
            name = f"wmma.m{m}n{n}k{k}.{of_a}.{of_b}.{d}.{t}.{c}" + ".satfinite" * saturates
            body = f"""
  fragment<matrix_a, {shape}, {spelled[t]}, {of_a}_major> x;
  fragment<matrix_b, {shape}, {spelled[t]}, {of_b}_major> y;
  fragment<accumulator, {shape}, {spelled[c]}> before;
  fragment<accumulator, {shape}, {spelled[d]}> after;
  load_matrix_sync(x, ({stored} *)a, 48);
  load_matrix_sync(y, ({stored} *)b, 32);
  load_matrix_sync(before, ({spelled[c]} *)c, 40, mem_{of_b}_major);
  mma_sync(after, x, y, before{", true" * saturates});
  """
            if not shows_layout:
                stride = n if of_a == "row" else m
                body += f"store_matrix_sync(({spelled[d]} *)d, after, {stride}, mem_{of_a}_major);"
                yield name, [d, t, t, c], m * n, body
                continue
            for part, held, kind in ("x", stored, t), ("y", stored, t), ("after", spelled[d], d):
                copy = f"own<{held}>(d, {part}.num_elements)[i] = {part}.x[i]"
                yield f"{name}.{part}", [kind, t, t, c], 512, \
                    body + f"for (int i = 0; i < {part}.num_elements; ++i) {copy};"


def main(kind, *options):
    forms = list(ptx() if kind == "ptx" else wmma(kind == "fragments"))
    print('#include "recorded.h"' if kind == "ptx" else
          '#include "recorded.h"\n#include <mma.h>\nusing namespace nvcuda::wmma;')
    for index, (_, _, _, body) in enumerate(forms):
        print(f"__global__ void form{index}(void *d, void *a, void *b, void *c) {{ {body} }}")
    lines = [""] * len(forms) if options else Path(__file__).with_name(f"{kind}.txt").read_text().splitlines()
    print("int main() {\n  int wrong = 0;")
    for index, ((name, types, count, _), line) in enumerate(zip(forms, lines, strict=True)):
        print(f'  wrong += tryForm(form{index}, "{name}", {{{", ".join(types)}}}, {count}, "{line}");')
    print("  return wrong;\n}" if options else '  puts(wrong ? "FAIL" : "PASS");\n  return wrong;\n}')


main(*sys.argv[1:])
