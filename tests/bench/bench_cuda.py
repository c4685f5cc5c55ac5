#!/usr/bin/env python3
"""Holds the times of translated CUDA kernels against those of `nvcc -O3`, on an NVIDIA GPU.

Both are medians of device times, over the same launches and zeros as data.
"""
import argparse
import json
import sys
import tempfile
from pathlib import Path

from comparisons import Failure, attempt, duration, run_kiln, timed, verdict

SOURCE = Path(__file__).resolve().parent / "cuda" / "kernels.cu"


def against_nvcc(options, scratch, line):
    name, *numbers = line.split()
    n, *sizes, peer = map(int, numbers)
    buffers = {"in": {"type": "float", "shape": [n * n]},
               "out": {"type": "float", "shape": [1 if name == "reduction" else n * n]}}
    path = scratch / f"{name}.kiln"
    path.write_text(json.dumps({
        "format": 1, "programs": {"main": {"sources": [str(SOURCE)]}}, "buffers": buffers,
        "steps": [{"launch": name, "global": sizes[:2], "local": sizes[2:], "args": ["in", "out", n]}]}))
    own = run_kiln(options, "bench", path)[0]["kernels"][0]["median_ns"]
    return verdict(f"{name} takes {duration(own / 1e9)}, and nvcc's {duration(peer / 1e9)}: a ratio of {own / peer:.2f}",
                   "at most 1.1", own <= 1.1 * peer)


def compare_all(options, scratch):
    for command in (["nvcc", "-O3", "-std=c++17", "-arch=native", SOURCE, "-o", scratch / "peer"], [scratch / "peer"]):
        done = timed(command)[0]
        if done.returncode:
            raise Failure(f"{command[0]} exited with {done.returncode}.\n{done.stderr[-2000:]}")
    return all([attempt(lambda line=line: against_nvcc(options, scratch, line)) for line in done.stdout.splitlines()])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cli")
    parser.add_argument("--device", default="gpu", help="a device, as kiln-cli selects it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if attempt(lambda: compare_all(options, Path(scratch))) else 1


if __name__ == "__main__":
    sys.exit(main())
