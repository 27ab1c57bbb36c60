"""Works out what a kernel gives by CUDA's rules. It shares nothing with wavelift.

Warps have 32 lanes. A block runs in lock step, with all reads of a statement before its writes,
which is what the author of a missing barrier meant. A kernel that has no one result is Undefined.
"""

import operator

OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_, "|": operator.or_,
    "^": operator.xor, "<<": operator.lshift, ">>": operator.rshift, "==": operator.eq,
    "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
    "/": lambda a, b: int(a / b), "%": lambda a, b: a - int(a / b) * b, "min": min, "max": max,
}
UNARY = {"-": operator.neg, "!": operator.not_, "~": operator.invert, "__popc": int.bit_count}
ATOMICS = {"atomicAdd": operator.add, "atomicMax": max, "atomicXor": operator.xor}
SOURCE_LANES = {"__shfl_sync": lambda lane, by: by % 32, "__shfl_xor_sync": operator.xor,
                "__shfl_down_sync": operator.add, "__shfl_up_sync": operator.sub}
MOST_TRIPS = 400


class Undefined(Exception):
    pass


class Array:
    def __init__(self, cells, is_written_globally=False):
        self.cells = cells
        self.users = {} if is_written_globally else None

    def __add__(self, offset):
        return Pointer(self, offset)

    def use(self, index, thread, how):
        """Only reads, or only one kind of atomic, may come from several threads in global memory."""
        if not 0 <= index < len(self.cells):
            raise Undefined("out of bounds")
        if self.users is None:
            return
        threads, ways = self.users.setdefault(index, (set(), set()))
        threads.add(thread)
        ways.add(how)
        if len(threads) > 1 and (len(ways) > 1 or how == "store"):
            raise Undefined("a race in global memory")


class Pointer(tuple):
    def __new__(cls, array, offset):
        return super().__new__(cls, (array, offset))

    def __add__(self, offset):
        return Pointer(self[0], self[1] + offset)


class Block:
    """Values are lists, with an entry for each of the threads `here`."""

    def __init__(self, functions, index, blocks, shape):
        width, rows = shape
        count = width * rows
        self.functions, self.index, self.shared = functions, index, {}
        self.alive = set(range(count))
        self.common = {"threadIdx.x": [t % width for t in range(count)],
                       "threadIdx.y": [t // width for t in range(count)]}
        for name, value in [("blockIdx.x", index), ("gridDim.x", blocks), ("blockDim.x", width),
                            ("blockDim.y", rows), ("warpSize", 32), ("true", 1), ("false", 0)]:
            self.common[name] = [value] * count
        self.names, self.jumps = {}, {}

    def places(self, element, here, how):
        found = [
            start + index for start, index in zip(self.value(element[1], here), self.value(element[2], here))
        ]
        for thread, (array, index) in zip(here, found):
            array.use(index, (self.index, thread), how)
        return found

    def number(self, here, number):
        return [number] * len(here)

    def name(self, here, name):
        values = self.names.get(name) or self.common[name]
        return [values[thread] for thread in here]

    def element(self, here, *element):
        found = [array.cells[index] for array, index in self.places((0, *element), here, "load")]
        if None in found:
            raise Undefined("an unset slot")
        return found

    def unary(self, here, op, operand):
        return [*map(UNARY[op], self.value(operand, here))]

    def operate(self, op, left, right):
        found = [*map(OPERATORS[op], left, right)]
        if op in "+-*" and found and isinstance(found[0], int) and max(map(abs, found)) >= 1 << 31:
            raise Undefined("an overflow")
        return found

    def binary(self, here, op, left, right):
        if op in ("&&", "||"):
            rest = ("unary", "!", ("unary", "!", right))
            return self.choice(here, left, *((rest, ("number", 0)) if op == "&&" else (("number", 1), rest)))
        return self.operate(op, self.value(left, here), self.value(right, here))

    def split(self, test, here):
        holds = self.value(test, here)
        return [t for t, yes in zip(here, holds) if yes], [t for t, yes in zip(here, holds) if not yes]

    def choice(self, here, test, *arms):
        found = {}
        for threads, arm in zip(self.split(test, here), arms):
            found.update(zip(threads, self.value(arm, threads)))
        return [found[thread] for thread in here]

    def set(self, name, here, values):
        held = self.names.setdefault(name, [None] * len(self.common["true"]))
        for thread, value in zip(here, values):
            held[thread] = value

    def assign(self, here, op, target, source):
        values = self.value(source, here)
        if op:
            values = self.operate(op, self.value(target, here), values)
        if target[0] == "name":
            self.set(target[1], here, values)
            return values
        stored = {}
        for (array, index), value in zip(self.places(target, here, "store"), values):
            if stored.setdefault((array, index), value) != value:
                raise Undefined("two stores at once")
            array.cells[index] = value
        return values

    def collective(self, here, name, masks, values, operands=None):
        held = dict(zip(here, values))
        found = []
        for at, (thread, mask) in enumerate(zip(here, masks)):
            first, lane = thread // 32 * 32, thread % 32
            if at == 0 or (first, mask) != (here[at - 1] // 32 * 32, masks[at - 1]):
                members = [t for t in range(first, first + 32) if mask >> t % 32 & 1 and t in self.alive]
                if any(t not in held for t in members):
                    raise Undefined("a lane of the mask is elsewhere")
                votes = sum(1 << t % 32 for t in members if held[t])
            if operands is None:
                found.append({"__ballot_sync": votes, "__any_sync": votes != 0,
                              "__all_sync": votes.bit_count() == len(members)}[name])
                continue
            source = SOURCE_LANES[name](lane, operands[at])
            source = first + source if 0 <= source < 32 else thread
            if source not in members:
                raise Undefined("a shuffle from an absent lane")
            found.append(held[source])
        return found

    def call(self, here, name, arguments):
        if name in ATOMICS:
            places = self.places(arguments[0][2], here, name)
            for (array, index), value in zip(places, self.value(arguments[1], here)):
                if array.cells[index] is None:
                    raise Undefined("an unset slot")
                array.cells[index] = ATOMICS[name](array.cells[index], value)
            return [None] * len(here)
        values = [self.value(each, here) for each in arguments]
        if name in self.functions:
            return self.enter(name, here, values)
        if name.startswith("__syncthreads") and len(here) != len(self.alive):
            raise Undefined("a barrier that some threads miss")
        if name.startswith("__sync"):
            return [sum(map(bool, *values)) if values else None] * len(here)
        if name.endswith("_sync"):
            return self.collective(here, name, *values)
        return [*map(UNARY.get(name) or OPERATORS[name], *values)]

    def value(self, node, here):
        return getattr(self, node[0])(here, *node[1:]) if here else []

    def enter(self, name, here, arguments):
        parameters, body = self.functions[name]
        outer = self.names, self.jumps
        self.names, self.jumps = {}, {"return": [], "is_kernel": not outer[1]}
        for parameter, values in zip([*parameters, "return"], [*arguments, [None] * len(here)]):
            self.set(parameter, here, values)
        self.run(body, here)
        results = self.name(here, "return")
        self.names, self.jumps = outer
        return results

    def loop(self, here, test, step, body):
        outer = dict(self.jumps)
        self.jumps["break"] = []
        for _ in range(MOST_TRIPS):
            here, ended = self.split(test, here)
            self.jumps["break"] += ended
            if not here:
                left, self.jumps = sorted(self.jumps["break"]), outer
                return left
            self.jumps["continue"] = []
            here = self.run(step, sorted(self.run(body, here) + self.jumps["continue"]))
        raise Undefined("too many trips")

    def run(self, node, here):
        """Gives the threads that go on to the next statement."""
        if not here:
            return here
        if node[0] == "block":
            for each in node[1]:
                here = self.run(each, here)
        elif node[0] == "if":
            then, otherwise = self.split(node[1], here)
            here = sorted(self.run(node[2], then) + self.run(node[3], otherwise))
        elif node[0] == "loop":
            here = self.loop(here, *node[1:])
        elif node[0] == "shared":
            array = self.shared.setdefault(id(node), Array([None] * node[2]))
            self.set(node[1], here, [array + 0] * len(here))
        elif node[0] == "jump":
            for result in node[2]:
                self.set("return", here, self.value(result, here))
            self.jumps[node[1]].extend(here)
            if node[1] == "return" and self.jumps["is_kernel"]:
                self.alive -= set(here)
            here = []
        else:
            self.value(node, here)
        return here


def launch(functions, name, blocks, shape, arguments):
    threads = [*range(shape[0] * shape[1])]
    for index in range(blocks):
        Block(functions, index, blocks, shape).enter(name, threads,
                                                     [[each] * len(threads) for each in arguments])
