"""Reads lib/ApiMap/data as lib/ApiMap/ApiMap.cpp does."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
DATA = ROOT / "lib/ApiMap/data"
NAME_KINDS = {"function", "record", "enum", "handle", "scalar", "enumerator", "macro", "namespace", "member"}


@dataclass
class Entry:
    name: str
    kind: str
    target: str
    support: str
    note: str
    library: str


def read(kinds: set[str]) -> dict[str, Entry]:
    entries = {}
    for path in [*sorted(DATA.glob("generated/*.tsv")), *sorted(DATA.glob("*.tsv"))]:
        for line in path.read_text().splitlines():
            name, kind, target, support, note = [*line.split("\t"), "", "", "", ""][:5]
            if kind in kinds and not line.startswith("#"):
                entries[name] = Entry(name, kind, target, support, note, path.stem)
    return entries


def names() -> dict[str, Entry]:
    return read(NAME_KINDS)


def headers() -> dict[str, Entry]:
    return read({"header"})
