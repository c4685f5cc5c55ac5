"""Accesses that are out of bounds or misaligned. Only the victim makes one; the others stay in their own slots."""

from faults import describe, fault
from model import HERE


def slots(s, space, width=1, spare=0):
    """Makes an array of `uint` with `width` elements a slot, and `spare` more at its end.

    Returns its name, the statements that set the work-item's slot, that slot's index, and the number of slots.
    """
    if space == "global":
        return s.buffer("uint", s.items * width + spare), "", "gid", s.items
    if space == "local":
        name = s.local("uint", s.group * width + spare)
        return name, f"for (int i = 0; i < {width}; i++) {name}[lid * {width} + i] = acc;", "lid", s.group
    count = s.number(2, 6)
    if space == "constant":
        return s.constant(count * width + spare), "", f"gid % {count}", count
    name = s.name("own")
    return name, f"uint {name}[{count * width + spare}] = {{acc}};", f"gid % {count}", count


def outside(s, space, count):
    """Returns the type and the value of an index outside an array of `count` elements."""
    if space == "global" and s.chance(0.1):
        return "long", s.pick("(1L << 32)", "(1L << 36)", "-(1L << 33)")
    return "int", s.pick(count, count, count, -1, -1, count + s.number(1, 40), -s.number(2, 40), count + 20000,
                         1 << 24, -(1 << 22))


def stray_index(s, victim, space, me, count):
    index_type, index = outside(s, space, count)
    return f"{index_type} at = gid == {victim.gid} ? {index} : {me};"


def choose_access(s):
    """Returns an address space, and a format that reads or writes an lvalue there."""
    space = s.pick("global", "global", "local", "private", "constant")
    writes = ["{} = acc;", "{} = acc;", "{} += 3u;", "{}++;"]
    return space, "acc += {};" if space == "constant" or s.chance(0.45) else s.pick(*writes)


@fault("out_of_bounds", share=3)
def index(s, filler, victim):
    space, access = choose_access(s)
    name, start, me, count = slots(s, space)
    pointer = f"{space} uint *"
    way = s.pick("plain", "macro", "arithmetic", "stepped", "cast")
    describe(s, space, way, buffer=name)
    before, place = "", f"{name}[at]"
    if way == "macro":
        place = s.define("AT", "#define $(p, i) (p)[i]") + f"({name}, at)"
    elif way == "arithmetic":
        before, place = f"{pointer}p = {name} + 5;", "(*(p + at - 5))"
    elif way == "stepped":
        before, place = f"{pointer}p = &{name}[1];\np += at;\np--;", "(*p)"
    elif way == "cast":
        place = f"(({space} uchar *){name})[at * 4 + {s.number(0, 3)}]"
    return f"{start}\n{stray_index(s, victim, space, me, count)}\n{before}\n{filler()}\n{access.format(place)}{HERE}"


@fault("out_of_bounds", share=3)
def travelled_pointer(s, filler, victim):
    space, access = choose_access(s)
    name, start, me, count = slots(s, space)
    pointer = f"{space} uint *"
    way = s.pick("passed", "passed", "returned", "chosen", "struct", "array")
    describe(s, space, way, buffer=name)
    start += "\n" + stray_index(s, victim, space, me, count)
    use = access.format("p[at]") + HERE
    if way == "passed":
        touch = s.function("touch", f"uint $({pointer}p, long at, uint acc) {{\n{use}\nreturn acc;\n}}")
        return f"{start}\nacc = {touch}({name}, at, acc);"
    if way == "returned":
        advance = s.function("advance", f"{pointer}$({pointer}p, long n) {{\nreturn p + n;\n}}")
        return f"{start}\n{pointer}p = {advance}({name}, at);\n{access.format('(*p)')}{HERE}"
    if way == "struct":
        view = s.define("View", f"typedef struct {{ long count; {pointer}data; }} $;")
        return f"{start}\n{view} v = {{{count} + zero, {name}}};\n{filler()}\n{access.format('v.data[at]')}{HERE}"
    decoy, decoy_start, decoy_me, _ = slots(s, space)
    start += f"\n{decoy_start}\nif (gid != {victim.gid}) at = {decoy_me};"
    if way == "chosen":
        return f"{start}\n{pointer}p = gid == {victim.gid} ? {name} : {decoy};\n{use}"
    start += f"\n{pointer}both[2] = {{{decoy}, {name} + zero}};"
    return f"{start}\n{pointer}p = both[gid == {victim.gid}];\n{use}"


@fault("out_of_bounds", share=2)
def vector_access(s, filler, victim):
    space, access = choose_access(s)
    width = s.pick(2, 3, 4, 8)
    # With spare elements, the vector just after the last slot starts inside the array and ends outside it.
    name, start, me, count = slots(s, space, width, s.pick(0, width - 1))
    reads = access.startswith("acc")
    describe(s, space, "vload" if reads else "vstore", buffer=name)
    use = f"acc += vload{width}(at, {name}).s0;" if reads else f"vstore{width}((uint{width})(acc), at, {name});"
    return f"{start}\n{stray_index(s, victim, space, me, count)}\n{use}{HERE}"


@fault("out_of_bounds")
def wider_element(s, filler, victim):
    name = s.buffer("uint", s.items * 4 + s.number(0, 3))
    describe(s, buffer=name)
    use = s.pick("uint4 v = wide[at];{}\nacc += v.x + v.w;", "wide[at] = (uint4)(acc);{}").format(HERE)
    return f"global uint4 *wide = (global uint4 *){name};\n{stray_index(s, victim, 'global', 'gid', s.items)}\n{use}"


@fault("out_of_bounds")
def struct_field(s, filler, victim):
    space = s.pick("global", "local")
    record = s.define("Record", "typedef struct { uint a; uint b; } $;")
    name, me = s.shared(space, record, size=8)
    describe(s, space, buffer=name)
    use = s.pick(f"{name}[at].b = acc;", f"({name} + at)->a = acc;", f"{name}[at] = r;")
    count = s.items if space == "global" else s.group
    return f"{record} r = {{acc, 1u}};\n{stray_index(s, victim, space, me, count)}\n{use}{HERE}"


@fault("out_of_bounds")
def one_turn_too_many(s, filler, victim):
    name, count = s.name("own"), s.number(1, 6)
    describe(s, buffer=name)
    return f"""uint {name}[{count}] = {{0}};
        for (int i = 0; i < {count} + (gid == {victim.gid}); i++)
        {s.pick(f'{name}[i] = acc;', f'acc += {name}[i];')}{HERE}
        acc += {name}[0];"""


@fault("out_of_bounds")
def atomic(s, filler, victim):
    space = s.pick("global", "local")
    name, start, me, count = slots(s, space)
    describe(s, space, buffer=name)
    use = s.pick("atomic_inc({});", "atomic_add({}, 2u);", "atomic_xchg({}, acc);", "atomic_cmpxchg({}, 0u, 1u);")
    target = s.pick(f"&{name}[at]", f"{name} + at")
    return f"{start}\n{stray_index(s, victim, space, me, count)}\n{use.format(target)}{HERE}"


@fault("out_of_bounds", collective=True)
def async_copy(s, filler, victim):
    near, far = s.local("uint", s.group), s.buffer("uint", s.items)
    space, inward = s.pick("global", "local"), s.chance(0.5)
    describe(s, space, "inward" if inward else "outward", buffer=far if space == "global" else near)
    s.kernel.fault.by_copy = True
    stray = f"grp == {victim.grp}"
    if space == "global":
        near_start, far_start = near, f"{far} + ({stray} ? {s.items + s.pick(0, 1 << 20)} : grp * {s.group})"
    else:
        near_start, far_start = f"{near} + ({stray} ? {s.pick(1, -1, 5000)} : 0)", f"{far} + grp * {s.group}"
    ends = f"{near_start}, {far_start}" if inward else f"{far_start}, {near_start}"
    return f"""{near}[lid] = acc;
        {s.barrier('local')}
        event_t done = async_work_group_copy({ends}, {s.group}, 0);{HERE}
        wait_group_events(1, &done);
        {s.before_next_turn('local')}
        {s.before_next_turn('global')}"""


@fault("misaligned", share=3)
def shifted_pointer(s, filler, victim):
    space, access = choose_access(s)
    name, start, me, _ = slots(s, space, 8)
    # Only a global buffer is sure to start on the boundary of a type that is wider than its elements.
    wide = [("ulong", 4), ("uint4", s.pick(4, 8))] if space == "global" else []
    element, shift = s.pick(("uint", s.number(1, 3)), ("ushort", 1), *wide)
    describe(s, space, element)
    if element == "uint4":
        access = s.pick("uint4 v = {}; acc += v.x + v.w;", "{} = (uint4)(acc);")
    return f"""{start}
        {space} uchar *bytes = ({space} uchar *)({name} + {me} * 8) + (gid == {victim.gid} ? {shift} : 0);
        {space} {element} *p = ({space} {element} *)bytes;
        {access.format(s.pick('(*p)', 'p[0]'))}{HERE}"""
