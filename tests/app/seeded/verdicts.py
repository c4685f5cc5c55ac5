"""Holds the findings of Check, or the reports of Oclgrind, against what the generator planted."""

import dataclasses

import oracle


@dataclasses.dataclass
class Verdict:
    seed: int
    # The tally counts verdicts by this word.
    outcome: str
    failed: bool = False
    detail: str = ""


def expectation(kernel):
    fault = kernel.fault
    if fault is None:
        return "nothing"
    text = f"{fault.kind} at line {' or '.join(map(str, fault.lines))}"
    if fault.other_lines:
        text += f" with line {' or '.join(map(str, fault.other_lines))}"
    return text + (f" in {fault.buffer}" if fault.buffer else "") + f" ({fault.variant})"


def summary(finding):
    text = f"{finding['kind']} at line {finding.get('line')}"
    if finding.get("other"):
        text += f" with line {finding['other'].get('line')}"
    return text + (f" in {finding['buffer']}" if finding.get("buffer") else "") + f": {finding.get('message')}"


def comparison(kernel, found):
    return f"expected {expectation(kernel)}" + "".join(f"\n    found {text}" for text in list(found) or ["nothing"])


def matches(fault, finding):
    if finding["kind"] != fault.kind or (fault.buffer and finding.get("buffer") != fault.buffer):
        return False
    if fault.kind != "race":
        return finding.get("line") in fault.lines
    sides = finding, finding.get("other") or {}
    # A whole group makes an asynchronous copy, so that side of a race needs no work-item.
    return any(one.get("line") in fault.lines and two.get("line") in fault.other_lines
               and one.get("work_item") is not None and (fault.by_copy or two.get("work_item") is not None)
               for one, two in (sides, sides[::-1]))


def judge(kernel, findings, use_oracle):
    """Judges the findings of Check, whose lines count from the start of the kernel's own source."""
    detail = comparison(kernel, map(summary, findings))
    if kernel.fault:
        if any(matches(kernel.fault, finding) for finding in findings):
            return Verdict(kernel.seed, "found")
        return Verdict(kernel.seed, "missed", True, detail)
    if not findings:
        return Verdict(kernel.seed, "clean")
    if use_oracle:
        try:
            if reports := oracle.examine(kernel):
                detail += "".join(f"\n    Oclgrind reports {report}" for report in reports)
                return Verdict(kernel.seed, "excused by Oclgrind", False, detail)
        except oracle.Failure as failure:
            detail += f"\n    Oclgrind has no opinion: {failure}"
    return Verdict(kernel.seed, "falsely accused", True, detail)


def audit(kernel):
    """Judges the generator by Oclgrind, which must report the planted fault and nothing else."""
    try:
        reports = oracle.examine(kernel)
    except oracle.Failure as failure:
        return Verdict(kernel.seed, "not simulated", True, f"expected {expectation(kernel)}\n    {failure}")
    fault, detail = kernel.fault, comparison(kernel, map(str, reports))
    if fault is None or not oracle.can_find(kernel, fault.kind):
        if reports:
            return Verdict(kernel.seed, "disputed", True, detail)
        return Verdict(kernel.seed, "beyond Oclgrind" if fault else "clean")
    # Oclgrind makes a copy at its wait, which is on the next line.
    lines = {*fault.lines, *(line + 1 for line in fault.lines if fault.by_copy)}
    if not any(report.kind == fault.kind and lines.intersection(report.lines) for report in reports):
        return Verdict(kernel.seed, "unconfirmed", True, detail)
    if any(report.kind != fault.kind for report in reports):
        return Verdict(kernel.seed, "confirmed with other kinds", False, detail)
    return Verdict(kernel.seed, "confirmed")
