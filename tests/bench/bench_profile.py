#!/usr/bin/env python3
"""Holds Profile's figures and time against Nsight Compute's, its advice against the cures, and its time against a run's.

On a GPU, it profiles and times each slow example with and without its cure. With nvcc and ncu on the PATH, it also
profiles the kernels of profile/kernels.cu with both tools. ncu's time is its whole command's. Kiln's warm
time is what a second profile adds to a command, as in the window; the first also starts the driver's compiler.

On a CPU, it compares the wall times of `profile` and `run`, by turns and with warm caches.
"""
import argparse
import concurrent.futures
import csv
import json
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from comparisons import Failure, attempt, duration, run_kiln, timed, verdict

FOLDER = Path(__file__).resolve().parent / "profile"
EXAMPLES = FOLDER.parents[2] / "resources" / "examples"
CAUSES = {"transpose": "uncoalesced", "banks": "bank_conflict", "branches": "divergence", "small_groups": "occupancy",
          "few_groups": "too_few_groups", "private_array": "spill", "doubles": "double_precision"}
COUNTERS = {"global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
            "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
            "local_load_passes": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
            "local_store_passes": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"}
# The hardware also counts passes that lose to global loads' fills. This counter has only the instructions' own.
OWN_PASSES = "memory_l1_wavefronts_shared"
# Each is n, the global size and the local size.
LINE, SQUARE = (4096, 4096 * 4096, 1, 256, 1), (4096, 4096, 4096, 16, 16)
LAUNCHES = {"shifted_copy": LINE, "vector_copy": LINE, "downsample": SQUARE, "hashed_gather": LINE, "stencil": SQUARE,
            "triangular_sums": (4096, 4096, 1, 64, 1), "tiled_transpose": SQUARE, "tree_sum": LINE, "group_scan": LINE,
            "bit_reversal": LINE, "row_blur": LINE, "tiled_product": (1024, 1024, 1024, 16, 16)}
# docs/profile.md explains these.
TRANSFORMED = {("tiled_product", "passes")}
CPU_TURNS = 5


def try_cure(options, name):
    workspace = EXAMPLES / "slow" / f"{name}.kiln"
    kinds, times = [], []
    for cured in ("CURED=0", "CURED=1"):
        kinds.append([advice["kind"] for advice in run_kiln(options, "profile", workspace, "--set", cured)[0]["advice"]])
        times.append(run_kiln(options, "bench", workspace, "--set", cured)[0]["kernels"][0])
    slow, fast = (duration(timing["median_ns"] / 1e9) for timing in times)
    return verdict(f"{name}: {slow} with the advice {kinds[0]}, and {fast} with {kinds[1]} once cured",
                   f"{CAUSES[name]} first, then gone and faster",
                   kinds[0][:1] == [CAUSES[name]] and CAUSES[name] not in kinds[1]
                   and times[1]["high_ns"] < times[0]["low_ns"])


def succeeding(command):
    done, seconds = timed(command)
    if done.returncode:
        raise Failure(f"{command[0]} exited with {done.returncode}.\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout, seconds


def write_workspace(kernel, scratch):
    n, *sizes = LAUNCHES[kernel]
    lanes = 4 if kernel == "vector_copy" else 1
    buffer = {"type": "float4" if lanes == 4 else "float", "shape": [n * n // lanes]}
    path = scratch / f"{kernel}.kiln"
    path.write_text(json.dumps({
        "format": 1, "programs": {"main": {"sources": [str(FOLDER / "kernels.cu")]}},
        "buffers": {"in": buffer, "out": buffer},
        "steps": [{"launch": kernel, "global": sizes[:2], "local": sizes[2:], "args": ["in", "out", n]}]}))
    return path


def number_in(text):
    """0 for ncu's "n/a"."""
    digits = re.match(r"[\d,.]+", text)
    return float(digits[0].replace(",", "")) if digits else 0


def compare_with_ncu(options, kernel, scratch):
    twin = [scratch / kernel, *map(str, LAUNCHES[kernel])]
    table = succeeding(["ncu", "--csv", "--metrics", ",".join([*COUNTERS.values(), OWN_PASSES]), *twin])[0]
    rows = csv.DictReader(line for line in table.splitlines() if line.startswith('"'))
    hardware = {row["Metric Name"]: number_in(row["Metric Value"]) for row in rows}
    peer_seconds = succeeding(["ncu", "--set", "full", *twin])[1]
    workspace = write_workspace(kernel, scratch)
    answer, first = run_kiln(options, "profile", workspace)
    warm = run_kiln(options, "profile", workspace, "--baseline", str(workspace))[1] - first
    results = [verdict(f"{kernel}: `ncu --set full` takes {duration(peer_seconds)}, `profile` {first / peer_seconds:.2f} "
                       f"of that, and a warm profile {warm / peer_seconds:.2f}", "at most 0.5", 2 * warm <= peer_seconds)]
    figures = answer["kernels"][0]
    pairs = {key: (figures[key], hardware[counter]) for key, counter in COUNTERS.items()}
    pairs["passes"] = (figures["local_load_passes"] + figures["local_store_passes"], hardware.get(OWN_PASSES, 0))
    for key, (own, peer) in pairs.items():
        figure = f"  {key}: {own:,} against {peer:,.0f}, {100 * (own - peer) / max(peer, 1):+.1f}%"
        if not (own or peer):
            continue
        if key.startswith("local_"):
            print(f"{figure} with the passes that lose to fills")
        elif (kernel, key) in TRANSFORMED:
            print(f"{figure}; the compiler transforms these accesses")
        else:
            results.append(verdict(figure, "within 5%", abs(own - peer) <= 0.05 * peer))
    return all(results)


def against_ncu(options):
    if not (shutil.which("nvcc") and shutil.which("ncu")):
        print("Nsight Compute was not measured: it needs an NVIDIA GPU, with nvcc and ncu on the PATH.")
        return True
    kernels = [kernel for kernel in LAUNCHES if kernel in options.only]
    with tempfile.TemporaryDirectory() as name, concurrent.futures.ThreadPoolExecutor() as pool:
        scratch = Path(name)
        list(pool.map(succeeding, (["nvcc", "-O3", "-arch=native", f"-DKERNEL={kernel}", "-o", scratch / kernel,
                                    FOLDER / "twin.cu"] for kernel in kernels)))
        return all([attempt(lambda: compare_with_ncu(options, kernel, scratch)) for kernel in kernels])


def against_run(options, name, size):
    workspace = EXAMPLES / name / f"{name}.kiln"
    # The first turn warms the caches, and is not counted.
    turns = [[run_kiln(options, command, workspace, "--set", f"N={size}")[1] for command in ("run", "profile")]
             for _ in range(1 + CPU_TURNS)]
    run, profile = map(statistics.median, zip(*turns[1:]))
    return verdict(f"{name} at N = {size}: `profile` takes {duration(profile)} and `run` {duration(run)}, "
                   f"a ratio of {profile / run:.2f}", "at most 10", profile <= 10 * run)


def measure(options):
    device = run_kiln(options, "build", EXAMPLES / "saxpy" / "saxpy.kiln")[0]["device"]
    print(device["name"], flush=True)
    if device["type"] != "gpu":
        return all([against_run(options, "saxpy", 1 << 24), against_run(options, "matmul", 1024)])
    results = [attempt(lambda: try_cure(options, name)) for name in CAUSES if name in options.only]
    return all([options.no_peers or against_ncu(options), *results])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cli")
    parser.add_argument("--device", help="a device, as kiln-cli selects it")
    parser.add_argument("--no-peers", action="store_true", help="skips Nsight Compute")
    parser.add_argument("--only", nargs="+", default=[*CAUSES, *LAUNCHES], choices=[*CAUSES, *LAUNCHES], metavar="NAME",
                        help="the slow examples and kernels to measure on a GPU")
    options = parser.parse_args()
    return 0 if attempt(lambda: measure(options)) else 1


if __name__ == "__main__":
    sys.exit(main())
