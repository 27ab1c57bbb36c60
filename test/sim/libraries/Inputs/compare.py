"""Compares what a program printed with what it did on an NVIDIA GPU.

    compare.py PROGRAM OUTPUT

A line has a name, a tolerance and numbers.
"""

import sys
from pathlib import Path

program, output = map(Path, sys.argv[1:])
recorded = (Path(__file__).parent / program.with_suffix(".txt").name).read_text().splitlines()
printed = output.read_text().splitlines()
faults = [] if recorded and len(recorded) == len(printed) else [f"{len(printed)} lines, not {len(recorded)}"]
for want, got in zip(recorded, printed):
    (name, tolerance, *expected), (other, _, *found) = want.split(), got.split()
    scale = max(1, *(abs(float(each)) for each in expected))
    if name != other or not all(abs(float(a) - float(b)) <= float(tolerance) * scale for a, b in zip(expected, found)):
        faults.append(f"want {want}\n got {got}")
sys.exit("\n".join(faults) or None)
