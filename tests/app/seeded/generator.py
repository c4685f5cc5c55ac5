"""Makes the kernel of a seed. An odd seed has exactly one fault, and an even seed has none."""

import math
import random

import faults_memory  # noqa: F401
import faults_order  # noqa: F401
import faults_values  # noqa: F401
import nesting
from faults import RECIPES
from model import HERE, OTHER, Fault, Kernel, Launch, Scope

LARGEST_GROUP = 64
MOST_ITEMS = 256

# Odd seeds take the recipes in turn, so a short run of seeds has every recipe.
ROTA = [recipe for turn in range(max(r.share for r in RECIPES)) for recipe in RECIPES if turn < recipe.share]


def choose_launch(rng, partner):
    while True:
        dimensions = rng.choice([1, 1, 2, 2, 3])
        local = [rng.choice([1, 2, 2, 3, 4, 4, 5, 8, 16, 32, 33, 64]) for _ in range(dimensions)]
        groups = [rng.randint(1, 4) for _ in range(dimensions)]
        group, count = math.prod(local), math.prod(groups)
        if group > LARGEST_GROUP or group * count > MOST_ITEMS:
            continue
        if (partner == "same" and group == 1) or (partner == "other" and count == 1):
            continue
        return Launch(local, groups, [rng.choice([0, 1, 7, 1000]) for _ in local] if rng.random() < 0.25 else None)


def choose_witnesses(rng, launch, partner):
    items = launch.items()
    first = rng.choice([items[0], items[-1], rng.choice(items), rng.choice(items)])
    if partner is None:
        return [first]
    return [first, rng.choice([i for i in items if i != first and (i.grp == first.grp) == (partner == "same")])]


def flat_id(dimensions, position, size):
    text = position.format(dimensions - 1)
    for dimension in reversed(range(dimensions - 1)):
        text = f"({text}) * {size}({dimension}) + {position.format(dimension)}"
    return text


def kernel_text(kernel, body, ending):
    dimensions = len(kernel.launch.local)
    parameters = ["int zero", "global const int *in"]
    parameters += [f"{argument.space} {argument.type} *{argument.name}" for argument in kernel.arguments[1:]]
    return "\n".join([
        *kernel.definitions,
        f"kernel void {kernel.name}({', '.join(parameters)}) {{",
        *kernel.local_arrays,
        f"const int gid = {flat_id(dimensions, 'get_global_id({0}) - get_global_offset({0})', 'get_global_size')};",
        f"const int lid = {flat_id(dimensions, 'get_local_id({0})', 'get_local_size')};",
        f"const int grp = {flat_id(dimensions, 'get_group_id({0})', 'get_num_groups')};",
        "uint acc = in[gid];", body, ending, "}"])


def lay_out(kernel, text):
    """Indents the text as the kernel's source, and turns its marks into the fault's line numbers."""
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        if HERE in line:
            kernel.fault.lines.append(len(lines) + 1)
        if OTHER in line:
            kernel.fault.other_lines.append(len(lines) + 1)
        line = line.replace(HERE, "").replace(OTHER, "")
        lines.append("    " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    kernel.source = "\n".join(lines) + "\n"


def generate(seed):
    rng = random.Random(seed)
    recipe = ROTA[seed // 2 % len(ROTA)] if seed % 2 else None
    kernel = Kernel(seed, rng, choose_launch(rng, recipe and recipe.partner))
    plant = None
    if recipe:
        kernel.fault = Fault(recipe.kind, recipe.write.__name__)
        plant = nesting.Plant(recipe.write, choose_witnesses(rng, kernel.launch, recipe.partner), recipe.collective)
    scope = Scope(kernel, rng, needs={}, leave="return;")
    result = scope.buffer("uint", scope.items)
    body = nesting.function_body(scope, plant, rng.randint(1, 3) if plant else rng.randint(3, 6))
    lay_out(kernel, kernel_text(kernel, body, f"{result}[gid] = acc;"))
    return kernel
