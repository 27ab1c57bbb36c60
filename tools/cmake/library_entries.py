"""Writes the entry points of a stand-in for one of ROCm's libraries, from its real header.

    library_entries.py COMPILER INCLUDE-FOLDER HEADER PREFIX OUTPUT [TABLE]

A line of the table has a pattern for names without their prefix, a routine from the Routines.h beside
the table, and any further arguments for it. The routine gets a Call, and the function's parameters
with each pointer joined to its type, leading dimension and stride. Three patterns are special:
`+` gives the suffixes that the later patterns may have, `-` the parameters to leave out, and
the routine `=` stores its argument in the parameters that take a workspace's size.

Each other function stops the program with its name, unless the library's sources define it.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ELEMENTS = {
    "float": "HIP_R_32F", "double": "HIP_R_64F", "hipblasHalf": "HIP_R_16F", "hipblasBfloat16": "HIP_R_16BF",
    "hipComplex": "HIP_C_32F", "hipFloatComplex": "HIP_C_32F", "hipDoubleComplex": "HIP_C_64F",
    "int": "HIP_R_32I", "int64_t": "HIP_R_64I", "void": "This.ScalarType",
}
READERS = {
    "Operation_t": "op", "FillMode_t": "half", "DiagType_t": "isUnit", "SideMode_t": "isLeft",
}


class Parameter(NamedTuple):
    type: str
    depth: int
    name: str


def parse(text: str) -> Parameter:
    *words, name = re.findall(r"\w+", re.sub(r"\bconst\b", "", text))
    return Parameter(" ".join(words), text.count("*") + text.count("["), name)


def operand(pointer: Parameter, later: list[Parameter], types: list[str]) -> str:
    """Takes from `later` the parameters that describe the pointer."""
    # A type's parameter names its operands: aType, csType, dataTypeTau.
    named = [each for each in types if pointer.name.lower() in re.sub("(data)?Type", "", each).lower()]
    fields = [f".Data = {pointer.name}",
              f".Type = {named[0] if named and pointer.type == 'void' else ELEMENTS[pointer.type]}"]
    for field, pattern in ("Step", r"(ld|inc)\w*"), ("Stride", r"stride\w*"):
        if later and re.fullmatch(pattern, later[0].name):
            fields.append(f".{field} = {later.pop(0).name}")
    fields += [".IsArray = true"] * (pointer.depth > 1)
    readers = {"alpha": "This.scalar", "beta": "This.scalar", "result": "This.result"}
    reader = readers.get(pointer.name, "Operand")
    return f"{reader}({{{', '.join(fields)}}})"


def body(parameters: list[Parameter], routine: str, extra: str, dropped: str) -> str:
    if routine == "=":
        return "".join(f"if ({each.name}) *{each.name} = {extra}; " for each in parameters
                       if each.depth and re.match("lwork|.*[bB]ufferSize", each.name)) + "return {};"
    handle, *rest = [each for each in parameters if not re.fullmatch(dropped, each.name)]
    types = [each.name for each in rest
             if each.type == "hipDataType" and not re.match("compute|execution", each.name)]
    setup = [f"Call This({handle.name}, __func__);"]
    later = []
    for each in rest:
        if re.fullmatch("batch_?[cC]ount", each.name):
            setup.append(f"This.Count = {each.name};")
        elif each.type == "hipblasComputeType_t":
            setup.append(f"checkProduct(This, {each.name}, {', '.join(types)}, algo);")
        elif re.fullmatch("(compute|execution|val)Type", each.name):
            setup.append(f"This.ScalarType = {each.name};")
        elif each.type not in ("hipDataType", "hipblasGemmAlgo_t"):
            later.append(each)
    arguments = ["This"]
    while later:
        each = later.pop(0)
        reader = READERS.get(re.sub("^hip(blas|solver)", "", each.type))
        arguments.append(operand(each, later, types) if each.depth else
                         f"This.{reader}({each.name})" if reader else each.name)
    call = f"{routine}({', '.join(arguments + [extra] * bool(extra))})"
    return f"{' '.join(setup)} return resultOf(This.finish({call}));"


def main(compiler: str, include: str, header: str, prefix: str, output: str, table: str = "") -> None:
    command = [compiler, "-E", "-P", "-w", "-xc++", "-D__HIP_PLATFORM_AMD__", "-isystem", include, "-"]
    text = subprocess.run(command, input=f"#include <{header}>", stdout=subprocess.PIPE, text=True,
                          check=True).stdout
    declared = re.findall(rf"(\w+)[\s*]+({prefix}\w+)\s*\(([^()]*)\)\s*;", text)
    lines = ['#include "wavelift/Sim/LibraryCalls.h"']
    rules, suffix, dropped = [], "", ""
    if table:
        folder = Path(table).parent.name
        lines += [f"#include <{header}>", f'#include "{folder}/Routines.h"',
                  "using namespace wavelift::sim::lib;", f"using namespace {folder.lower()};"]
        for row in re.findall(r"^([^#\s]\S*) *(\S*) *(.*)", Path(table).read_text(), re.M):
            if row[0] == "+":
                suffix = row[1]
            elif row[0] == "-":
                dropped = row[1]
            else:
                rules.append((f"{prefix}({row[0]}){suffix}", row[1], row[2]))
    for name, (result, parameters) in {name: (result, rest) for result, name, rest in declared}.items():
        rule = next((rule for rule in rules if re.fullmatch(rule[0], name)), None)
        if rule:
            code = body([parse(each) for each in parameters.split(",")], rule[1], rule[2], dropped)
            lines.append(f"{result} {name}({' '.join(parameters.split())}) {{ {code} }}")
        else:
            lines += [f'[[gnu::weak]] void stop_{name}() asm("{name}");',
                      f'void stop_{name}() {{ wavelift::sim::stopUnsupported("{name}"); }}']
    Path(output).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
