"""NumPy's half of test_numpy.

`write FOLDER` saves arrays and a workspace that reads them, and prints the flags that make kiln-cli save them again.
`check FOLDER` compares what it saved with what NumPy expects.
"""

import json
import os
import sys

import numpy as np

SCALARS = dict(char="i1", uchar="u1", short="i2", ushort="u2", int="i4", uint="u4", long="i8", ulong="u8",
               half="f2", float="f4", double="f8")
SOURCE = """
typedef struct { char tag; float3 pos; ulong id; } Body;
typedef struct { short n; struct { uchar a; int b; } pairs[2]; float m[2][3]; int3 cells[2]; } Nested;
typedef struct __attribute__((packed)) { uchar a; uint b; } Packed;
kernel void touch(global Body *body, global Nested *nested, global Packed *packed) {
    size_t i = get_global_id(0);
    body[i].pos.z = 5; body[i].id = 6; nested[i].pairs[1].b = 7; nested[i].m[1][0] = 8; packed[i].b = 9;
}
"""
BODY = [("id", "u8"), ("tag", "i1"), ("pos", "f4", (3,))]
NESTED = [("n", "i2"), ("pairs", [("a", "u1"), ("b", ">i4")], (2,)), ("m", "f4", (2, 3)),
          ("cells", [("x", "i4"), ("y", "i4"), ("z", "i4")], (2,))]
# The size and the offsets that OpenCL C gives them.
LAYOUTS = dict(body=(48, dict(tag=0, pos=16, id=32)), nested=(80, dict(n=0, pairs=4, m=20, cells=48)),
               packed=(5, dict(a=0, b=1)))


def fill(array, random):
    if array.dtype.names:
        for name in array.dtype.names:
            fill(array[name], random)
    elif array.dtype.kind == "b":
        array[...] = random.integers(0, 2, array.shape)
    elif array.dtype.kind in "iu":
        info = np.iinfo(array.dtype)
        array[...] = random.integers(info.min, info.max, array.shape, array.dtype.newbyteorder("="), endpoint=True)
    elif array.dtype.kind == "c":
        array[...] = random.normal(size=array.shape) + 1j * random.normal(size=array.shape)
    else:
        array[...] = random.normal(size=array.shape)
        array.flat[:3] = np.nan, -np.inf, np.finfo(array.dtype).max


def cases():
    """Yields a name, the buffer's type or None, and an array."""
    random = np.random.default_rng(1)

    def array(shape, dtype, order="C"):
        made = np.zeros(shape, dtype, order)
        fill(made, random)
        return made

    for scalar, code in SCALARS.items():
        yield f"own_{scalar}", None, array((2, 3, 4), ">" + code, "F")
        for i, lanes in enumerate(("", 2, 3, 4, 8, 16)):
            shape = (3, 5, lanes) if lanes else (3, 5)
            yield f"a_{scalar}{lanes}", f"{scalar}{lanes}", array(shape, "<>"[i % 2] + code, "CF"[i // 3])
    yield "flags", None, array(9, bool)
    yield "waves", None, array((2, 3), "c8", "F")
    yield "long_waves", "double2", array(4, ">c16")
    yield "body", "Body", array(6, BODY)
    yield "nested", "Nested", array((2, 3), np.dtype(NESTED, align=True), "F")
    yield "packed", "Packed", array(6, np.dtype([("a", "u1"), ("b", "u4")], align=True))
    yield "own_record", None, array(4, np.dtype(NESTED, align=True))


def is_plain(array):
    return array.dtype.kind in "iuf"


def write():
    buffers, flags = {}, []
    for name, kind, array in cases():
        np.save(f"{name}.npy", array)
        buffers[name] = {"init": {"file": f"{name}.npy"}, **({"type": kind} if kind else {})}
        flags.append(f"--save {name}={name}.out.npy")
        if is_plain(array) and array.ndim == 2:
            np.savetxt(f"{name}.txt", array, "%d" if array.dtype.kind in "iu" else "%.18e", header="from savetxt")
            buffers[f"{name}_text"] = {"type": kind, "init": {"file": f"{name}.txt"}}
            flags.append(f"--save {name}_text={name}.out.csv")
    with open("k.cl", "w") as file:
        file.write(SOURCE)
    with open("w.kiln", "w") as file:
        json.dump({"format": 1, "programs": {"main": {"sources": ["k.cl"]}}, "buffers": buffers,
                   "steps": [{"launch": "touch", "global": [6], "args": list(LAYOUTS)}]}, file)
    print(*flags)


def assert_same(actual, expected, place):
    assert actual.shape == expected.shape, (place, actual.shape)
    if expected.dtype.names:
        assert set(actual.dtype.names) == set(expected.dtype.names), (place, actual.dtype)
        for name in expected.dtype.names:
            assert_same(actual[name], expected[name], f"{place}.{name}")
    else:
        assert actual.dtype == expected.dtype.newbyteorder("="), (place, actual.dtype)
        np.testing.assert_array_equal(actual, expected, place)


def check():
    arrays = {name: array for name, _, array in cases()}
    arrays["body"]["pos"][:, 2] = 5
    arrays["body"]["id"] = 6
    arrays["nested"]["pairs"]["b"][..., 1] = 7
    arrays["nested"]["m"][..., 1, 0] = 8
    arrays["packed"]["b"] = 9
    arrays["flags"] = arrays["flags"].astype("u1")
    for name, array in arrays.items():
        if array.dtype.kind == "c":
            array = np.stack([array.real, array.imag], -1)
        saved = np.load(f"{name}.out.npy")
        assert_same(saved, array, name)
        if name in LAYOUTS:
            offsets = {field: entry[1] for field, entry in saved.dtype.fields.items()}
            assert (saved.itemsize, offsets) == LAYOUTS[name], (name, saved.dtype)
        if name.startswith("a_") and array.ndim == 2:
            assert_same(np.loadtxt(f"{name}.out.csv", saved.dtype, delimiter=","), array, f"{name} as text")
    print(len(arrays), "arrays agree")


os.chdir(sys.argv[2])
{"write": write, "check": check}[sys.argv[1]]()
