"""Prints a HIP program that compares random divergent kernels with a scalar model.

usage: divergent.py SEED COUNT
"""

import random
import sys

MAX_DEPTH = 4


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.sites = 0

    def test(self):
        """A condition that the optimiser cannot decide, true in about one lane of 2 to 5."""
        variable = self.random.choice(["x", "y", "x ^ y", "wave"])
        return f"mix({variable}, {self.random.getrandbits(24)}) % {self.random.randint(2, 5)} == 0"

    def condition(self):
        joint = self.random.choice([None, None, " || ", " && "])
        return joint.join([self.test(), self.test()]) if joint else self.test()

    def ballot(self, counters):
        self.sites += 1
        instance = ", ".join([str(self.sites), *counters])
        target = self.random.choice("xy")
        return [f"{target} = mix({target}, lane.ballot({self.test()}, {{{instance}}}));"]

    def statement(self, depth, counters):
        kinds = ["ballot", "ballot", "update", "leave"]
        if depth < MAX_DEPTH:
            kinds += ["if", "if", "else", "loop", "switch"]
        kind = self.random.choice(kinds)
        if kind == "ballot":
            return self.ballot(counters)
        if kind == "update":
            return [self.random.choice(["x = mix(x, y);", "y += x >> 3;", "{ u64 z = x; x = y; y = z; }"])]
        if kind == "leave":
            # Nothing comes between the test and the jump: which lanes would meet
            # on the way out of a loop is not defined.
            jump = self.random.choice(["return x ^ y"] + ["break", "continue"] * 2 * bool(counters))
            return [f"if ({self.test()} && {self.test()}) {jump};"]
        if kind == "loop":
            i = f"i{depth}"
            head = f"for (u64 {i} = 0, n = mix(x, {depth}) % 5; {i} < n; {i}++) {{"
            return [head, *self.block(depth, [*counters, i]), "}"]
        if kind == "switch":
            cases = [[f"case {value}:", *self.ballot(counters), "break;"] for value in (0, 2, 5)]
            return ["switch (mix(y, 1) % 6) {", *sum(cases, []), "}"]
        lines = [f"if ({self.condition()}) {{", *self.block(depth, counters)]
        if kind == "else":
            lines += ["} else {", *self.block(depth, counters)]
        return [*lines, "}"]

    def block(self, depth, counters):
        statements = [self.statement(depth + 1, counters) for _ in range(self.random.randint(1, 3))]
        return ["  " + line for lines in statements for line in lines]


def main():
    seed, count = map(int, sys.argv[1:])
    generator = Generator(seed)
    print('#include "divergent.h"')
    for index in range(count):
        print(f"struct Case{index} {{")
        print("template <class Lane> BOTH static u64 run(Lane lane, u64 x, u64 y, u64 wave) {")
        print(*generator.block(0, []), *generator.block(0, []), *generator.ballot([]), sep="\n")
        print("return x ^ y;\n}\n};")
    print("int main() {", *(f"compare<Case{index}>({index});" for index in range(count)), sep="\n")
    print('puts("PASS");\n}')


main()
