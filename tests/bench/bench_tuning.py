#!/usr/bin/env python3
"""Tunes the matmul example with Kiln and with Kernel Tuner, and holds Kiln's guided search against its exhaustive one.

usage: bench_tuning.py KILN_CLI [--platform WORD] [--size N] [--keep FOLDER]

It needs kernel-tuner and pyopencl from PyPI. Every search starts with empty caches. The winners are then timed by turns
through PyOpenCL, so neither tuner judges its own.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "resources/examples/matmul"
SEEDS = range(1, 6)


def empty_caches(scratch):
    folder = tempfile.mkdtemp(dir=scratch)
    return {name: folder for name in ("CUDA_CACHE_PATH", "POCL_CACHE_DIR", "XDG_CACHE_HOME", "XDG_DATA_HOME")}


def kiln_search(options, scratch, *flags):
    command = [options.cli, "tune", EXAMPLE / "matmul.kiln", "--json", "--device", options.platform]
    start = time.perf_counter()
    done = subprocess.run([*command, "--set", f"N={options.size}", *map(str, flags)], capture_output=True, check=False,
                          env=os.environ | empty_caches(scratch))
    seconds = time.perf_counter() - start
    answer = json.loads(done.stdout)
    if answer["status"] != "ok" or any(result["status"] != "ok" for result in answer["results"]):
        sys.exit(f"The benchmark went wrong: {answer['message']} {[r['message'] for r in answer['results'] if r['message']][:3]}")
    return answer, seconds


class Peer:
    """The example's data and kernel, for Kernel Tuner and for the timing by turns."""

    def __init__(self, options):
        import numpy
        import pyopencl

        self.cl = pyopencl
        self.size = options.size
        self.source = (EXAMPLE / "matmul.cl").read_text()
        names = [platform.name.lower() for platform in pyopencl.get_platforms()]
        self.platform = next(i for i, name in enumerate(names) if options.platform.lower() in name)
        self.device = pyopencl.get_platforms()[self.platform].get_devices()[0]
        y, x = numpy.indices((self.size, self.size))
        a = (y % 13 + 8 * x // self.size).astype(numpy.float32)
        b = (x % 11 + y % 4).astype(numpy.float32)
        self.arguments = [a, b, numpy.zeros_like(a), numpy.int32(self.size)]
        self.answer = [None, None, a @ b, None]

    def search(self):
        import kernel_tuner

        tune = json.loads((EXAMPLE / "matmul.kiln").read_text())["tune"]
        start = time.perf_counter()
        results, _ = kernel_tuner.tune_kernel(
            "matmul", self.source, (self.size, self.size), self.arguments, tune["space"], restrictions=tune["where"],
            block_size_names=["GX", "GY"], grid_div_x=["GX", "WX"], grid_div_y=["GY", "WY"], answer=self.answer,
            lang="OpenCL", platform=self.platform, quiet=True)
        seconds = time.perf_counter() - start
        best = min((result for result in results if "__error__" not in result), key=lambda result: result["time"])
        return {name: best[name] for name in tune["space"]}, len(results), seconds

    def time_by_turns(self, variants):
        cl = self.cl
        context = cl.Context([self.device])
        queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
        buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in self.arguments[:3]]
        kernels = [cl.Program(context, self.source).build([f"-D{name}={value}" for name, value in variant.items()]).matmul
                   for variant in variants]
        times = [[] for _ in variants]
        for _ in range(200):
            for variant, kernel, samples in zip(variants, kernels, times):
                event = kernel(queue, (self.size // variant["WX"], self.size // variant["WY"]),
                               (variant["GX"], variant["GY"]), *buffers, self.arguments[3])
                event.wait()
                samples.append(event.profile.end - event.profile.start)
        return [statistics.median(samples) for samples in times]


def verdict(figure, target, holds):
    print(f"{figure}; the target is {target}: {'holds' if holds else 'MISSED'}", flush=True)
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cli")
    parser.add_argument("--platform", default="nvidia", help="a word from the platform's name")
    parser.add_argument("--size", type=int, default=2048)
    parser.add_argument("--keep", type=Path, help="a folder for the exhaustive search's results")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        export = ["--export", options.keep / "exhaustive.csv"] if options.keep else []
        whole, seconds = kiln_search(options, scratch, "--strategy", "exhaustive", *export)
        count = len(whole["results"])
        print(f"{whole['device']['name']}, N = {options.size}, {os.cpu_count()} cores")
        print(f"Kiln: {count} variants in {seconds:.1f} s on {whole['workers']} workers. {whole['summary']}", flush=True)
        guided = [kiln_search(options, scratch, "--strategy", "guided", "--budget", count // 5, "--seed", seed)[0]
                  for seed in SEEDS]
        os.environ.update(empty_caches(scratch))  # before the driver loads
        peer = Peer(options)
        winner, peer_count, peer_seconds = peer.search()
        print(f"Kernel Tuner: {peer_count} variants in {peer_seconds:.1f} s. Best: {winner}", flush=True)
        if peer_count != count:
            sys.exit("The benchmark went wrong: the two searched different spaces.")
        theirs, ours, *found = peer.time_by_turns([winner, *(answer["best"]["params"] for answer in [whole, *guided])])

    ratios = sorted(one / ours for one in found)
    results = [
        verdict(f"Kiln's search is {peer_seconds / seconds:.2f} times as fast", "at least 3", peer_seconds >= 3 * seconds),
        verdict(f"Its winner takes {ours / theirs:.3f} times Kernel Tuner's ({ours / 1e3:.1f} and {theirs / 1e3:.1f} µs)",
                "at most 1.02", ours <= 1.02 * theirs),
        verdict(f"With {count // 5} variants, the guided winners take {', '.join(f'{r:.3f}' for r in ratios)} times the best",
                "a median of at most 1.05", statistics.median(ratios) <= 1.05),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
