"""Asks plain Oclgrind about one kernel.

Its launch files have no global offset. That changes nothing, since the kernels subtract the offset from their ids.
"""

import dataclasses
import os
import pathlib
import re
import shutil
import subprocess
import tempfile

PROGRAM = "oclgrind-kernel"
TIMEOUT_SECONDS = 120
HEADINGS = {"race": r".*data race", "misaligned": r"Invalid memory \w+ - .* not aligned|Unaligned",
            "out_of_bounds": r"Invalid (read|write)|Index \(", "barrier_divergence": r"Work-group divergence",
            "uninitialized": r".*[Uu]ninitiali[sz]ed"}


class Failure(Exception):
    """Oclgrind could not build or finish the kernel, so it has no opinion."""


@dataclasses.dataclass(frozen=True, order=True)
class Report:
    kind: str
    lines: tuple[int, ...]

    def __str__(self):
        return f"{self.kind} at line {' and '.join(map(str, self.lines)) or 'unknown'}"


def installed():
    return shutil.which(PROGRAM) is not None


def launch_file(kernel):
    def padded(sizes):
        return " ".join(map(str, (sizes + [1, 1])[:3]))

    lines = ["kernel.cl", kernel.name, padded(kernel.launch.size), padded(kernel.launch.local), "<size=4 int> 0"]
    for argument in kernel.arguments:
        if argument.space == "local":
            lines.append(f"<size={argument.bytes} uchar>")
        elif argument.values:
            lines.append(f"<size={argument.bytes} {argument.type}> {' '.join(map(str, argument.values))}")
        else:
            lines.append(f"<size={argument.bytes} uchar fill=0>")
    return "\n".join(lines) + "\n"


def parse(log):
    """Returns the reports in a log. Each starts with the only line of it that is not indented."""
    reports = set()
    for text in re.split(r"\n(?=\S)", log):
        if text.strip() and "suppressing further errors" not in text:
            kind = next((kind for kind, heading in HEADINGS.items() if re.match(heading, text)), "other")
            reports.add(Report(kind, tuple(sorted({int(line) for line in re.findall(r"At line (\d+)", text)}))))
    return reports


def simulate(folder, flag):
    log = folder / "log"
    command = [PROGRAM, flag, "--num-threads", "1", "--build-options", "-cl-opt-disable -cl-std=CL1.2 -w",
               "--log", log.name, "kernel.sim"]
    try:
        done = subprocess.run(command, cwd=folder, env=os.environ | {"LC_ALL": "C"}, capture_output=True, text=True,
                              errors="replace", timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure(f"{flag} did not end") from None
    text = log.read_text(errors="replace") if log.exists() else ""
    if done.returncode != 0 or done.stderr.strip() or "FATAL ERROR" in text:
        raise Failure(f"{flag} exited with {done.returncode}: {(done.stderr or text).strip()[:400]}")
    return parse(text)


def follows_unset_values(kernel):
    """Oclgrind stops at a built-in's private out-parameter, and takes the target of a strided copy for unset."""
    return not re.search(r"\b(fract|modf|async_work_group_strided_copy)\(", kernel.source)


def can_find(kernel, kind):
    return kind in HEADINGS and (kind != "uninitialized" or follows_unset_values(kernel))


def is_swap_loop(kernel, report):
    """Oclgrind takes the plain read that starts a compare-and-swap loop for a race."""
    lines = kernel.source.splitlines()
    return report.kind == "race" and any("uint seen = *p" in lines[line - 1] for line in report.lines)


def examine(kernel):
    """Returns Oclgrind's reports, without its known false alarms.

    The search for unset values is a pass of its own, and is left out where it would be wrong.
    """
    with tempfile.TemporaryDirectory(prefix="kiln-oracle-") as name:
        folder = pathlib.Path(name)
        (folder / "kernel.cl").write_text(kernel.source)
        (folder / "kernel.sim").write_text(launch_file(kernel))
        reports = simulate(folder, "--data-races")
        wild = any(report.kind in ("out_of_bounds", "barrier_divergence") for report in reports)
        if not wild and follows_unset_values(kernel):
            reports |= simulate(folder, "--uninitialized")
        return sorted(report for report in reports if not is_swap_loop(kernel, report))
