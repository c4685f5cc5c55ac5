"""A generated kernel, its launch, and the scope in which building blocks write their statements.

Every statement may use `gid`, `lid` and `grp` (flat ids from 0), the unsigned `acc` that collects results, the argument
`zero`, and the read-only buffer `in`, which has a number from 0 to 99 for each work-item. A block allocates all other
memory for itself, so blocks can be composed freely without racing with each other.
"""

import dataclasses
import math
import random

# These marks end the lines of a planted fault. They are removed from the source.
HERE = "@here"
OTHER = "@other"

LOCAL_BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
GLOBAL_BARRIER = "barrier(CLK_GLOBAL_MEM_FENCE);"
FULL_BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"

SIZES = dict(char=1, uchar=1, short=2, ushort=2, int=4, uint=4, long=8, ulong=8, float=4,
             uchar4=4, short2=4, int2=8, uint2=8, int4=16, uint4=16, float4=16)
MOST_CONSTANT_ARGUMENTS = 3


@dataclasses.dataclass(frozen=True)
class Item:
    gid: int
    lid: int
    grp: int


@dataclasses.dataclass
class Launch:
    local: list[int]
    groups: list[int]
    offset: list[int] | None

    @property
    def size(self):
        return [local * groups for local, groups in zip(self.local, self.groups)]

    def items(self):
        """Returns the work-items in the order of `gid`."""
        result = []
        for gid in range(math.prod(self.size)):
            rest, lid, grp, lid_step, grp_step = gid, 0, 0, 1, 1
            for local, groups in zip(self.local, self.groups):
                rest, position = divmod(rest, local * groups)
                lid += position % local * lid_step
                grp += position // local * grp_step
                lid_step *= local
                grp_step *= groups
            result.append(Item(gid, lid, grp))
        return result


@dataclasses.dataclass
class Argument:
    """A pointer argument. A buffer without `values` holds zeros."""
    name: str
    space: str
    type: str
    count: int
    bytes: int
    values: list[int] | None = None


@dataclasses.dataclass
class Fault:
    """What Check must report. A race is between one of `lines` and one of `other_lines`."""
    kind: str
    variant: str
    buffer: str | None = None
    # Whether an asynchronous copy makes the faulty access, or one of the two.
    by_copy: bool = False
    lines: list[int] = dataclasses.field(default_factory=list)
    other_lines: list[int] = dataclasses.field(default_factory=list)


class Kernel:
    def __init__(self, seed, rng, launch):
        self.seed = seed
        self.name = f"seed_{seed}"
        self.launch = launch
        self.input = [rng.randrange(100) for _ in range(math.prod(launch.size))]
        self.arguments = [Argument(f"in_{seed}", "global", "int", len(self.input), 4 * len(self.input), self.input)]
        self.definitions = []
        self.local_arrays = []
        self.names = 0
        self.fault = None
        self.source = ""


@dataclasses.dataclass
class Scope:
    """A place in a kernel or in one of its functions."""
    kernel: Kernel
    rng: random.Random
    # The memory that the enclosing function needs, as parameter declarations by name.
    needs: dict[str, str]
    # The statement that returns from the enclosing function.
    leave: str
    # Whether a group's work-items all get here together, so that a barrier is allowed.
    uniform: bool = True
    repeated: bool = False
    depth: int = 0

    @property
    def items(self):
        return len(self.kernel.input)

    @property
    def group(self):
        return math.prod(self.kernel.launch.local)

    @property
    def groups(self):
        return self.items // self.group

    def inner(self, **changes):
        return dataclasses.replace(self, depth=self.depth + 1, **changes)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def number(self, low, high):
        return self.rng.randint(low, high)

    def chance(self, probability):
        return self.rng.random() < probability

    def name(self, stem):
        self.kernel.names += 1
        return f"{stem}{self.kernel.names}_{self.kernel.seed}"

    def define(self, stem, text):
        """Adds a definition before the kernel, with a new name in place of each `$`, and returns that name."""
        name = self.name(stem)
        self.kernel.definitions.append(text.replace("$", name))
        return name

    def function(self, stem, text):
        return self.define(stem, self.pick("", "", "static ", "static inline ") + text.strip())

    def argument(self, space, element, count, size=None, values=None):
        name = self.name(space[0])
        self.kernel.arguments.append(Argument(name, space, element, count, count * (size or SIZES[element]), values))
        self.needs[name] = f"{space} {element} *{name}"
        return name

    def buffer(self, element, count, size=None):
        return self.argument("global", element, count, size)

    def local(self, element, count, size=None):
        """Returns an unset local array, which is either an argument or declared in the kernel."""
        if self.chance(0.3):
            return self.argument("local", element, count, size)
        name = self.name("l")
        self.kernel.local_arrays.append(f"local {element} {name}[{count}];")
        self.needs[name] = f"local {element} *{name}"
        return name

    def tile(self, rows, columns):
        name = self.name("tile")
        self.kernel.local_arrays.append(f"local uint {name}[{rows}][{columns}];")
        self.needs[name] = self.pick(f"local uint (*{name})[{columns}]", f"local uint {name}[{rows}][{columns}]")
        return name

    def constant(self, count):
        """Returns a constant array of `uint`, which is either an argument or a table in the program."""
        values = [self.number(0, 99) for _ in range(count)]
        used = sum(argument.space == "constant" for argument in self.kernel.arguments)
        if used < MOST_CONSTANT_ARGUMENTS and self.chance(0.4):
            return self.argument("constant", "uint", count, values=values)
        return self.define("table", f"constant uint $[{count}] = {{{', '.join(map(str, values))}}};")

    def shared(self, space, element, each=1, size=None):
        """Returns global or local memory with `each` elements for a work-item, and the id that indexes it."""
        if space == "global":
            return self.buffer(element, self.items * each, size), "gid"
        return self.local(element, self.group * each, size), "lid"

    def value(self):
        """Returns an expression of type `uint` that is always defined."""
        return self.pick("acc", f"(acc ^ {self.number(1, 999)}u)", "(acc + (uint)in[gid])", "(uint)(gid + lid)",
                         f"(acc * {self.number(3, 99)}u)", f"(acc >> {self.number(1, 9)})", "rotate(acc, 5u)")

    def barrier(self, space):
        """Returns a barrier that orders the accesses to `space`."""
        statement = FULL_BARRIER if self.chance(0.2) else GLOBAL_BARRIER if space == "global" else LOCAL_BARRIER
        form = self.number(0, 7)
        if form == 0:
            return self.function("sync", f"void $(void) {{\n{statement}\n}}") + "();"
        if form == 1:
            return self.define("SYNC", f"#define $() {statement[:-1]}") + "();"
        return statement

    def before_next_turn(self, space):
        """Returns the barrier that a block needs at its end if a loop repeats it."""
        return self.barrier(space) if self.repeated else ""
