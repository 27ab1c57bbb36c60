"""Plays random histories of a project and its port, against a simple model.

Each line of each file has a name. Upstream changes a line's value, and a hand
edit adds a comment to a line. So the model of an output file is upstream's text,
ported, with the comments on their lines. The simulated user settles a conflict
from what is in the output alone, as a person would.
"""

import collections
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

LINES = 10
CONFLICT = ".wavelift-conflict"
NAMES = ["a.cu", "b.cu", "c.cu", "d", "d/e.cu", "d/f/g.cu", "h/a.cu", "h/notes", "h"]
seen = collections.Counter()


def files_below(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def name_of(line):
    return line.split()[1]


def comments_in(text):
    return {(name_of(line), comment) for line in text.splitlines() if line.startswith("int ")
            for comment in re.findall(r" /\*\d+\*/", line)}


def with_comments(text, comments):
    return "".join(line.split(" /*")[0] + "".join(sorted(c for name, c in comments if name == name_of(line))) + "\n"
                   for line in text.splitlines())


class History:
    def __init__(self, folder, shim, seed):
        self.random = random.Random(seed)
        self.source, self.output, self.shim = folder / "in", folder / "out", shim
        self.source.mkdir(parents=True)
        self.count = 0
        self.comments = set()
        self.log = []
        for _ in range(4):
            self.create()

    def fresh(self):
        self.count += 1
        return self.count

    def upstream_file(self):
        return self.random.choice(files_below(self.source))

    def free_name(self):
        path = self.source / self.random.choice(NAMES)
        if path.exists() or any(above.is_file() for above in path.parents):
            return None
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def prune(self):
        for path in sorted(self.source.rglob("*"), reverse=True):
            if path.is_dir() and not any(path.iterdir()):
                path.rmdir()

    def ported_files(self):
        return [path for path in files_below(self.output)
                if ".wavelift-" not in str(path.relative_to(self.output))]

    # What upstream does.

    def create(self):
        if path := self.free_name():
            number = self.fresh()
            path.write_text("#include <cuda_runtime.h>\n" + "".join(f"int v{number}_{line} = 0;\n"
                                                                    for line in range(LINES)))

    def edit(self):
        path = self.upstream_file()
        lines = path.read_text().splitlines(keepends=True)
        at = self.random.randrange(1, 5)
        lines[at] = f"int {name_of(lines[at])} = {self.random.randrange(3)};\n"
        path.write_text("".join(lines))

    def rename(self):
        old = self.upstream_file()
        if new := self.free_name():
            old.rename(new)
            self.prune()

    def swap(self):
        one, other, aside = self.upstream_file(), self.upstream_file(), self.source / "aside"
        if one != other:
            one.rename(aside), other.rename(one), aside.rename(other)

    def delete(self):
        if len(files_below(self.source)) > 2:
            self.upstream_file().unlink()
            self.prune()

    def change_mode(self):
        self.upstream_file().chmod(self.random.choice([0o644, 0o755, 0o600, 0o640]))

    # What people do to the output.

    def edit_by_hand(self):
        if self.output.exists() and self.ported_files():
            path = self.random.choice(self.ported_files())
            text = path.read_text()
            comment = (name_of(text.splitlines()[self.random.randrange(1, 7)]), f" /*{self.fresh()}*/")
            self.comments.add(comment)
            path.write_text(with_comments(text, comments_in(text) | {comment}))

    def clone(self):
        """As after `git commit -a`: neither conflict files nor empty folders arrive."""
        if self.port().returncode < 2:
            for path in sorted(self.output.rglob("*"), reverse=True):
                if path.name.endswith(CONFLICT) and "<<<<<<<" in path.read_text():
                    path.unlink()
                    seen["conflicts lost in a clone"] += 1
                elif path.is_dir() and not any(path.iterdir()):
                    path.rmdir()

    def resolve(self, shown):
        path = shown.with_name(shown.name.removesuffix(CONFLICT))
        text = shown.read_text()
        comments = comments_in(text) | (comments_in(path.read_text()) if path.is_file() else set())
        text = re.sub(r"(?s)<<<<<<<.*?=======\n|>>>>>>>[^\n]*\n", "", text)
        if path.is_file():
            names = set(map(name_of, text.splitlines()))
            self.held |= {each for each in comments if each[0] not in names}
            path.write_text(with_comments(text, comments))
        else:
            self.held |= comments
        shown.unlink()
        seen["conflicts"] += 1

    def take_away(self, path):
        """The user keeps the file's edits in mind, and makes them again later."""
        for each in files_below(path) if path.is_dir() else [path]:
            self.held |= comments_in(each.read_text())
            each.unlink()

    # Ports.

    def start(self, *flags, kill_at=0):
        faults = {"LD_PRELOAD": self.shim, "FAULT": "kill", "FAULT_AT": str(kill_at),
                  "ASAN_OPTIONS": "verify_asan_link_order=0", "TMPDIR": str(self.source.parent)}
        return subprocess.Popen(["wavelift", "port", self.source, "-o", self.output, "-q", "--no-cache", *flags],
                                text=True, stderr=subprocess.PIPE, env={**os.environ, **(faults if kill_at else {})})

    def finish(self, process):
        errors = process.communicate()[1]
        self.log.append(f"status {process.returncode}: {errors}")
        if process.returncode in (1, 2):
            assert re.search("clash with|move (it|them|this) away|is stale", errors), errors
        else:
            assert process.returncode in (0, -9), errors
        seen["renames followed"] += errors.count("went with it")
        return subprocess.CompletedProcess([], process.returncode, stderr=errors)

    def port(self, *flags):
        return self.finish(self.start(*flags))

    def killed_port(self):
        seen["kills"] += self.finish(self.start(kill_at=self.random.randrange(1, 60))).returncode < 0

    def overlapping_ports(self):
        for process in [self.start(kill_at=self.random.choice([0, 0, self.random.randrange(1, 60)]))
                        for _ in range(3)]:
            self.finish(process)

    def settle(self):
        """Does what the port asks for, until it asks for nothing. Then all must be there."""
        self.held = set()
        for _ in range(20):
            result = self.port()
            orphans = re.findall(r"'([^']*)' is gone upstream", result.stderr)
            if result.returncode == 0 and not orphans:
                break
            if result.returncode == 1:
                assert self.port("--verify-up-to-date").returncode == 1
            if result.returncode == 2:
                self.take_away(Path(re.search("'([^']*)'", result.stderr)[1]))
            for name in orphans:
                self.take_away(self.output / name)
                seen["orphans"] += 1
            for shown in self.output.rglob("*" + CONFLICT):
                self.resolve(shown)
        else:
            raise AssertionError("the port never settles")
        for path in self.ported_files():
            text = path.read_text()
            path.write_text(with_comments(text, comments_in(text) | self.held))
        self.compare()

    def compare(self):
        expected = {}
        for path in files_below(self.source):
            text = path.read_text()
            text = text.replace("cuda_runtime", "hip/hip_runtime") if path.suffix == ".cu" else text
            expected[path.relative_to(self.source)] = (with_comments(text, self.comments), path.stat().st_mode)
        found = {path.relative_to(self.output): (path.read_text(), path.stat().st_mode) for path in self.ported_files()}
        assert found == expected, [(name, found.get(name), expected.get(name))
                                   for name in {*found, *expected} if found.get(name) != expected.get(name)]
        self.comments = {each for text, _ in found.values() for each in comments_in(text)}
        assert not list(self.output.rglob(".wavelift-staging-*"))
        assert self.port("--verify-up-to-date").returncode == 0

    def play(self, steps):
        weights = {self.create: 2, self.edit: 8, self.rename: 3, self.swap: 1, self.delete: 1, self.change_mode: 2,
                   self.edit_by_hand: 9, self.clone: 1, self.port: 4, self.killed_port: 5,
                   self.overlapping_ports: 1, self.settle: 1}
        for step in self.random.choices(list(weights), list(weights.values()), k=steps) + [self.settle]:
            self.log.append(step.__name__)
            step()
            kept = {each for path in files_below(self.output) for each in comments_in(path.read_text())}
            assert self.comments <= kept, f"lost: {self.comments - kept}"


def main(scratch, shim, first, count):
    os.umask(0o022)
    for seed in range(int(first), int(first) + int(count)):
        folder = Path(scratch, f"history-{seed}").resolve()
        shutil.rmtree(folder, ignore_errors=True)
        history = History(folder, shim, seed)
        try:
            history.play(60)
        except AssertionError:
            print(f"seed {seed}:", *history.log, sep="\n")
            raise
        shutil.rmtree(folder)
    print(dict(seen))
    assert len(+seen) == 5, "the histories are too tame"


main(*sys.argv[1:])
