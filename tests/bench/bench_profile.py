#!/usr/bin/env python3
"""Holds Profile's figures and time against Nsight Compute's, its advice against the cures, and its time against a run's.

On a GPU, it profiles and times each slow example with and without its cure. With nvcc and ncu on the PATH, it also
profiles the kernels of profile/kernels.cu with both tools. Times are whole commands' wall times, on their second run.

On a CPU, it compares the wall times of `profile` and `run`, by turns and with warm caches.
"""
import argparse
import concurrent.futures
import csv
import json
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
# Each is n, the global size and the local size.
LINE, SQUARE = (4096, 4096 * 4096, 1, 256, 1), (4096, 4096, 4096, 16, 16)
LAUNCHES = {"shifted_copy": LINE, "vector_copy": LINE, "downsample": SQUARE, "hashed_gather": LINE, "stencil": SQUARE,
            "triangular_sums": (4096, 4096, 1, 64, 1), "tiled_transpose": SQUARE, "tree_sum": LINE, "group_scan": LINE,
            "bit_reversal": LINE, "row_blur": LINE, "tiled_product": (1024, 1024, 1024, 16, 16)}
# docs/profile.md explains these.
TRANSFORMED = {("tiled_product", "local_load_passes")}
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


def compare_with_ncu(options, kernel, scratch):
    twin = [scratch / kernel, *map(str, LAUNCHES[kernel])]
    table = succeeding(["ncu", "--csv", "--metrics", ",".join(COUNTERS.values()), *twin])[0]
    rows = csv.DictReader(line for line in table.splitlines() if line.startswith('"'))
    hardware = {row["Metric Name"]: float(row["Metric Value"].replace(",", "")) for row in rows}
    peer_seconds = succeeding(["ncu", "--set", "full", *twin])[1]
    workspace = write_workspace(kernel, scratch)
    answer, seconds = [run_kiln(options, "profile", workspace) for _ in range(2)][-1]
    results = [verdict(f"{kernel}: `profile` takes {duration(seconds)} and `ncu --set full` {duration(peer_seconds)}, "
                       f"a ratio of {seconds / peer_seconds:.2f}", "at most 0.5", 2 * seconds <= peer_seconds)]
    for key, counter in COUNTERS.items():
        own, peer = answer["kernels"][0][key], hardware[counter]
        figure = f"  {key}: {own:,} against {peer:,.0f}, {100 * (own - peer) / max(peer, 1):+.1f}%"
        if (kernel, key) in TRANSFORMED:
            print(f"{figure}; the compiler transforms these accesses")
        elif own or peer:
            results.append(verdict(figure, "within 5%", abs(own - peer) <= 0.05 * peer))
    return all(results)


def against_ncu(options):
    if not (shutil.which("nvcc") and shutil.which("ncu")):
        print("Nsight Compute was not measured: it needs an NVIDIA GPU, with nvcc and ncu on the PATH.")
        return True
    with tempfile.TemporaryDirectory() as name, concurrent.futures.ThreadPoolExecutor() as pool:
        scratch = Path(name)
        list(pool.map(succeeding, (["nvcc", "-O3", "-arch=native", f"-DKERNEL={kernel}", "-o", scratch / kernel,
                                    FOLDER / "twin.cu"] for kernel in LAUNCHES)))
        return all([attempt(lambda: compare_with_ncu(options, kernel, scratch)) for kernel in LAUNCHES])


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
    results = [attempt(lambda: try_cure(options, name)) for name in CAUSES]
    return all([options.no_peers or against_ncu(options), *results])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cli")
    parser.add_argument("--device", help="a device, as kiln-cli selects it")
    parser.add_argument("--no-peers", action="store_true", help="skips Nsight Compute")
    options = parser.parse_args()
    return 0 if attempt(lambda: measure(options)) else 1


if __name__ == "__main__":
    sys.exit(main())
