"""Correct statements that a work-item can run alone. Each is meant to tempt a checker to a false alarm."""

BLOCKS = []


def block(function):
    BLOCKS.append(function)
    return function


def own_memory(s, count):
    """Returns statements that point `p` at `count` set elements of the work-item's own, and their address space."""
    space = s.pick("global", "local", "private")
    if space == "private":
        start = f"uint own[{count}];\nprivate uint *p = own;"
    else:
        name, me = s.shared(space, "uint", count)
        start = f"{space} uint *p = " + s.pick(f"{name} + {me} * {count};", f"&{name}[{me} * {count}];")
    return f"{start}\nfor (int i = 0; i < {count}; i++) p[i] = {s.value()} + i;", space


@block
def neighbouring_elements(s):
    element = s.pick("char", "uchar", "short", "ushort", "long")
    name, me = s.shared(s.pick("global", "local"), element)
    return f"{name}[{me}] = ({element})({s.value()} & 127);\nacc += {name}[{me}];"


@block
def neighbouring_bytes_of_a_word(s):
    space, element = s.pick("global", "local"), s.pick("uchar", "ushort")
    name, me = s.shared(space, "uint")
    return f"""{space} {element} *part = ({space} {element} *){name};
        part[{me}] = ({element}){s.value()};
        acc ^= part[{me}];"""


@block
def neighbouring_lanes(s):
    space = s.pick("global", "local")
    lane = s.pick("uint", "uchar", "float")
    name, me = s.shared(space, lane + "4")
    if s.chance(0.6):
        return f"(({space} {lane} *){name})[{me}] = ({lane})({s.value()} & 63);"
    lanes = s.pick(["x", "y", "z", "w"], ["s0", "s1", "s2", "s3"])
    cases = "\n".join(f"case {i}: {name}[{me} / 4].{lanes[i]} = ({lane})(acc & 63); break;" for i in range(4))
    return f"switch ({me} % 4) {{\n{cases}\n}}"


@block
def neighbouring_fields(s):
    record = s.define("Record", "typedef struct { uchar a; uchar b; ushort c; uint d; } $;")
    name, me = s.shared(s.pick("global", "local"), record, size=8)
    return f"""if ({me} % 4 == 0) {name}[{me} / 4].a = (uchar)acc;
        else if ({me} % 4 == 1) ({name} + {me} / 4)->b = (uchar)gid;
        else if ({me} % 4 == 2) {name}[{me} / 4].c = (ushort)acc;
        else {name}[{me} / 4].d = {s.value()};"""


@block
def writes_of_the_same_value(s):
    element, value = s.pick("int", "uchar", "long", "float"), s.number(1, 99)
    name, me = s.shared(s.pick("global", "local"), element)
    second = s.pick("", f"if (in[gid] & 1) {name}[0] = {value} + zero;")
    return f"{name}[{s.pick('0', me + ' / 2')}] = {value};\n{second}"


@block
def global_atomics(s):
    bins = s.number(1, 5)
    name = s.buffer("uint", bins)
    target = s.pick(f"&{name}[in[gid] % {bins}]", f"{name} + gid % {bins}")
    if s.chance(0.3):
        return f"atomic_inc({target});\natomic_{s.pick('add', 'sub')}({name}, 3u);"
    return f"atomic_{s.pick('add', 'sub', 'max', 'min', 'or', 'xor', 'and')}({target}, {s.value()});"


@block
def compare_and_swap(s):
    name = s.buffer("uint", 2)
    first = s.pick("0", "atomic_or(p, 0u)", "atomic_cmpxchg(p, 0u, 0u)", "*p")
    loop = f"""uint seen = {first}, expected;
        do {{
        expected = seen;
        seen = atomic_cmpxchg(p, expected, expected + amount);
        }} while (seen != expected);"""
    if s.chance(0.5):
        return f"volatile global uint *p = {name} + (gid & 1);\nuint amount = {s.value()};\n{loop}"
    add = s.function("add", f"void $(volatile global uint *p, uint amount) {{\n{loop}\n}}")
    return f"{add}(&{name}[gid & 1], {s.value()});"


@block
def pointer_that_comes_back(s):
    start, space = own_memory(s, 2)
    far = s.pick(1, 3, 1000, 1 << 20)
    return start + "\n" + s.pick(f"p += {far} + zero;\np -= {far};\nacc += p[1];",
                                 f"{space} uint *q = p - {far};\nq[{far}] ^= acc;\nacc += *(q + {far} + 1);",
                                 f"{space} uint *q = p + {far};\nacc += q[-{far}];")


@block
def pointer_past_the_end(s):
    count = s.number(1, 4)
    start, space = own_memory(s, count)
    return f"{start}\n{space} uint *end = {s.pick(f'p + {count}', f'&p[{count}]')};\n" + s.pick(
        "while (p != end) acc += *p++;", "while (end > p) acc ^= *--end;", "acc += end[-1] + (uint)(end - p);")


@block
def chosen_pointer(s):
    space = s.pick("global", "local")
    (small, me), (large, _) = s.shared(space, "uint"), s.shared(space, "uint", 3)
    start = f"int wide = in[gid] > {s.number(20, 80)};"
    choose = s.function("choose", f"{space} uint *$(int c, {space} uint *a, {space} uint *b) {{\nreturn c ? a : b;\n}}")
    choice = s.pick(f"{space} uint *p = wide ? {large} : {small};",
                    f"{space} uint *p = {choose}(wide, {large}, {small});",
                    f"{space} uint *p = {small};\nif (wide) p = {large};",
                    f"{space} uint *both[2] = {{{small}, {large}}};\n{space} uint *p = both[wide];")
    return f"{start}\n{choice}\np[wide ? {me} * 3 + 2 : {me}] = {s.value()};"


@block
def pointer_through_functions(s):
    start, space = own_memory(s, 3)
    advance = s.function("advance", f"{space} uint *$({space} uint *p, int n) {{\nreturn p + n;\n}}")
    if s.chance(0.5):
        return f"{start}\n*{advance}(p, 2) += acc;\nacc ^= {advance}({advance}(p, 3), -2)[1];"
    step = s.function("step", f"void $({space} uint **p) {{\n*p = {advance}(*p, 1);\n}}")
    return f"{start}\n{step}(&p);\n{step}(&p);\nacc += *p;"


@block
def pointer_in_a_struct(s):
    start, space = own_memory(s, 3)
    view = s.define("View", f"typedef struct {{ {space} uint *data; long count; }} $;")
    make = s.pick(f"{view} v = {{p, 3}};", f"{view} v;\nv.data = p;\nv.count = 3;",
                  f"{view} w = {{.data = p, .count = 3}};\n{view} v = w;")
    if s.chance(0.5):
        last = s.function("last", f"uint $({view} v) {{\nreturn v.data[v.count - 1];\n}}")
        return f"{start}\n{make}\nacc += {last}(v);"
    last = s.function("last", f"uint $(const {view} *v) {{\nreturn v->data[v->count - 1];\n}}")
    return f"{start}\n{make}\nacc += {last}(&v);"


@block
def pointer_casts(s):
    start, space = own_memory(s, 2)
    return start + "\n" + s.pick(f"acc += (({space} uchar *)p)[7];",
                                 f"(({space} uchar *)p)[5] = 9;\nacc += p[1];",
                                 f"acc += *({space} uint *)(({space} char *)p + 4);",
                                 f"{space} void *any = p;\nacc += (({space} uint *)any)[1];",
                                 f"acc += (({space} int *)p)[1] < 0;")


@block
def wide_cast(s):
    name = s.buffer("uint", s.items * 4)
    return f"""global uint4 *wide = (global uint4 *){name};
        wide[gid] = (uint4)({s.value()}, 1u, 2u, acc);
        acc += {name}[gid * 4 + {s.number(0, 3)}];"""


@block
def vector_loads(s):
    width = s.pick(2, 3, 4, 8)
    start, _ = own_memory(s, width + 1)
    return f"""{start}
        uint{width} v = vload{width}(0, p + 1);
        vstore{width}(v + 1u, 0, p);
        acc += p[{width - 1}] + v.s1;"""


@block
def packed_vectors(s):
    name = s.buffer("float", s.items * 3)
    return f"vstore3((float3)(gid, 1.5f, in[gid]), gid, {name});\nacc += (uint)vload3(gid, {name}).z;"


@block
def swizzles(s):
    name, me = s.shared(s.pick("global", "local"), "uint4")
    return f"""uint4 v = (uint4)(acc, {s.value()}, 3u, 4u);
        v.{s.pick('xz', 'hi', 'odd', 's30')} = v.{s.pick('yx', 'lo', 'ww')};
        {name}[{me}] = v.wzyx;
        {name}[{me}].{s.pick('y', 'w')} += 2u;
        acc += {name}[{me}].{s.pick('x', 'hi.y', 's2')};"""


@block
def constant_table(s):
    count = s.number(1, 9)
    table = s.constant(count)
    return s.pick(f"acc += {table}[acc % {count}];", f"acc += {table}[{count - 1} - gid % {count}];",
                  f"for (constant uint *p = {table}; p < {table} + {count}; p++) acc += *p;")


@block
def array_set_in_part(s):
    count = s.number(3, 8)
    return s.pick(f"""uint a[{count}];
        int n = 1 + in[gid] % {count - 1};
        for (int i = 0; i < n; i++) a[i] = acc + i;
        acc += a[acc % n];""", f"""uint a[{count}][2];
        a[gid % {count}][1] = acc;
        acc += a[gid % {count}][1] >> 1;""", f"""uint a[{count}] = {{acc, 2u}};
        acc += a[gid % {count}];""")


@block
def struct_set_in_part(s):
    record = s.define("Part", "typedef struct { uint set; uint unset; uint list[2]; } $;")
    read = s.function("read", f"uint $({record} r) {{\nreturn r.set + r.list[1];\n}}")
    return f"{record} r;\nr.set = {s.value()};\nr.list[1] = 4u;\n" + s.pick(
        f"acc += {read}(r);", f"{record} copy = r;\nacc += copy.set;", f"{record} *p = &r;\nacc += p->list[1];")


@block
def unset_but_unused(s):
    return s.pick("uint unset;\nuint copy = unset;\ncopy = acc;\nacc += copy;",
                  "uint maybe;\nif (in[gid] & 1) maybe = acc;\nuint copy = maybe;\nif (in[gid] & 1) acc += copy;",
                  "uint4 v;\nv.y = acc;\nuint4 w = v;\nacc += w.y;",
                  "uint a[2], b[2];\na[0] = acc;\nfor (int i = 0; i < 2; i++) b[i] = a[i];\nacc += b[0];",
                  "uint v;\nswitch (gid & 1) {\ncase 0: v = 1u; break;\ndefault: v = acc;\n}\nacc += v;")


@block
def out_parameters(s):
    if s.chance(0.3):
        return f"""float whole;
            float rest = {s.pick('fract', 'modf')}(in[gid] * 0.25f, &whole);
            acc += (uint)whole + (uint)(rest * 4.0f);"""
    split = s.function("split", """int $(uint v, uint *low, uint *high) {
        *low = v & 255;
        if (v & 1) return 0;
        *high = v >> 8;
        return 1;
        }""")
    return f"uint low, high;\nif ({split}({s.value()}, &low, &high)) acc += high;\nacc += low;"


@block
def union_views(s):
    word = s.define("Word", "typedef union { uint whole; uchar bytes[4]; } $;")
    return f"{word} w;\nw.whole = {s.value()};\nw.bytes[gid & 3] = 1;\nacc += w.whole;"


@block
def wrap_around(s):
    return s.pick("acc = acc * 2654435761u + 0xFFFFFFF0u;", "uint u = zero;\nu--;\nacc += u + 2u;",
                  "acc += (uint)((ULONG_MAX - zero) * (ulong)acc >> 40);", "acc += INT_MAX + (uint)gid + 1;",
                  "acc = -acc - 0x80000000u;", "uchar c = 255 - zero;\nc++;\nacc += c;",
                  "short h = SHRT_MAX - zero;\nh += 1;\nacc += h;", "char c = 127 - zero;\nacc += c * c + c;")


@block
def signed_limits(s):
    name, limit = s.pick(("int", "INT"), ("long", "LONG"))
    return s.pick(f"{name} v = {limit}_MAX - gid;\nacc += (uint)(v + gid);",
                  f"{name} v = {limit}_MAX - 1 + zero;\nv++;\nacc += (uint)-v;",
                  f"{name} v = {limit}_MIN + gid;\nv -= gid;\nacc += (uint)v;",
                  f"{name} v = {limit}_MIN / 2 + zero;\nacc += (uint)(v * 2);",
                  f"{name} v = -1 + zero;\nacc += (uint)(v - {limit}_MAX);",
                  "int v = 46340 + zero;\nacc += v * v;", "acc += (uint)((long)INT_MAX * (gid + 2));",
                  "acc += add_sat(INT_MAX, gid);")


@block
def guarded_division(s):
    operator = s.pick("/", "%")
    return "int d = in[gid] % 3;\n" + s.pick(
        f"if (d != 0) acc += 100 {operator} d;", f"acc += d ? acc {operator} d : 7u;",
        f"acc += d && 100 {operator} d > 40;", f"acc {operator}= max(d, 1);",
        f"acc += !d || gid {operator} d;", "acc += 1.0f / d > 0.75f;")


@block
def short_circuit(s):
    return f"int i = gid + {s.number(1, 5)};\n" + s.pick(
        f"if (i < {s.items} && in[i] > 50) acc++;", f"if (i >= {s.items} || in[i] > 50) acc += 3u;",
        f"acc += i < {s.items} ? in[i] : 0;", f"acc += sizeof(in[i + {s.items}]);",
        f"global const int *p = i < {s.items} ? in + i : 0;\nif (p && *p > 50) acc++;")


@block
def side_effects_in_indices(s):
    start, _ = own_memory(s, 3)
    following = s.function("following", "int $(int *i) {\nreturn (*i)++;\n}")
    return f"{start}\nint k = 0;\n" + s.pick(
        "p[k++] += 1u;\np[k++] ^= acc;\np[k++]++;", "p[++k] = acc;\np[++k] *= 3u;", "p[k += 2] -= acc;",
        f"k = 2;\np[{following}(&k)] += 5u;", "*p++ += 1u;\n*++p += 2u;\np -= 2;") + "\nacc += p[2] + k;"


@block
def access_in_a_macro(s):
    start, _ = own_memory(s, 4)
    at = s.define("AT", "#define $(p, row, column) (p)[(row) * 2 + (column)]")
    swap = s.define("SWAP", "#define $(a, b) do { uint t = (a); (a) = (b); (b) = t; } while (0)")
    return f"{start}\n{swap}({at}(p, 1, 1), {at}(p, 0, gid & 1));\nacc += {at}(p, 1, 1);"
