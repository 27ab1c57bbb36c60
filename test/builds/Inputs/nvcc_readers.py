"""Gives each line of a file of cases to the three readers of nvcc's flags: nvcc_readers.py CASES SCRATCH."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

scratch = Path(sys.argv[2])
out, build = scratch / "out", scratch / "build"
build.mkdir(parents=True)


class Refused(Exception):
    pass


def run(*command, **environment):
    done = subprocess.run(command, cwd=build, capture_output=True, text=True, env={**os.environ, **environment})
    if done.returncode:
        raise Refused(" ".join(done.stderr.split()))
    return done.stderr


def compile_line(log):
    return shlex.split(next(line for line in log.splitlines() if "-x hip" in line.replace("'", ""))[3:])


def read_in_cxx(flags):
    return compile_line(run("wavelift", "cc", "--offload-arch=gfx90a", "-dryrun", "-c", "k.cu", *flags))


def read_in_shell(flags):
    return compile_line(run("bash", out / "wavelift/nvcc.sh", "-dryrun", "-c", "k.cu", *flags,
                            HIP_COMPILER="clang++", HIP_DEVICE_FLAGS="--offload-arch=gfx90a"))


def read_in_cmake(flags):
    run("cmake", "-S", out, "-B", build, "-DCMAKE_HIP_ARCHITECTURES=gfx90a", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        FLAGS=" ".join(re.sub(r"([\\\"' ])", r"\\\1", flag) for flag in flags))
    return shlex.split(json.loads((build / "compile_commands.json").read_text())[0]["command"])


def port_project():
    source = scratch / "in"
    source.mkdir()
    for folder in (source, build):
        (folder / "k.cu").write_text("__global__ void k() {}\n")
    (source / "Makefile").write_text("all:\n\tnvcc k.cu\n")
    (source / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.21)\nproject(k CUDA)\n"
                                           'set(CMAKE_CUDA_FLAGS "$ENV{FLAGS}")\nadd_library(k OBJECT k.cu)\n')
    run("wavelift", "port", source, "-o", out)


def counted(words):
    """The folders that `cc` ports into have another name each time."""
    return Counter(word for word in words if "/wavelift-" not in word)


def main():
    port_project()
    always = {reader: counted(reader([])) for reader in (read_in_cxx, read_in_shell, read_in_cmake)}
    faults = []
    for line in Path(sys.argv[1]).read_text().splitlines():
        if line.startswith("file "):
            _, name, *text = line.split(" ", 2)
            (build / name).write_text("".join(text).encode().decode("unicode_escape"))
        if "=>" not in line or line.startswith("#"):
            continue
        given, expected = line.split("=>")
        for reader in always:
            try:
                got = counted(reader(shlex.split(given))) - always[reader]
                is_right = got == Counter(shlex.split(expected))
            except Refused as error:
                got, is_right = error, "error: " in expected and expected.split("error: ")[1] in str(error)
            if not is_right:
                faults.append(f"{line}\n  {reader.__name__} gives {got}")
    sys.exit("\n".join(faults) or None)


main()
