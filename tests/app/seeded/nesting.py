"""Composes blocks into sequences, branches, loops and functions, with a fault on a path that is surely taken."""

import dataclasses
from collections.abc import Callable

import clean_groups
import clean_items
from model import Item

DEEPEST = 3
COMMON_PARAMETERS = dict(acc="uint acc", gid="int gid", lid="int lid", grp="int grp", zero="int zero",
                         **{"in": "global const int *in"})


@dataclasses.dataclass
class Plant:
    """A fault that is still to be written, and the work-items that must reach it."""
    write: Callable
    witnesses: list[Item]
    collective: bool


def stays_uniform(s, plant):
    """Decides whether a new branch or loop treats a whole group alike."""
    return s.uniform and (plant is not None and plant.collective or s.chance(0.5))


def condition(s, uniform, plant):
    """Returns a condition that holds for the plant's witnesses."""
    data = s.kernel.input
    modulus, limit, half = s.number(2, 3), s.number(15, 85), s.number(0, s.group)
    if uniform:
        choices = [(f"grp % {modulus} == 0", lambda item: item.grp % modulus == 0),
                   (f"in[grp] > {limit}", lambda item: data[item.grp] > limit),
                   (f"in[0] + zero < {limit}", lambda item: data[0] < limit),
                   (f"lid < {s.group} + zero", lambda item: True)]
    else:
        choices = [(f"gid % {modulus} == 0", lambda item: item.gid % modulus == 0),
                   (f"in[gid] > {limit}", lambda item: data[item.gid] > limit),
                   (f"lid < {half}", lambda item: item.lid < half)]
        if plant is None:
            choices.append((f"(acc & {1 << s.number(0, 7)}) != 0", None))
    text, holds = s.pick(*choices)
    if plant is None:
        return text
    outcomes = {holds(item) for item in plant.witnesses}
    if len(outcomes) > 1:
        return "in[grp] >= zero"
    return text if outcomes.pop() else f"!({text})"


def branch(s, plant):
    uniform = stays_uniform(s, plant)
    test, taken = condition(s, uniform, plant), sequence(s.inner(uniform=uniform), plant)
    if s.chance(0.5):
        return f"if ({test}) {{\n{taken}\n}}"
    other = statement(s.inner(uniform=uniform), None)
    return s.pick(f"if ({test}) {{\n{taken}\n}} else {{\n{other}\n}}",
                  f"if (!({test})) {{\n{other}\n}} else {{\n{taken}\n}}")


def loop(s, plant):
    """Returns a loop whose first turn always runs the whole body."""
    uniform = stays_uniform(s, plant)
    turns = s.pick("2", "3 + zero", "1 + in[grp] % 3") if uniform else s.pick("1 + lid % 3", "1 + in[gid] % 3")
    i, body = f"i{s.depth}", sequence(s.inner(uniform=uniform, repeated=True), plant)
    skip = s.pick("", f"if ({i} == 1) continue;")
    stop = s.pick("", f"if ({condition(s, uniform, None)}) break;")
    return s.pick(f"for (int {i} = 0; {i} < {turns}; {i}++) {{\n{skip}\n{body}\n{stop}\n}}",
                  f"{{\nint {i} = 0;\ndo {{\n{skip}\n{body}\n{stop}\n}} while (++{i} < {turns});\n}}",
                  f"{{\nint {i} = -1;\nwhile (++{i} < {turns}) {{\n{skip}\n{body}\n{stop}\n}}\n}}",
                  f"for (int {i} = 1;; {i}++) {{\n{body}\nif ({i} >= {turns}) break;\n}}")


def switch(s, plant):
    uniform = stays_uniform(s, plant)
    selector = "grp" if uniform else "gid"
    labels = {s.number(0, 2)}
    if plant:
        labels = {s.kernel.input[getattr(item, selector)] % 4 for item in plant.witnesses}
    cases = " ".join(f"case {label}:" for label in sorted(labels))
    return f"""switch (in[{selector}] % 4) {{
        {cases}
        {sequence(s.inner(uniform=uniform), plant)}
        {s.pick('break;', 'break;', '')}
        default:
        {statement(s.inner(uniform=False), None)}
        }}"""


def jump(s, plant):
    uniform = stays_uniform(s, plant)
    label = s.name("label")
    if s.chance(0.6):
        body = sequence(s.inner(uniform=uniform), plant)
        return f"if (!({condition(s, uniform, plant)})) goto {label};\n{body}\n{label}:;"
    i, body = f"i{s.depth}", sequence(s.inner(uniform=uniform, repeated=True), plant)
    return f"{{\nint {i} = 0;\n{label}:;\n{body}\nif (++{i} < {'2' if uniform else 'lid % 3'}) goto {label};\n}}"


def call(s, plant):
    inner = s.inner(needs={}, leave="return acc;")
    body = function_body(inner, plant, s.number(1, 2))
    s.needs.update(inner.needs)
    parameters = COMMON_PARAMETERS | inner.needs
    name = s.function("part", f"uint $({', '.join(parameters.values())}) {{\n{body}\nreturn acc;\n}}")
    return f"acc {s.pick('=', '^=')} {name}({', '.join(parameters)});"


def item_block(s):
    return "{\n" + s.pick(*clean_items.BLOCKS)(s) + "\n}"


def filler(s):
    """Returns a block without barriers, or nothing."""
    return item_block(s) if s.chance(0.3) else ""


def statement(s, plant):
    if s.depth < DEEPEST and s.chance((0.65 if plant else 0.4) - 0.12 * s.depth):
        return s.pick(branch, branch, loop, loop, switch, jump, call, call)(s, plant)
    if plant:
        return "{\n" + plant.write(s, lambda: filler(s), *plant.witnesses) + "\n}"
    if s.uniform and s.chance(0.3):
        return "{\n" + s.pick(*clean_groups.BLOCKS)(s, lambda: filler(s)) + "\n}"
    return item_block(s)


def sequence(s, plant, count=None):
    count = count or s.number(1, 2)
    place = s.number(0, count - 1)
    return "\n".join(statement(s, plant if i == place else None) for i in range(count))


def function_body(s, plant, count):
    """Returns a sequence, which may have an early return. Barriers follow that only if whole groups return."""
    if s.chance(0.7):
        return sequence(s, plant, count)
    early, late = (plant, None) if s.chance(0.5) else (None, plant)
    uniform = stays_uniform(s, late)
    return f"""{sequence(s, early, max(count - 1, 1))}
        if (!({condition(s, uniform, late)})) {s.leave}
        {statement(dataclasses.replace(s, uniform=uniform), late)}"""
