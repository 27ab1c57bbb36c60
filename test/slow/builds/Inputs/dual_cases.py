"""Checks every program in test/cases in dual style.

    dual_cases.py amd CASES SCRATCH [NAME...]   each passes its own test, in dual style
    dual_cases.py ptx CASES SCRATCH [NAME...]   nvcc makes the same PTX as before the port
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import fixture


def options_of(test):
    return shlex.split(re.search(r"RUN: %fixture(.*)", test.read_text())[1])


def on_amd(test, scratch):
    options = [word for word in options_of(test) if not word.startswith("--style")]
    fixture.run(sys.executable, fixture.__file__, test, scratch, "--style=dual", *options)


def ptx_of(folder, name, flags):
    # The names of unnamed namespaces and of inlined locals are derived from paths and positions.
    output = folder.with_suffix(".ptx")
    fixture.run("nvcc", "-ptx", "-w", "-O2", "-arch=sm_90", "-std=c++17", f"-I{folder}", *flags,
                folder / name, "-o", output)
    text = output.read_text()
    return re.sub(r"_(GLOBAL__N_|INTERNAL)_[0-9a-f]{8}_\w+?_([0-9a-f]{8}|main)", r"_\1", text)


def same_ptx(test, scratch):
    scratch.mkdir(parents=True)
    before, after = scratch / "cuda", scratch / "dual"
    fixture.stage(test, before)
    options = options_of(test)
    targets = [word for word in options if word.startswith("--target")]
    macros = re.findall(r"-D\w+", " ".join(options))
    report = subprocess.run(["wavelift", "port", "--style=dual", "--format=json", *targets,
                             before, "-o", after], capture_output=True, text=True).stdout
    new = ptx_of(after, test.name, macros)
    if any((each.get("fix") or {}).get("bothVendors") for each in json.loads(report)["findings"]):
        return
    if new != ptx_of(before, test.name, macros):
        sys.exit("the PTX differs, and no fix is listed as being for both vendors")


def main(mode, cases, scratch, *names):
    tests = sorted(path for path in Path(cases).rglob("*.cu") if "RUN: %fixture" in path.read_text())
    fixture.run("rm", "-rf", scratch)
    failed = checked = 0
    for test in tests:
        name = test.parent.name if test.stem == "main" else test.stem
        if names and name not in names:
            continue
        checked += 1
        try:
            {"amd": on_amd, "ptx": same_ptx}[mode](test, Path(scratch, name))
        except SystemExit as failure:
            failed += 1
            print(f"FAILED {name}\n{failure}\n", flush=True)
    print(f"{checked - failed} of {checked} cases pass")
    return bool(failed or not checked)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
