"""Races and divergent barriers."""

from faults import describe, fault
from model import FULL_BARRIER, GLOBAL_BARRIER, HERE, LOCAL_BARRIER, OTHER


def zeroed(s, space, element):
    """Returns memory with an element for each work-item, and the statements that make all of it safe to read."""
    name, _ = s.shared(space, element)
    describe(s, space, element, buffer=name)
    if space == "global":
        return name, ""
    return name, f"{s.before_next_turn(space)}\n{name}[lid] = 0;\n{s.barrier(space)}"


def conflict(s, filler, space, first, second):
    """Returns two unordered accesses to one element, by two work-items."""
    way = s.pick("writes", "one line", "read", "function", "update", "overlap", "atomic write", "atomic read")
    describe(s, way)
    element = "uint" if way.startswith(("atomic", "overlap")) else s.pick("uint", "uchar", "short", "long", "float")
    name, start = zeroed(s, space, element)
    me, at, own = ("gid", first.gid, second.gid) if space == "global" else ("lid", first.lid, second.lid)
    place = f"{name}[{at}]"
    if way == "one line":
        return f"{start}\n{name}[gid == {second.gid} ? {at} : {me}] = 1 + ({me} == {own});{HERE}{OTHER}"
    if way == "update":
        return f"{start}\nif (gid == {first.gid} || gid == {second.gid}) {place} += 1;{HERE}{OTHER}"
    one, two = f"{place} = 1;{HERE}", f"{place} = 2;{OTHER}"
    if way == "read":
        two = f"acc += (uint){place};{OTHER}"
    elif way == "function":
        put = s.function("put", f"void $({space} {element} *p, int value) {{\n*p = value;{OTHER}\n}}")
        two = f"{put}(&{place}, 2);"
    elif way == "overlap":
        two = f"(({space} uchar *){name})[{at * 4 + s.number(0, 3)}] = 2;{OTHER}"
    elif way == "atomic write":
        two = f"atomic_add(&{place}, 5u);{OTHER}"
    elif way == "atomic read":
        one, two = f"acc += {place};{HERE}", f"atomic_inc(&{place});{OTHER}"
    accesses = [f"if (gid == {first.gid}) {one}", f"if (gid == {second.gid}) {two}"]
    s.rng.shuffle(accesses)
    return f"{start}\n{accesses[0]}\n{filler()}\n{accesses[1]}"


@fault("race", partner="same", collective=True, share=2)
def conflict_in_local_memory(s, filler, first, second):
    return conflict(s, filler, "local", first, second)


@fault("race", partner="same", share=2)
def conflict_in_a_group(s, filler, first, second):
    return conflict(s, filler, "global", first, second)


@fault("race", partner="other", share=2)
def conflict_across_groups(s, filler, first, second):
    return conflict(s, filler, "global", first, second)


def unordered_exchange(s, space, between):
    name, start = zeroed(s, space, s.pick("uint", "uchar", "long"))
    base = f"grp * {s.group} + " if space == "global" else ""
    accesses = [f"{name}[{base}lid] = 1 + lid;{HERE}",
                f"acc += (uint){name}[{base}(lid + {s.number(1, s.group - 1)}) % {s.group}];{OTHER}"]
    s.rng.shuffle(accesses)
    return f"{start}\n{accesses[0]}\n{between}\n{accesses[1]}"


@fault("race", partner="same", collective=True, share=2)
def missing_barrier(s, filler, first, second):
    skipped = f"if (zero) {FULL_BARRIER}"
    fence = "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
    return unordered_exchange(s, s.pick("local", "local", "global"), s.pick(filler(), "", skipped, fence))


@fault("race", partner="same", collective=True)
def wrong_fence(s, filler, first, second):
    return unordered_exchange(s, *s.pick(("global", LOCAL_BARRIER), ("local", GLOBAL_BARRIER)))


@fault("race", partner="other", collective=True)
def barrier_across_groups(s, filler, first, second):
    name, _ = zeroed(s, "global", "uint")
    return f"""{name}[gid] = 1 + gid;{HERE}
        {s.barrier('global')}
        acc += {name}[gid == {first.gid} ? {second.gid} : gid];{OTHER}"""


@fault("race", partner="same", collective=True)
def read_before_the_wait(s, filler, first, second):
    name, start = zeroed(s, "local", "int")
    s.kernel.fault.by_copy = True
    return f"""{start}
        event_t done = async_work_group_copy({name}, in + grp * {s.group}, {s.group}, 0);{OTHER}
        acc += {name}[{s.pick('lid', f'{s.group - 1} - lid')}];{HERE}
        wait_group_events(1, &done);"""


def dividing(s, first, second):
    """Returns a condition that holds for one of two work-items of a group, and not for the other."""
    choices = [f"gid == {first.gid}", f"lid != {first.lid}", f"lid < {max(first.lid, second.lid)}"]
    values = s.kernel.input[first.gid], s.kernel.input[second.gid]
    if values[0] != values[1]:
        choices.append(f"in[gid] > {min(values)}")
    return s.pick(*choices)


def marked_barrier(s):
    return s.pick(LOCAL_BARRIER, GLOBAL_BARRIER, FULL_BARRIER) + HERE


@fault("barrier_divergence", partner="same", collective=True, share=2)
def barrier_in_a_branch(s, filler, first, second):
    test, barrier = dividing(s, first, second), marked_barrier(s)
    return s.pick(f"if ({test}) {{\n{filler()}\n{barrier}\n}}",
                  f"int chosen = {test};\nif (chosen) {{\nacc++;\n}} else {{\n{barrier}\n}}",
                  f"if ({test}) {{\nacc++;\n{barrier}\n}} else {{\n{barrier}\nacc += 2u;\n}}",
                  f"switch ((int)({test})) {{\ncase 1:\n{barrier}\nbreak;\ndefault:\nacc++;\n}}")


@fault("barrier_divergence", partner="same", collective=True)
def return_before_a_barrier(s, filler, first, second):
    return f"if ({dividing(s, first, second)}) {s.leave}\n{filler()}\n{marked_barrier(s)}"


@fault("barrier_divergence", partner="same", collective=True)
def unequal_turns(s, filler, first, second):
    test, barrier = dividing(s, first, second), marked_barrier(s)
    return s.pick(f"for (int i = 0; i < {s.number(0, 2)} + ({test}); i++) {{\nacc += i;\n{barrier}\n}}",
                  f"for (int i = 0; i < 3; i++) {{\nif (i == 1 && {test}) break;\n{barrier}\n}}",
                  f"for (int i = 0; i < 2; i++) {{\nif (i == 1 && {test}) continue;\n{barrier}\n}}")


@fault("barrier_divergence", partner="same", collective=True)
def barrier_in_a_function(s, filler, first, second):
    test, barrier = dividing(s, first, second), marked_barrier(s)
    if s.chance(0.5):
        return s.function("sync", f"void $(int skip) {{\nif (skip) return;\n{barrier}\n}}") + f"({test});"
    sync = s.function("sync", f"int $(void) {{\n{barrier}\nreturn 1;\n}}")
    return s.pick(f"if ({test}) {sync}();", f"acc += {test} && {sync}();", f"acc += {test} ? {sync}() : 0;")
