#!/usr/bin/env python3
"""Holds `test` against a PyOpenCL and NumPy script, and the way to Python and back against a copy.

The test is the softmax example's three variants at 20 sizes. Both commands run by turns, with warm driver caches.
Kiln's warm time is what a second round of the sizes adds to the command. As at a second Test in the window, the driver is
then loaded and the references are known.

The way to Python and back is the time that `run` spends planning an input that is a Python function's own argument. That
includes filling the argument, and storing the result where the worker maps it. Python's start, measured with an array of
one element, is taken off. The copy is NumPy's, into new memory. The shortest times count, since a virtual machine's first touch of a
page can take 20 times as long.
"""
import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from comparisons import Failure, attempt, duration, run_kiln, timed, verdict

EXAMPLE = Path(__file__).resolve().parents[2] / "resources" / "examples" / "softmax"
SIZES = [(h, w) for h in (1, 7, 64, 257) for w in (1, 127, 129, 1000, 4099)]
TURNS = 11
PEER = """
import json, sys
import numpy as np, pyopencl as cl
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from reference import softmax
device = next(d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == sys.argv[2])
context = cl.Context([device])
queue = cl.CommandQueue(context)
program = cl.Program(context, open(sys.argv[1] + "/softmax.cl").read()).build()
simple, vector, grouped = program.softmax_simple, program.softmax_vector, program.softmax_grouped
flags, random = cl.mem_flags.COPY_HOST_PTR, np.random.default_rng(1)
for h, w in json.loads(sys.argv[3]):
    x = random.random((h, w), np.float32) * 16 - 8
    expected, source = softmax(x), cl.Buffer(context, flags, hostbuf=x)
    for kernel, sizes, more in ((simple, ((h,), None), ()), (vector, ((h,), None), ()),
                                (grouped, ((h * 128,), (128,)), (cl.LocalMemory(512),))):
        y = np.zeros_like(x)
        out = cl.Buffer(context, flags, hostbuf=y)
        kernel(queue, *sizes, source, out, np.int32(w), *more)
        cl.enqueue_copy(queue, y, out)
        assert np.allclose(y, expected, rtol=2e-5, atol=0)
"""


def against_script(options):
    flags = [word for h, w in SIZES for word in ("--size", f"H={h},W={w}")]
    turns = []
    for _ in range(1 + TURNS):  # The first warms the caches.
        answer, own = run_kiln(options, "test", EXAMPLE / "softmax.kiln", *flags)
        warm = run_kiln(options, "test", EXAMPLE / "softmax.kiln", *flags, *flags)[1] - own
        done, peer = timed([sys.executable, "-c", PEER, EXAMPLE, answer["device"]["name"], json.dumps(SIZES)])
        if done.returncode:
            raise Failure(done.stderr[-2000:])
        turns.append((own, warm, peer))
    own, warm, peer = map(statistics.median, zip(*turns[1:]))
    return verdict(f"3 variants at {len(SIZES)} sizes: the script takes {duration(peer)}, the whole `test` command "
                   f"{own / peer:.2f} of that, and a warm test {warm / peer:.2f}", "at most 0.5", 2 * warm <= peer)


def against_copy(options, scratch):
    (scratch / "same.py").write_text("def same(a):\n    return a\n")
    floats = {"type": "float", "shape": ["N"]}
    (scratch / "w.kiln").write_text(json.dumps({"format": 1, "params": {"N": 1}, "buffers": {
        "a": floats | {"init": {"fill": 1}}, "b": floats | {"init": {"python": "same.py:same"}}}}))

    def planning(count):
        spans = run_kiln(options, "run", scratch / "w.kiln", "--set", f"N={count}")[0]["host"]
        return sum(span["end_ns"] - span["start_ns"] for span in spans
                   if span["kind"] == "plan" or span["name"] == "data files") / 1e9

    array, turns = np.ones(1 << 28, np.float32), []
    for _ in range(TURNS):
        own = planning(array.size) - planning(1)
        start = time.perf_counter()
        copy = array.copy()
        turns.append((own, time.perf_counter() - start))
        del copy
    own, peer = map(min, zip(*turns))
    return verdict(f"1 GiB to Python and back takes {duration(own)} and a copy {duration(peer)}, "
                   f"a ratio of {own / peer:.2f}", "at most 2", own <= 2 * peer)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cli")
    parser.add_argument("--device", help="a device, as kiln-cli selects it")
    options = parser.parse_args()
    os.environ["KILN_PYTHON"] = sys.executable
    with tempfile.TemporaryDirectory() as scratch:
        results = [attempt(lambda: against_script(options)), attempt(lambda: against_copy(options, Path(scratch)))]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
