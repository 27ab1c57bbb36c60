"""Interrupts `port --in-place` at every call that changes a file."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

scratch, shim = Path(sys.argv[1]), sys.argv[2]
project = scratch / "project"
SOURCES = {
    "a.cu": "void release(void *p) { cudaFree(p); }\n",
    "sub/b.cpp": "#include <cuda.h>\nint version = CUDA_VERSION;\n",
}


def reset():
    shutil.rmtree(project, ignore_errors=True)
    for name, text in SOURCES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)


def snapshot():
    return {str(path.relative_to(project)): path.read_text() if path.is_file() else None
            for path in project.rglob("*")}


def port(fault=None, at=0):
    injected = {"LD_PRELOAD": shim, "FAULT": fault, "FAULT_AT": str(at),
                "FAULT_FILE": str(project / "sub/b.cpp"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    return subprocess.run(["wavelift", "port", project, "--in-place", "--no-cache"], text=True,
                          capture_output=True, env={**os.environ, **(injected if fault else {})})


reset()
before = snapshot()
assert port().returncode == 0
after = snapshot()
assert "wavelift/versions.h" in after

for fault in ["kill", "full"]:
    for at in itertools.count(1):
        reset()
        result = port(fault, at)
        if result.returncode == 0:
            break
        now = snapshot()
        if fault == "full":
            assert result.returncode == 2 and "No space left" in result.stderr, (at, result)
            assert now == before, (at, now)
        for name in SOURCES:
            assert now[name] in (before[name], after[name]), (fault, at, name)
        assert port().returncode == 0 and snapshot() == after, (fault, at, snapshot())
    assert at > 10, f"only {at} calls were interrupted"

reset()
result = port("edit", 3)
assert result.returncode == 2 and "b.cpp': it changed while wavelift ran" in result.stderr, result
assert snapshot() == {**before, "sub/b.cpp": before["sub/b.cpp"] + "// edited\n"}
