#!/usr/bin/env python3
"""Holds Check's time against the plain kernel's, and against compute-sanitizer's on the same kernels in CUDA.

usage: bench_check.py KILN_CLI [--device SEL] [--no-peers]

On a GPU, Kiln's times are the device's own, for a saxpy, a stencil and a tiled matrix product. The sanitizer's are those
of one launch on the host's clock, without its start or its patching of the kernel. It needs an NVIDIA GPU, with nvcc and
compute-sanitizer on the PATH. A kernel that would take it too long is timed on the first blocks of its grid, and scaled up.

On a CPU, it compares the wall times of `check` and `run` for a smaller product, by turns and with warm caches.
"""
import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from comparisons import Failure, attempt, duration, run_kiln, verdict, went_wrong

FOLDER = Path(__file__).resolve().parent / "check"
KERNELS = ("saxpy", "stencil", "matmul")
GPU_TURNS = 3
CPU_TURNS = 5
CPU_SIZE = 512
SANITIZER_SECONDS = 8  # This is the limit for each kernel under each tool.
# Each of the sanitizer's tools has the passes that it is compared with, and the least ratio that holds.
PEERS = {"memcheck": ("the bounds pass", 20), "racecheck": ("all passes", 200)}


class Launch(NamedTuple):
    """One launch of a CUDA twin on the first `blocks` of its `whole` grid, of which the GPU holds `resident` at once."""

    blocks: int
    whole: int
    resident: int
    seconds: float

    def whole_seconds(self):
        # A launch that leaves part of the GPU idle counts as a full one, so that scaling never favours Kiln.
        return self.seconds * self.whole / min(max(self.blocks, self.resident), self.whole)

    def describe(self):
        if self.blocks == self.whole:
            return duration(self.seconds)
        return (f"{'at least' if self.blocks < self.resident else 'about'} {duration(self.whole_seconds())} "
                f"(scaled from {duration(self.seconds)} for the first {self.blocks} of {self.whole} blocks; "
                f"{self.resident} fill the GPU)")


def kiln(options, command, kernel, *flags):
    """The JSON of a command that succeeded, and its wall time in seconds."""
    answer, seconds = run_kiln(options, command, FOLDER / f"{kernel}.kiln", *flags)
    if command == "check" and "--only" not in flags and not answer["complete"]:
        raise Failure(f"`check {kernel}` was not complete. {' '.join(answer['gaps'])}")
    return answer, seconds


def check_seconds(options, kernel, *flags):
    times = [kiln(options, "check", kernel, *flags)[0].get("device_ns") for _ in range(GPU_TURNS)]
    if not all(times):
        raise Failure(f"`check {kernel}` gave no device time.")
    return statistics.median(times) / 1e9


def build_twins(scratch):
    program = scratch / "twins"
    done = subprocess.run(["nvcc", "-O3", "-lineinfo", "-arch=native", "-o", program, FOLDER / "twins.cu"],
                          capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(f"nvcc failed.\n{done.stdout}{done.stderr}")
    return program


def sanitize(tool, twins, device_name):
    """Each kernel's largest launch under the tool, and the fastest of those if there are several."""
    # The program ends itself when a launch overruns, so the timeout is only for a tool that hangs.
    command = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1", twins, str(SANITIZER_SECONDS)]
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False,
                              timeout=2 * SANITIZER_SECONDS * len(KERNELS))
    except subprocess.TimeoutExpired as late:
        raise Failure(f"{tool} did not end within {late.timeout:.0f} s.") from None
    lines = done.stdout.splitlines()
    if done.returncode and "overran" not in lines:
        messages = [line for line in lines if not line.startswith("launch ")]
        raise Failure("\n".join([f"{tool} exited with {done.returncode}.", *messages[:20]]))
    for line in lines:
        if line.startswith("device ") and line != f"device {device_name}":
            print(f"{tool} ran on CUDA's first {line}. CUDA_VISIBLE_DEVICES chooses another.")
    launches = {}
    for _, kernel, *counts, seconds in (line.split() for line in lines if line.startswith("launch ")):
        launches.setdefault(kernel, []).append(Launch(*map(int, counts), float(seconds)))
    return {kernel: max(found, key=lambda one: (one.blocks, -one.seconds)) for kernel, found in launches.items()}


def compare_with_plain(options, kernel, times):
    """Also enters the seconds of the kernel's passes in `times`."""
    plain = kiln(options, "bench", kernel)[0]["kernels"][0]["median_ns"] / 1e9
    print(f"{kernel}: the plain kernel takes {duration(plain)}", flush=True)
    results = []
    for passes, flags, target in (("the bounds pass", ["--only", "bounds"], 3), ("all passes", [], 15)):
        seconds = times[kernel, passes] = check_seconds(options, kernel, *flags)
        results.append(verdict(f"  {passes}: {duration(seconds)}, {seconds / plain:.2f} times that", f"at most {target}",
                               seconds <= target * plain))
    return all(results)


def compare_with_peer(tool, launches, times):
    passes, target = PEERS[tool]
    results = []
    for kernel in KERNELS:
        if kernel not in launches:
            results.append(went_wrong(f"{tool} finished no launch of {kernel}."))
            continue
        print(f"{kernel}: {tool} takes {launches[kernel].describe()}", flush=True)
        if (kernel, passes) in times:
            ratio = launches[kernel].whole_seconds() / times[kernel, passes]
            results.append(verdict(f"  {passes}: {ratio:.1f} times as fast", f"at least {target}", ratio >= target))
    return all(results)


def on_gpu(options, device_name):
    times = {}
    results = [attempt(lambda: compare_with_plain(options, kernel, times)) for kernel in KERNELS]
    if options.no_peers:
        return all(results)
    if "nvidia" not in device_name.lower() or not (shutil.which("nvcc") and shutil.which("compute-sanitizer")):
        print("compute-sanitizer was not measured: it needs an NVIDIA GPU, with nvcc and compute-sanitizer on the PATH.")
        return all(results)
    with tempfile.TemporaryDirectory() as scratch:
        twins = build_twins(Path(scratch))
        results += [attempt(lambda: compare_with_peer(tool, sanitize(tool, twins, device_name), times)) for tool in PEERS]
    return all(results)


def on_cpu(options):
    # The first turn warms the caches, and is not counted.
    turns = [[kiln(options, command, "matmul", "--set", f"N={CPU_SIZE}")[1] for command in ("run", "check")]
             for _ in range(1 + CPU_TURNS)]
    run, check = map(statistics.median, zip(*turns[1:]))
    return verdict(f"matmul at N = {CPU_SIZE}: `check` takes {duration(check)} and `run` {duration(run)}, "
                   f"a ratio of {check / run:.2f}", "at most 15", check <= 15 * run)


def measure(options):
    device = kiln(options, "build", "matmul")[0]["device"]
    print(device["name"], flush=True)
    return on_gpu(options, device["name"]) if device["type"] == "gpu" else on_cpu(options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cli")
    parser.add_argument("--device", help="a device, as kiln-cli selects it")
    parser.add_argument("--no-peers", action="store_true", help="skips compute-sanitizer")
    options = parser.parse_args()
    return 0 if attempt(lambda: measure(options)) else 1


if __name__ == "__main__":
    sys.exit(main())
