#!/usr/bin/env python3
"""Holds `kiln-cli check` against generated kernels: odd seeds have one planted fault, and even seeds are clean.

It fails if a fault is missed, if a kernel that plain Oclgrind does not accuse either has a finding, or if Check errs or
leaves a gap. Oclgrind's known false alarms excuse nothing.
Flags after `--` go to kiln-cli. Line numbers are those that --show prints.
"""

import argparse
import collections
import concurrent.futures
import json
import pathlib
import subprocess
import sys
import tempfile

import oracle
import verdicts
import workspace
from generator import generate

TIMEOUT_SECONDS = 900


class CheckError(Exception):
    """Check gave no complete answer."""


def run_check(path, options):
    """Returns the findings of a complete Check."""
    try:
        done = subprocess.run([options.kiln_cli, "check", str(path), "--json", *options.flags], capture_output=True,
                              text=True, errors="replace", timeout=TIMEOUT_SECONDS)
        result = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        raise CheckError(f"Check did not end within {TIMEOUT_SECONDS} s") from None
    except json.JSONDecodeError:
        raise CheckError(f"Check exited with {done.returncode} and no JSON: {done.stderr.strip()[-400:]}") from None
    if done.returncode not in (0, 1) or result.get("gaps") or not result.get("complete"):
        diagnostics = result.get("diagnostics", [])
        errors = [f"line {d['line']}: {d['message']}" for d in diagnostics if d["severity"] == "error"]
        raise CheckError("\n    ".join([f"{result.get('status')}: {result.get('message')}",
                                        *result.get("gaps", []), *errors[:5]]))
    return result["findings"]


def findings_by_kernel(kernels, options):
    with tempfile.TemporaryDirectory(prefix="kiln-seeded-") as folder:
        path, starts = workspace.write(kernels, pathlib.Path(folder))
        findings = run_check(path, options)
    result = {kernel.name: [] for kernel in kernels}
    for finding in findings:
        if finding.get("kernel") not in result:
            raise CheckError(f"a finding names no kernel: {verdicts.summary(finding)}")
        for place in (finding, finding.get("other")):
            if place and place.get("line"):
                place["line"] -= starts[finding["kernel"]]
        result[finding["kernel"]].append(finding)
    return result


def check_batch(kernels, options):
    try:
        findings = findings_by_kernel(kernels, options)
        results = [verdicts.judge(kernel, findings[kernel.name], options.oracle) for kernel in kernels]
    except CheckError as error:
        if len(kernels) == 1:
            results = [verdicts.Verdict(kernels[0].seed, "not checked", True, str(error))]
        else:
            # Checking each kernel alone finds the one to blame. If none is, the batch itself has failed.
            results = [verdict for kernel in kernels for verdict in check_batch([kernel], options)]
            if not any(verdict.outcome == "not checked" for verdict in results):
                detail = f"seeds {kernels[0].seed} to {kernels[-1].seed} fail only together: {error}"
                results.append(verdicts.Verdict(kernels[0].seed, "batches not checked", True, detail))
    if options.keep and any(verdict.failed for verdict in results):
        workspace.write(kernels, options.keep)
    return results


def examine(seeds, options):
    kernels = [generate(seed) for seed in seeds]
    results = [verdicts.audit(kernel) for kernel in kernels] if options.audit else check_batch(kernels, options)
    for kernel in kernels:
        if options.keep and any(verdict.failed and verdict.seed == kernel.seed for verdict in results):
            workspace.write([kernel], options.keep)
    return results


def show(seed):
    kernel = generate(seed)
    for number, line in enumerate(kernel.source.splitlines(), 1):
        print(f"{number:4}  {line}")
    print(f"launch: {json.dumps(workspace.launch_step(kernel))}")
    print(f"expected: {verdicts.expectation(kernel)}")
    return kernel


def parse_options(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kiln_cli", nargs="?", help="the path of kiln-cli")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="the first seed (0)")
    parser.add_argument("--count", type=int, default=2000, metavar="N", help="the number of seeds (2000)")
    parser.add_argument("--batch", type=int, default=10, metavar="N", help="the kernels in a workspace (10)")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="the batches that run at once (1)")
    parser.add_argument("--no-oracle", action="store_true", help="let Oclgrind excuse no finding")
    parser.add_argument("--keep", type=pathlib.Path, metavar="DIR", help="write failing workspaces there")
    parser.add_argument("--audit", action="store_true", help="hold the generator against Oclgrind, without Kiln")
    parser.add_argument("--show", type=int, metavar="SEED", help="print a kernel, and with --keep, write it too")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:split])
    options.flags = arguments[split + 1:]
    options.oracle = not options.no_oracle and oracle.installed()
    if min(options.count, options.batch, options.jobs) < 1 or min(options.first, options.show or 0) < 0:
        parser.error("--count, --batch and --jobs must be positive, and a seed must not be negative")
    if options.audit and not oracle.installed():
        parser.error(f"--audit needs {oracle.PROGRAM}")
    if not options.kiln_cli and not options.audit and options.show is None:
        parser.error("give the path of kiln-cli")
    return options


def main():
    options = parse_options(sys.argv[1:])
    if options.show is not None:
        kernel = show(options.show)
        if options.keep:
            workspace.write([kernel], options.keep)
        return 0
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[start:start + options.batch] for start in range(0, len(seeds), options.batch)]
    tally, failures = collections.Counter(), 0
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for results in pool.map(lambda batch: examine(batch, options), batches):
            for verdict in results:
                tally[verdict.outcome] += 1
                failures += verdict.failed
                if verdict.detail:
                    label = "FAIL" if verdict.failed else "note"
                    print(f"{label} seed {verdict.seed}, {verdict.outcome}: {verdict.detail}", flush=True)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(tally.items()))
    print(f"{len(seeds)} seeds from {options.first}: {counts}; {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
