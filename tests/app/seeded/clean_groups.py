"""Correct statements that all work-items of a group must run together.

A block gets `filler`, which returns other correct statements to put between its phases.
"""

from model import FULL_BARRIER

BLOCKS = []


def block(function):
    BLOCKS.append(function)
    return function


@block
def exchange(s, filler):
    space, element = s.pick("local", "local", "global"), s.pick("uint", "uchar", "ushort", "ulong")
    name, _ = s.shared(space, element)
    base = f"grp * {s.group} + " if space == "global" else ""
    other = s.pick(f"(lid + {s.number(1, 7)}) % {s.group}", f"{s.group - 1} - lid", "0", f"acc % {s.group}")
    return f"""{name}[{base}lid] = ({element}){s.value()};
        {filler()}
        {s.barrier(space)}
        acc += (uint){name}[{base}{other}];
        {s.before_next_turn(space)}"""


@block
def reduction(s, filler):
    name = s.local("uint", s.group)
    return f"""{name}[lid] = {s.value()};
        {s.barrier('local')}
        for (int step = {1 << (s.group - 1).bit_length() >> 1}; step > 0; step >>= 1) {{
        if (lid < step && lid + step < {s.group}) {name}[lid] += {name}[lid + step];
        {s.barrier('local')}
        }}
        acc += {name}[0];
        {s.before_next_turn('local')}"""


@block
def scan(s, filler):
    name = s.local("uint", s.group)
    return f"""{name}[lid] = {s.value()};
        for (int step = 1; step < {s.group}; step *= 2) {{
        {s.barrier('local')}
        uint left = lid >= step ? {name}[lid - step] : 0u;
        {s.barrier('local')}
        {name}[lid] += left;
        }}
        acc += {name}[lid];"""


@block
def swapped_buffers(s, filler):
    front, back = s.local("uint", s.group), s.local("uint", s.group)
    return f"""local uint *from = {front}, *to = {back};
        from[lid] = {s.value()};
        {s.barrier('local')}
        for (int turn = 0; turn < {s.number(1, 3)}; turn++) {{
        to[lid] = from[lid] + from[(lid + 1) % {s.group}];
        local uint *kept = from;
        from = to;
        to = kept;
        {s.barrier('local')}
        }}
        acc += from[lid];"""


@block
def transposed_tile(s, filler):
    columns = s.pick(*(n for n in range(1, s.group + 1) if s.group % n == 0))
    rows = s.group // columns
    name = s.tile(rows, columns + s.number(0, 1))
    return f"""{name}[lid / {columns}][lid % {columns}] = {s.value()};
        {s.barrier('local')}
        {filler()}
        acc += {name}[lid % {rows}][lid / {rows}];
        {s.before_next_turn('local')}"""


@block
def local_atomics(s, filler):
    name = s.local("uint", 2)
    return f"""if (lid == {s.number(0, s.group - 1)}) {name}[0] = {name}[1] = 1u;
        {s.barrier('local')}
        atomic_{s.pick('add', 'max', 'xor')}(&{name}[lid & 1], {s.value()});
        {filler()}
        {s.barrier('local')}
        acc += {name}[{s.number(0, 1)}];
        {s.before_next_turn('local')}"""


@block
def branch_on_a_broadcast(s, filler):
    flag, name = s.local("int", 1), s.local("uint", s.group)
    return f"""if (lid == 0) {flag}[0] = in[gid];
        {s.barrier('local')}
        if ({flag}[0] > {s.number(10, 60)}) {{
        {name}[lid] = {s.value()};
        {s.barrier('local')}
        acc += {name}[{s.group - 1} - lid];
        }}
        {s.before_next_turn('local')}"""


@block
def local_set_in_part(s, filler):
    name = s.local("uint", s.group * 2)
    return f"""{name}[lid * 2] = {s.value()};
        {s.barrier('local')}
        acc += {name}[(lid + 1) % {s.group} * 2];
        {s.before_next_turn('local')}"""


@block
def copy_in(s, filler):
    name = s.local("int", s.group)
    copy = s.pick(f"async_work_group_copy({name}, in + grp * {s.group}, {s.group}, 0)",
                  f"async_work_group_strided_copy({name}, in + grp, {s.group}, {s.groups}, 0)")
    return f"""event_t done = {copy};
        {filler()}
        wait_group_events(1, &done);
        acc += {name}[{s.group - 1} - lid];
        {s.before_next_turn('local')}"""


@block
def two_copies_in(s, filler):
    name = s.local("int", s.group * 2)
    first = f"async_work_group_copy({name}, in, {s.group}, 0)"
    second = f"async_work_group_copy({name} + {s.group}, in + grp * {s.group}, {s.group}, "
    copies = s.pick(f"event_t done = {first};\ndone = {second}done);\nwait_group_events(1, &done);",
                    f"event_t done[2];\ndone[0] = {first};\ndone[1] = {second}0);\nwait_group_events(2, done);")
    return f"{copies}\nacc += {name}[lid * 2] + {name}[lid * 2 + 1];\n{s.before_next_turn('local')}"


@block
def copy_out(s, filler):
    name, target = s.local("uint", s.group), s.buffer("uint", s.items)
    return f"""{name}[lid] = {s.value()};
        {s.barrier('local')}
        event_t done = async_work_group_copy({target} + grp * {s.group}, {name}, {s.group}, 0);
        wait_group_events(1, &done);
        {FULL_BARRIER if s.repeated else ''}"""
