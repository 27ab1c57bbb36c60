"""Finds the HIP declaration that means what a CUDA declaration means.

Spelling only proposes candidates. One is taken if it is the same kind of thing and, by kind, accepts
the same arguments, has the same fields, or belongs to the corresponding enumeration.
"""

import re
from collections import defaultdict
from dataclasses import replace

from declarations import Declaration, Pointer, Shape, Signature

TYPE_KINDS = {"record", "enum", "handle", "scalar"}
VENDOR = re.compile(r"^(make_|__)?(cuda(?!ta)|cu|nv|hip)_?", re.I)
SUFFIX = re.compile(r"(_v\d+|_t|_st|_enum|_union)+$")
UNUSED = re.compile(r"reserved|pad|^$", re.I)


def stem(name: str) -> str:
    """What is left of a name without its vendor, version, case and underscores."""
    return SUFFIX.sub("", VENDOR.sub(r"\1", name)).replace("_", "").lower()


def family(kind: str) -> str:
    return "type" if kind in TYPE_KINDS else "function" if kind == "function" else "constant"


def reordering(cuda: Declaration, hip: Declaration) -> str | None:
    """The first field that a struct's counterpart has in another place, as a clause."""
    def outer(record: Declaration) -> list[str]:
        return list(dict.fromkeys(name.split(".")[0] for name, _ in record.fields))

    # HIP gives some fields a second, shorter name, in a union.
    own = [name for name in outer(hip)
           if name in outer(cuda) or not any(other.startswith(name) for other in outer(cuda))]
    for place, (expected, found) in enumerate(zip(outer(cuda), own), 1):
        if expected != found and not UNUSED.search(expected) and expected in own:
            return f"field {place} is {found}, not {expected}"
    return None


def lacking_consts(cuda: Declaration, hip: Declaration) -> dict[int, Pointer]:
    """By position, the parameters that lack a `const` of CUDA's, as CUDA's type without it."""
    given = cuda.overloads[0].pointers
    lacking = {}
    for position, pointer in enumerate(given):
        wanted = [other.pointers[position].consts for other in hip.overloads
                  if other.required <= len(given) <= len(other.pointers)]
        kept = [[const and (level >= len(consts) or consts[level])
                 for level, const in enumerate(pointer.consts)] for consts in wanted]
        if kept and pointer.consts not in kept:
            lacking[position] = Pointer(pointer.base, kept[0])
    return lacking


class Matcher:
    def __init__(self, hip: dict[str, Declaration]) -> None:
        self.hip = hip
        self.types: dict[str, str] = {}  # CUDA's type names to HIP's, as far as they are settled.
        self.by_stem: dict[str, list[Declaration]] = defaultdict(list)
        for declaration in hip.values():
            if VENDOR.match(declaration.name):
                self.by_stem[stem(declaration.name)].append(declaration)

    def candidates(self, cuda: Declaration, spellings: list[str]) -> list[Declaration]:
        """Look-alikes of the name or of its other `spellings`, the likeliest first."""
        plain = VENDOR.sub(lambda m: (m[1] or "") + ("HIP" if m[2].isupper() else "hip") +
                           "_" * m[0].endswith("_"), cuda.name)
        found = [self.hip[name] for name in (cuda.name, *spellings, plain) if name in self.hip]
        for spelling in (*spellings, cuda.name):
            found += sorted(self.by_stem[stem(spelling)],
                            key=lambda d: (bool(re.search(r"_(v\d|st|enum)$", d.name)), d.name))
        return [d for d in found if family(d.kind) == family(cuda.kind) or
                "macro" in (d.kind, cuda.kind) and d.name in (plain, *spellings)]

    def translate(self, shape: Shape) -> tuple[str, int]:
        """What the compiler sees when a CUDA type is spelled with HIP's names."""
        for name, depth in shape:
            if (target := self.hip.get(self.types.get(name, ""))) and target.shape:
                return target.shape[-1][0], target.shape[-1][1] + depth
        return shape[-1]

    def converts(self, cuda: Shape, hip: Shape) -> bool:
        (given, given_depth), (wanted, wanted_depth) = self.translate(cuda), hip[-1]
        if (given, given_depth) == hip[-1] or hip[-1] == ("void", 1) and given_depth:
            return True
        is_enum = given in self.hip and self.hip[given].kind == "enum"
        widens = (given, wanted) == ("float", "double") or "int" in wanted and (is_enum or "int" in given)
        return given_depth == wanted_depth == 0 and widens

    def call_mismatch(self, cuda: Signature, hip: Signature) -> str | None:
        if not hip.required <= cuda.required or len(cuda.parameters) > len(hip.parameters):
            return f"takes {len(hip.parameters)} arguments, not {len(cuda.parameters)}"
        for number, (given, wanted) in enumerate(zip(cuda.parameters, hip.parameters), 1):
            is_dependent = "type-parameter" in given[-1][0] + wanted[-1][0]
            if not is_dependent and not self.converts(given, wanted):
                return f"takes another type as argument {number}"
        return None

    def lacking_forms(self, cuda: Declaration, hip: Declaration) -> list[int]:
        """The numbers of arguments with which some call to `cuda` is no call to `hip`."""
        calls = [replace(overload, parameters=overload.parameters[:count], required=count)
                 for overload in cuda.overloads
                 for count in range(overload.required, len(overload.parameters) + 1)]
        return sorted({call.required for call in calls
                       if all(self.call_mismatch(call, other) for other in hip.overloads)})

    def missing_fields(self, cuda: Declaration, hip: Declaration) -> list[str]:
        """HIP's vector types keep their fields in a base class, so a record with none lacks none."""
        names = {name for name, _ in hip.fields}
        return [name for name, _ in cuda.fields if names and name not in names and not UNUSED.search(name)]

    def mismatch(self, cuda: Declaration, hip: Declaration) -> str | None:
        """Why `hip` cannot stand for `cuda`, as the end of a sentence about `hip`."""
        if cuda.kind == hip.kind == "function":
            for overload in cuda.overloads:
                reasons = [self.call_mismatch(overload, other) for other in hip.overloads]
                if all(reasons):
                    return reasons[0]
        elif cuda.kind in TYPE_KINDS and cuda.kind != hip.kind:
            return "is another kind of type"
        elif cuda.kind == "record":
            if 2 * len(self.missing_fields(cuda, hip)) > len(cuda.fields):
                return "has other fields"
        elif cuda.kind == "enumerator" and cuda.shape and cuda.shape[-1][0] in self.types:
            if self.translate(cuda.shape) != (hip.shape or (("", 0),))[-1]:
                return "belongs to another type"
        elif cuda.kind == "enumerator" and cuda.value != hip.value:
            return "has another value"
        return None
