"""Checks that the tables' headers exist, and prints a program that names each of their targets."""

import sys
from pathlib import Path

import tables

SEARCH = [Path(sys.argv[1]), Path(sys.argv[2]), Path("/usr/include")]
# Including all of hipCUB would take longer than everything else.
SLOW = ("hipcub/", "thrust/")
INSTEAD = ["hipcub/util_macro.hpp", "thrust/system/hip/error.h", "thrust/system/hip/pointer.h",
           "hip/hip_deprecated.h"]

names = [entry for entry in tables.names().values() if entry.target]
# Those of PyTorch and Python keep their paths, and are not ROCm's.
headers = [entry for entry in tables.headers().values()
           if entry.target and entry.library not in ("torch", "python")]
targets = {h for entry in headers for h in entry.target.split()}
for header in targets | {entry.support for entry in names if entry.support}:
    if "." in header or "/" in header:
        assert any((folder / header).exists() for folder in SEARCH), f"no header {header}"

# The device library's tests run each of its names.
names = [entry for entry in names if not entry.library.startswith("device")]
included = [h for entry in headers if not entry.library.startswith("device") for h in entry.target.split()]
included = [h for h in included if not h.startswith(SLOW)] + INSTEAD + [e.support for e in names if e.support]
for header in dict.fromkeys(included):
    # ROCm's headers for 4-bit and 6-bit floats define the same helpers, in a namespace of this name.
    if header == "hip/hip_fp4.h":
        print(f"#define internal internal4\n#include <{header}>\n#undef internal")
    print(f"#include <{header}>")

records = {entry.name: entry.target for entry in names}
for number, entry in enumerate(names):
    if entry.kind == "member":
        print(f"auto member{number} = &{records[entry.name.split('.')[0]]}::{entry.target};")
    elif entry.kind == "namespace" or entry.target == "hipcub":
        print(f"namespace alias{number} = {entry.target};")
    elif "::" in entry.target:
        print(f"namespace named {{ using ::{entry.target}; }}")
    else:
        print(f"#ifndef {entry.target}\nnamespace named {{ using ::{entry.target}; }}\n#endif")
assert len(names) > 5000
