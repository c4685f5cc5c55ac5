#!/usr/bin/env python3
"""Holds Kiln's generators and its CSV reader against NumPy, by turns in one run.

usage: bench_numpy.py KILN_CLI [--count N] [--rows N]

Kiln's wall time is that of its own spans for planning and generating, which for a table includes sending it to the worker.
Its processor time is that of the whole run, less that of a run that fills the same buffer with zeros. On a busy machine,
only the processor times mean anything.
"""
import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

TURNS = 5


def processor_time(who):
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


def run_kiln(cli, folder, buffer):
    """The wall and processor seconds of a run with this one buffer."""
    (folder / "w.kiln").write_text(json.dumps({"format": 1, "buffers": {"a": buffer}}))
    before = processor_time(resource.RUSAGE_CHILDREN)
    done = subprocess.run([cli, "run", folder / "w.kiln", "--json", "--device", "cpu"], capture_output=True, check=False)
    used = processor_time(resource.RUSAGE_CHILDREN) - before
    answer = json.loads(done.stdout)
    if answer["status"] != "ok":
        sys.exit(f"The benchmark went wrong: {answer['message']}")
    spans = [span for span in answer["host"] if span["kind"] in ("plan", "generate")]
    return sum(span["end_ns"] - span["start_ns"] for span in spans) / 1e9, used


def run_numpy(work):
    start, before = time.perf_counter(), processor_time(resource.RUSAGE_SELF)
    work()
    return time.perf_counter() - start, processor_time(resource.RUSAGE_SELF) - before


def compare(name, cli, folder, buffer, work, target):
    zeros = {key: value for key, value in buffer.items() if key != "init"}
    turns = [(*run_kiln(cli, folder, buffer), run_kiln(cli, folder, zeros)[1], *run_numpy(work)) for _ in range(TURNS)]
    wall, used, idle, their_wall, their_used = map(statistics.median, zip(*turns))
    holds = wall <= target * their_wall
    print(f"{name}: {wall * 1e3:.0f} ms against {their_wall * 1e3:.0f} ms; "
          f"processor time {(used - idle) * 1e3:.0f} ms against {their_used * 1e3:.0f} ms")
    print(f"Ratio {wall / their_wall:.2f}; the target is at most {target}: {'holds' if holds else 'MISSED'}\n")
    return holds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cli")
    parser.add_argument("--count", type=int, default=100_000_000)
    parser.add_argument("--rows", type=int, default=500_000)
    options = parser.parse_args()
    floats = {"type": "float", "shape": [options.count]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cases = [
            ("range", floats | {"init": {"range": [0, 1]}}, lambda: numpy.arange(options.count, dtype="f4"), 0.5),
            ("2*i+1", floats | {"init": {"expr": "2*i+1"}}, lambda: 2 * numpy.arange(options.count, dtype="f4") + 1, 0.5),
        ]
        numbers = numpy.random.default_rng(1).uniform(-1000, 1000, (options.rows, 10))
        for number, spelling in enumerate(("%.6g", "%.18e", "%d")):
            path = folder / f"{number}.csv"
            numpy.savetxt(path, numbers, spelling, ",")
            cases.append((f"CSV of {spelling}", {"type": "float", "shape": numbers.shape, "init": {"file": path.name}},
                          lambda path=path: numpy.loadtxt(path, "f4", delimiter=","), 1))
        results = [compare(name, options.cli, folder, buffer, work, target) for name, buffer, work, target in cases]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
