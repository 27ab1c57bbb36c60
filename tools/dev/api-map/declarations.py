"""Reads the top-level declarations and macros of real headers, through libclang."""

import re
from dataclasses import dataclass, field
from typing import Any, Iterator

import clang.cindex  # type: ignore

Cursors: Any = clang.cindex.CursorKind
Types: Any = clang.cindex.TypeKind

# A type, as the names that it goes by from its outermost typedef down to what the compiler sees, each
# with the number of pointers above it: cudaStream_t * is (("cudaStream_t", 1), ("CUstream_st", 2)).
Shape = tuple[tuple[str, int], ...]

SIGNED = {"CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG"}
UNSIGNED = {"BOOL", "CHAR_U", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG"}


@dataclass
class Pointer:
    """`const float **` is Pointer("float", [False, True]): constness by level, from the outside in."""
    base: str
    consts: list[bool]

    def __str__(self) -> str:
        stars = "".join("*const " if const else "*" for const in reversed(self.consts[:-1]))
        return f"{'const ' * self.consts[-1]}{self.base} {stars}*"


@dataclass
class Signature:
    result: Shape
    parameters: list[Shape]
    required: int  # How many parameters have no default.
    is_template: bool
    pointers: list[Pointer] = field(compare=False)  # For each parameter.


@dataclass
class Declaration:
    name: str
    kind: str  # As in the tables.
    file: str
    shape: Shape = ()  # Of a type, or of an enumerator's enumeration.
    value: int | None = None
    body: str = ""  # Of a macro without parameters.
    is_tag: bool = False
    overloads: list[Signature] = field(default_factory=list)
    fields: list[tuple[str, Shape]] = field(default_factory=list)


def shape_of(type_: Any, depth: int = 0) -> Shape:
    if type_.kind == Types.ELABORATED:
        return shape_of(type_.get_named_type(), depth)
    if type_.kind == Types.TYPEDEF:
        typedef = type_.get_declaration()
        return ((typedef.spelling, depth), *shape_of(typedef.underlying_typedef_type, depth))
    if type_.kind in (Types.POINTER, Types.LVALUEREFERENCE):
        return shape_of(type_.get_pointee(), depth + (type_.kind == Types.POINTER))
    if type_.kind in (Types.CONSTANTARRAY, Types.INCOMPLETEARRAY):
        return shape_of(type_.element_type, depth + 1)
    canonical = type_.get_canonical()
    if vector := re.search(r"HIP_vector_type<(\w+), (\d)>$", canonical.spelling):
        return ((vector[1] + vector[2], depth),)
    if canonical.kind in (Types.RECORD, Types.ENUM):
        return ((canonical.get_declaration().spelling, depth),)
    if canonical.kind.name in SIGNED | UNSIGNED:
        return ((f"{'int' if canonical.kind.name in SIGNED else 'uint'}{canonical.get_size() * 8}", depth),)
    if canonical.kind in (Types.FUNCTIONPROTO, Types.FUNCTIONNOPROTO):
        return (("function", depth),)
    if canonical.kind == Types.POINTER:
        return shape_of(canonical, depth)
    return ((canonical.spelling.removeprefix("const "), depth),)


def pointer_of(type_: Any) -> Pointer:
    """Stops at a typedef, so that the result can be written in CUDA's words."""
    consts = []
    while type_.kind in (Types.POINTER, Types.CONSTANTARRAY, Types.INCOMPLETEARRAY):
        is_array = type_.kind != Types.POINTER
        inner = type_.element_type if is_array else type_.get_pointee()
        consts.append(inner.is_const_qualified() or is_array and type_.is_const_qualified())
        type_ = inner
    return Pointer(re.sub(r"\b(const|struct|enum|union) | const$", "", type_.spelling), consts)


def spelling(shape: Shape) -> str:
    """The type that the compiler sees, as it is written."""
    return shape[-1][0] + "*" * shape[-1][1]


def kind_of(type_: Any) -> str:
    kinds = {Types.RECORD: "record", Types.ENUM: "enum", Types.POINTER: "handle"}
    return kinds.get(type_.get_canonical().kind, "scalar")


def fields_of(record: Any) -> Iterator[tuple[str, Shape]]:
    """The fields of a struct, with those of its unnamed structs and unions as `outer.inner`."""
    for member in record.get_canonical().get_fields():
        inner = member.type.get_canonical()
        if inner.kind == Types.RECORD and inner.get_declaration().is_anonymous():
            outer = f"{member.spelling}." if member.spelling.isidentifier() else ""
            yield from ((outer + name, shape) for name, shape in fields_of(inner))
        else:
            yield member.spelling, shape_of(member.type)


def signature_of(function: Any) -> Signature:
    parameters = [child for child in function.get_children() if child.kind == Cursors.PARM_DECL]
    defaults = sum(any(child.kind.is_expression() for child in parameter.get_children())
                   for parameter in parameters if parameter.type.kind != Types.CONSTANTARRAY)
    return Signature(shape_of(function.result_type), [shape_of(p.type) for p in parameters],
                     len(parameters) - defaults, function.kind == Cursors.FUNCTION_TEMPLATE,
                     [pointer_of(p.type) for p in parameters])


def describe(cursor: Any, file: str) -> Iterator[Declaration]:
    name = cursor.spelling
    if cursor.kind in (Cursors.FUNCTION_DECL, Cursors.FUNCTION_TEMPLATE):
        if cursor.semantic_parent.kind in (Cursors.TRANSLATION_UNIT, Cursors.LINKAGE_SPEC):
            yield Declaration(name, "function", file, overloads=[signature_of(cursor)])
    elif cursor.kind == Cursors.MACRO_DEFINITION:
        body = [token.spelling for token in cursor.get_tokens()][1:]
        yield Declaration(name, "macro", file, body=" ".join(body))
    elif cursor.kind == Cursors.VAR_DECL:
        yield Declaration(name, "macro", file)
    elif cursor.kind == Cursors.CLASS_TEMPLATE:
        yield Declaration(name, "record", file, ((name, 0),))
    elif cursor.kind in (Cursors.TYPEDEF_DECL, Cursors.TYPE_ALIAS_DECL, Cursors.STRUCT_DECL,
                         Cursors.UNION_DECL, Cursors.CLASS_DECL, Cursors.ENUM_DECL):
        shape, kind = shape_of(cursor.type), kind_of(cursor.type)
        is_tag = cursor.kind not in (Cursors.TYPEDEF_DECL, Cursors.TYPE_ALIAS_DECL)
        yield Declaration(name, kind, file, shape, is_tag=is_tag,
                          fields=list(fields_of(cursor.type)) if kind == "record" else [])
        if cursor.kind == Cursors.ENUM_DECL:
            for child in cursor.get_children():
                if child.kind == Cursors.ENUM_CONSTANT_DECL:
                    yield Declaration(child.spelling, "enumerator", file, shape, child.enum_value)


def top_level(parent: Any) -> Iterator[Any]:
    for cursor in parent.get_children():
        if cursor.kind == Cursors.LINKAGE_SPEC:
            yield from top_level(cursor)
        elif cursor.kind not in (Cursors.MACRO_INSTANTIATION, Cursors.INCLUSION_DIRECTIVE):
            yield cursor


def read(headers: list[str], root: str, flags: list[str]) -> dict[str, Declaration]:
    """What the files below `root` declare when `headers` are included, by name."""
    source = "".join(f"#include <{header}>\n" for header in headers)
    units: Any = clang.cindex.TranslationUnit
    unit = units.from_source(
        "headers.cpp", [*flags, "-std=c++17", "-w", "-ferror-limit=0", f"-I{root}"],
        unsaved_files=[("headers.cpp", source)],
        options=units.PARSE_DETAILED_PROCESSING_RECORD | units.PARSE_SKIP_FUNCTION_BODIES)
    for diagnostic in unit.diagnostics:
        if diagnostic.severity == diagnostic.Fatal:
            raise SystemExit(diagnostic.format())
    found: dict[str, Declaration] = {}
    for cursor in top_level(unit.cursor):
        file = cursor.location.file
        if not file or not file.name.startswith(root):
            continue
        for new in describe(cursor, file.name.removeprefix(root + "/")):
            old = found.get(new.name)
            if old and old.kind == new.kind == "function":
                old.overloads += [o for o in new.overloads if o not in old.overloads]
            elif new.name.isidentifier() and (not old or old.kind != "macro"):
                new.is_tag = new.is_tag or bool(old and old.is_tag)
                found[new.name] = new
    return found
