#!/usr/bin/env python3
"""Holds an application's time under the recorder against its time without, and times the opening of a large recording.

The application is the tests' sample_application, which takes the first GPU, or else the first device. It times its own
loop of launches. The variants take turns, and each figure is the median of the turns' ratios or differences.
"""
import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from comparisons import Failure, attempt, duration, timed, verdict

LONG_KERNEL = 100e3  # nanoseconds


def loop(options, launches, batch, turns, items, how):
    """The nanoseconds of one launch. `how` is "plain", "recorded", or "events" for an application that times itself."""
    recorder = [options.cli, "record", "-o", "rec", "--"] if how == "recorded" else []
    done, _ = timed([*recorder, options.application, "loop", *map(str, (launches, batch, turns, items)),
                     *(["events"] if how == "events" else [])])
    if done.returncode:
        raise Failure(f"The {how} application exited with {done.returncode}. {done.stderr}")
    return float(done.stdout)


def in_turns(options, *arguments):
    turns = [{how: loop(options, *arguments, how) for how in ("plain", "events", "recorded")} for _ in range(options.turns)]
    return lambda figure: statistics.median(figure(**turn) for turn in turns)


def kernel_time(options):
    return json.loads(timed([options.cli, "launches", "rec", "--json"])[0].stdout)["kernels"][0]["median_ns"]


def long_kernels(options):
    items, turns = 4096, 16
    for _ in range(3):
        loop(options, 100, 100, turns, items, "recorded")
        turns = int(turns * 1.1 * LONG_KERNEL / kernel_time(options)) + 1
    results = []
    for batch, waits in ((100, "after every 100"), (1, "after each")):
        median = in_turns(options, 2000, batch, turns, items)
        added = median(lambda plain, events, recorded: recorded / plain - 1)
        by_events = median(lambda plain, events, recorded: events / plain - 1)
        results.append(verdict(f"kernels of {duration(kernel_time(options) / 1e9)}, with a wait {waits}: recording adds "
                               f"{added:.1%}, and the driver's events alone {by_events:.1%}", "under 2%", added < 0.02))
    return all(results)


def short_kernels(options):
    median = in_turns(options, 20000, 100, 0, 1)
    added = median(lambda plain, events, recorded: recorded - events) / 1e3
    plain, events = (median(lambda **turn: turn[how]) / 1e3 for how in ("plain", "events"))
    return verdict(f"an empty launch takes {plain:.2f} µs, and {events:.2f} µs with an event; recording adds {added:.2f} µs "
                   "to that", "under 2 µs", added < 2)


def opening(options):
    loop(options, 1_000_000, 1000, 0, 1, "recorded")
    done, seconds = min((timed([options.cli, "launches", "rec"]) for _ in range(3)), key=lambda run: run[1])
    if "1,000,001 launches" not in done.stdout:
        raise Failure(f"The recording is not whole. {done.stdout}{done.stderr}")
    return verdict(f"a recording of a million launches opens in {duration(seconds)}", "within 2 s", seconds < 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cli", type=os.path.abspath)
    parser.add_argument("application", type=os.path.abspath)
    parser.add_argument("--turns", type=int, default=15)
    parser.add_argument("--no-opening", action="store_true", help="skips the million launches")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("headers").mkdir()
        Path("headers/factor.h").write_text("#define FACTOR 3\n")
        measures = [long_kernels, short_kernels] + ([] if options.no_opening else [opening])
        return 0 if all([attempt(lambda: measure(options)) for measure in measures]) else 1


if __name__ == "__main__":
    sys.exit(main())
