"""Uses of unset values, signed overflow and division by zero."""

from faults import describe, fault
from model import HERE


def use_unset(s, filler, start, value):
    """Returns `start`, and a use of `value`, perhaps after a copy. The use is the faulty line."""
    way = s.pick("direct", "direct", "copied", "computed", "returned")
    if way == "returned":
        value = s.function("same", "uint $(uint v) {\nreturn v;\n}") + f"({value})"
    elif way == "computed":
        value = f"{value} + {s.number(1, 9)}u"
    if way != "direct":
        start, value = f"{start}\nuint carried = {value};\n{filler()}", "carried"
    use = s.pick("condition", "index", "global store", "local store")
    describe(s, way, use)
    if use == "condition":
        return f"{start}\nif ({value} > 40u) {{{HERE}\n{s.buffer('uint', s.items)}[gid] = 1u;\n}}"
    if use == "index":
        return f"{start}\n{s.buffer('uint', s.items * 2)}[gid * 2 + ({value} & 1)] = 1u;{HERE}"
    name, me = s.shared(use.split()[0], "uint")
    return f"{start}\n{name}[{me}] = {value};{HERE}"


@fault("uninitialized", share=2)
def unset_scalar(s, filler, victim):
    others = f"gid != {victim.gid}"
    if s.chance(0.3):
        fill = s.function("fill", "void $(int wanted, uint *result) {\nif (wanted) *result = 5u;\n}")
        return use_unset(s, filler, f"uint u;\n{fill}({others}, &u);", "u")
    setting = s.pick("", f"if ({others}) u = acc;", f"for (int i = 0; i < ({others}); i++) u = acc;")
    return use_unset(s, filler, f"uint u;\n{setting}", "u")


@fault("uninitialized")
def unset_element(s, filler, victim):
    count = s.number(2, 7)
    start = f"uint a[{count}];\nfor (int i = 0; i < {count - 1}; i++) a[i] = acc;"
    return use_unset(s, filler, start, f"a[gid == {victim.gid} ? {count - 1} : 0]")


@fault("uninitialized")
def unset_field(s, filler, victim):
    record = s.define("Part", "typedef struct { uint set; uint unset; } $;")
    start = f"{record} r;\nr.set = acc;\nif (gid != {victim.gid}) r.unset = 1u;"
    more, value = s.pick(("", "r.unset"), (f"{record} copy = r;", "copy.unset"), (f"{record} *p = &r;", "p->unset"))
    return use_unset(s, filler, f"{start}\n{more}", value)


@fault("uninitialized")
def unset_lane(s, filler, victim):
    start = f"uint4 v;\nv.x = acc;\nv.y = 1u;\nv.w = 2u;\nif (gid != {victim.gid}) v.z = 3u;"
    more, value = s.pick(("", "v.z"), ("uint4 w = v;", "w.s2"), ("uint2 w = v.hi;", "w.x"))
    return use_unset(s, filler, f"{start}\n{more}", value)


@fault("uninitialized", collective=True, share=2)
def unset_local_memory(s, filler, victim):
    name = s.local("uint", s.group)
    start = f"if (gid != {victim.gid}) {name}[lid] = acc;\n{s.barrier('local')}"
    return use_unset(s, filler, start, f"{name}[(lid + 1) % {s.group}]") + "\n" + s.before_next_turn("local")


def arithmetic(s, element, start, statement):
    """Returns a statement on the variable `v`, either in place or in a function."""
    if s.chance(0.3):
        compute = s.function("compute", f"{element} $({element} v) {{\n{statement}{HERE}\nreturn v;\n}}")
        return f"acc += (uint){compute}({start});"
    return f"{element} v = {start};\n{statement}{HERE}\nacc += (uint)v;"


@fault("overflow", share=5)
def signed_overflow(s, filler, victim):
    element, limit, root = s.pick(("int", "INT", "46341"), ("int", "INT", "46341"), ("long", "LONG", "3037000500L"))
    high, low = f"{limit}_MAX", f"{limit}_MIN"
    extreme, statement = s.pick(
        (high, "v = v + 1;"), (f"{high} - 5", "v += 6;"), (low, "v = v + -1;"), (low, "v = v - 1;"),
        (high, "v = -2 - v;"), (f"{low} + 2", "v -= 3;"), (root, "v = v * v;"), (f"{high} / 441 + 1", "v *= 441;"),
        (low, "v = v * -1;"), (high, "v++;"), (high, "++v;"), (low, "v--;"), (low, "v = -v;"), (high, None))
    statement = statement or "v = " + s.define("TWICE", "#define $(x) ((x) + (x))") + "(v);"
    describe(s, element, statement)
    return arithmetic(s, element, f"gid == {victim.gid} ? {extreme} : in[gid]", statement)


@fault("division_by_zero", share=3)
def zero_divisor(s, filler, victim):
    element, operator = s.pick("int", "int", "uint", "long", "ulong", "short", "uchar"), s.pick("/", "%")
    describe(s, element, operator)
    divisor = s.pick(f"gid - {victim.gid}", f"in[gid] - {s.kernel.input[victim.gid]}", "zero")
    statement = s.pick(f"v = 100 {operator} v;", f"{element} n = 100; n {operator}= v; v = n;")
    return arithmetic(s, element, f"({element})({divisor})", statement)
