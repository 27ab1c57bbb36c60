"""Checks one CUDA test program, as `RUN: %fixture [OPTION...]`.

It ports the program, and requires that
  - the findings match the FINDING lines, with no other warning or error;
  - the output matches the CHECK lines (DUAL lines in dual style), if any;
  - an unrelated file with no CUDA in it is not changed, and no unrelated file
    that reuses the program's names changes its port;
  - a second port changes nothing, and `check` on the output is clean;
  - the output compiles for gfx90a and gfx1100, and prints PASS on both.

A test in a folder of its own is the file main.cu, with its other files beside it
or below it; their directives are read from main.cu.
"""

import argparse
import filecmp
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

HARNESS = Path(__file__).parent
HEADERS = ["matrices.h", "check.h", "expect.h"]
TARGETS = os.environ.get("WAVELIFT_TEST_TARGETS", "gfx90a gfx1100").split()
KEYWORDS = set("""
    alignas alignof and asm auto bool break case catch char class const const_cast constexpr continue
    decltype default delete do double dynamic_cast else enum explicit extern false float for friend goto
    if inline int long mutable namespace new noexcept not nullptr operator or private protected public
    register reinterpret_cast return short signed sizeof static static_assert static_cast struct switch
    template this throw true try typedef typeid typename union unsigned using virtual void volatile
    while xor own
""".split())
DIRECTIVE = re.compile(r"^\s*// (RUN|DEFINE|REQUIRES|(CHECK|DUAL|FINDING)(-[A-Z]+(-\d+)?)?):.*$", re.M)


def run(*command, status=0, text=None):
    """Runs a command that must exit with `status`, and returns all that it prints."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=text, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          encoding="utf-8", errors="replace")
    if done.returncode != status:
        sys.exit(f"$ {shlex.join(words)}\n{done.stdout}exit status {done.returncode}, not {status}")
    return done.stdout


def file_check(test, prefix, text, *options):
    """Returns whether the test has any line with the prefix."""
    if not re.search(rf"// {prefix}(-[A-Z]+(-\d+)?)?:", test.read_text()):
        return False
    run("FileCheck", test, f"--check-prefix={prefix}", *options, text=text)
    return True


def files_in(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in found if path.parts[0] != ".wavelift-state")


def stage(test, folder):
    """Copies the program without its directives, so that no check matches itself."""
    if test.stem == "main":
        shutil.copytree(test.parent, folder, ignore=shutil.ignore_patterns("lit.local.cfg"))
    folder.mkdir(exist_ok=True)
    (folder / test.name).write_text(DIRECTIVE.sub("", test.read_text()))
    for header in HEADERS:
        if any(f'"{header}"' in (folder / name).read_text() for name in files_in(folder)):
            shutil.copy(HARNESS / header, folder)


def check_findings(test, options, source, output):
    findings = run("wavelift", "port", source, "-o", output, *options.port, status=options.status)
    unexpected = "error: " if options.any_warning else "(warning|error): "
    is_listed = file_check(test, "FINDING", findings, "--implicit-check-not={{" + unexpected + "}}")
    if not is_listed and re.search(unexpected, findings):
        sys.exit(f"{findings}the test expects none of these findings")


def check_text(test, style, output):
    others = [name for name in files_in(output)
              if name.parts[0] not in (test.name, *HEADERS, "wavelift")]
    text = "".join((output / name).read_text() for name in [test.name, *others])
    file_check(test, "CHECK" if style == "hip" else "DUAL", text)


def check_second_port(options, output):
    again = output.with_name(output.name + "-again")
    run("wavelift", "port", output, "-o", again, *options.port, status=options.status)
    names = files_in(output)
    if names != files_in(again) or filecmp.cmpfiles(output, again, names, shallow=False)[0] != names:
        sys.exit(run("diff", "-ru", "-x", ".wavelift-state", output, again, status=1)
                 + "a second port changed the output")
    run("wavelift", "check", output, *options.port, status=int(options.status != 0))


def add_unrelated_files(source, folder):
    """Gives the program's names other meanings, in a host file and in a device file."""
    text = "".join((source / name).read_text() for name in files_in(source))
    text = re.sub(r'//.*|"(\\.|[^"\\])*"|^\s*#.*', "", text, flags=re.M)
    names = sorted(set(re.findall(r"\b[A-Za-z][A-Za-z0-9_]*", text)) - KEYWORDS)
    toolkit = re.compile(r"(make_)?(cu|nv|nccl|hip|wavelift)|warpSize", re.I)
    names = [name for name in names if not toolkit.match(name)]
    folder.mkdir()
    (folder / "host.cpp").write_text("".join(
        f"namespace n{i} {{ struct {name} {{ int a, b, c = 1; }}; {name} own = {{1}}; }}\n"
        for i, name in enumerate(names)))
    kinds = ["typedef ::float4 {};", "typedef ::__half {};", "::__half2 {};", "struct {} {{ int own = 1; }};"]
    (folder / "device.cu").write_text("#include <cuda_fp16.h>\n" + "".join(
        f"namespace n{i}_{j} {{ {kind.format(name)} }}\n"
        for i, name in enumerate(names) if not name.isupper() for j, kind in enumerate(kinds)))


def check_unrelated_files(options, source, output):
    larger, ported = Path(f"{output}-larger"), Path(f"{output}-larger-ported")
    shutil.copytree(source, larger)
    add_unrelated_files(source, larger / "unrelated")
    run("wavelift", "port", larger, "-o", ported, *options.port, "--fail-on=never")
    run("diff", "-u", larger / "unrelated/host.cpp", ported / "unrelated/host.cpp")
    for name in files_in(source):
        run("diff", "-u", output / name, ported / name)


def check_program(options, style, output):
    sources = [output / name for name in files_in(output) if name.suffix in (".cu", ".hip", ".cpp")]
    flags = ["-std=c++17", f"-I{output}", *shlex.split(options.flags)]
    if style == "dual":
        flags += [f"-I{output}/wavelift/forward", f"--include={output}/wavelift/cuda_to_hip.h"]
    targets = [target for target in TARGETS if target != "gfx942" or not options.textures]
    if options.compile_only:
        for source in sources:
            run("clang++", "-x", "hip", f"--rocm-path={os.environ['ROCM_PATH']}", *flags,
                *(f"--offload-arch={target}" for target in targets), "-c", source, "-o", output / "a.o")
        return
    printed = run("wavelift", "run", *(f"--arch={target}" for target in targets), *flags, *sources)
    if len(re.findall(r"^PASS$", printed, re.M)) != len(targets):
        sys.exit(f"{printed}the program did not print PASS at both widths")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("test", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--style", default=os.environ.get("WAVELIFT_TEST_STYLE", "hip"),
                        choices=["hip", "dual", "both"])
    parser.add_argument("--compile-only", action="store_true", help="do not run the output")
    parser.add_argument("--text-only", action="store_true", help="do not compile the output")
    parser.add_argument("--textures", action="store_true", help="leave out gfx942, which has none")
    parser.add_argument("--status", type=int, default=0, help="the exit status of `port`")
    parser.add_argument("--any-warning", action="store_true", help="for a generated program")
    parser.add_argument("--flags", default="", help="for the compiler or `run`, as --flags='...'")
    options, rest = parser.parse_known_args()
    options.text_only |= options.status != 0

    shutil.rmtree(options.scratch, ignore_errors=True)
    options.scratch.mkdir(parents=True)
    source = options.scratch / "cuda"
    stage(options.test, source)
    for style in ["hip", "dual"] if options.style == "both" else [options.style]:
        options.port = [f"--style={style}", *rest]
        output = options.scratch / style
        check_findings(options.test, options, source, output)
        check_text(options.test, style, output)
        check_unrelated_files(options, source, output)
        check_second_port(options, output)
        if not options.text_only:
            check_program(options, style, output)


if __name__ == "__main__":
    main()
