"""Checks that the libraries' includes follow their declared dependencies, and that those have no cycle."""

import graphlib
import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
uses = {}
for listing in root.glob("lib/*/CMakeLists.txt"):
    name, *words = re.search(r"wavelift_library\((.*?)(\)|EXCEPT|PRECOMPILE)", listing.read_text())[1].split()
    uses[name] = {word for word in words if (root / "lib" / word).is_dir()}

faults = []
for name in graphlib.TopologicalSorter(uses).static_order():
    uses[name] = uses[name].union([name], *(uses[each] for each in uses[name]))
    for path in [*root.glob(f"lib/{name}/**/*.*"), *root.glob(f"include/wavelift/{name}/*")]:
        # The stand-ins are shared objects of their own, which no library uses. That of hipRTC runs Clang.
        allowed = uses[name] | ({"Driver"} if path.is_relative_to(root / "lib/Sim/Libraries") else set())
        included = re.findall(rb'#include "wavelift/([A-Z]\w*)/', path.read_bytes())
        faults += [f"{path} includes {each.decode()}" for each in included if each.decode() not in allowed]
sys.exit("\n".join(faults) or None)
