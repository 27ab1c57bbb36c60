"""Fails on a difference between the runtimes that is not listed, and on a listed one that is gone.

    compare.py LIST STEM ARCH...    reads STEM.ARCH.real and STEM.ARCH.simulated
"""

import sys
from fnmatch import fnmatch
from pathlib import Path


def answers(path):
    return dict(line.split(":", 1) for line in Path(path).read_text().splitlines())


def main(listed, stem, *archs):
    rows = [line.split("\t") for line in Path(listed).read_text().splitlines() if not line.startswith("#")]
    faults = []
    for arch in archs:
        real, simulated = answers(f"{stem}.{arch}.real"), answers(f"{stem}.{arch}.simulated")
        known = {probe for probe, where, _reason in rows if fnmatch(arch, where)}
        if real.get("reset") is None or "NoDevice" in real["reset"]:
            faults.append(f"{arch}: the real runtime did not run the probes")
        for probe in sorted(real.keys() | simulated.keys() | known):
            differs = real.get(probe) != simulated.get(probe)
            if differs != (probe in known):
                faults.append(f"{arch} {probe}: real{real.get(probe)}, simulated{simulated.get(probe)}"
                              + ("" if differs else ", but listed as a difference"))
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
