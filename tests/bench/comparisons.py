"""What the benchmarks of Check, Profile and the recorder share."""
import json
import subprocess
import sys
import time
from pathlib import Path


class Failure(Exception):
    """A measurement could not be made."""


def duration(seconds):
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.2f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def verdict(figure, target, holds):
    print(f"{figure}; the target is {target}: {'holds' if holds else 'MISSED'}", flush=True)
    return holds


def went_wrong(failure):
    print(f"The benchmark went wrong: {failure}", file=sys.stderr, flush=True)
    return False


def attempt(comparison):
    """A comparison that cannot be made counts as a miss, and the others still run."""
    try:
        return comparison()
    except Failure as failure:
        return went_wrong(failure)


def timed(command):
    """The finished process, and its wall time in seconds."""
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done, time.perf_counter() - start


def run_kiln(options, command, workspace, *flags):
    """The JSON of a command that succeeded, and its wall time in seconds."""
    device = ["--device", options.device] if options.device else []
    done, seconds = timed([options.cli, command, workspace, "--json", *device, *flags])
    name = " ".join([command, Path(workspace).stem, *flags])
    try:
        answer = json.loads(done.stdout)
    except ValueError:
        raise Failure(f"`{name}` exited with {done.returncode} and no JSON. {done.stderr}") from None
    if answer["status"] != "ok":
        details = [finding["message"] for finding in answer.get("findings", [])] + answer.get("gaps", [])
        raise Failure(" ".join([f"`{name}`: {answer['message']}", *details[:3]]))
    return answer, seconds
