"""Runs clang-tidy for .ci/lint: tidy.py BUILD-FOLDER SOURCE...

Nearly all of clang-tidy's time goes to the library headers, so sources with the same flags are read as one
translation unit. A batch that does not compile is halved, because two of its files may use the same private name.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BATCH_SIZE = 8


def flags_of(entry):
    """GCC's flags for one source, as Clang needs them."""
    words = shlex.split(entry["command"])
    flags = []
    for word in words[1 : words.index("-o")]:
        if word == "-include":
            # Clang's driver would take GCC's precompiled header for its own. Behind -Xclang it is read as text.
            flags += ["-Xclang", "-include", "-Xclang"]
        elif word not in ("-Werror", "-fkeep-inline-functions"):
            flags.append(word)
    return tuple(flags)


def check(sources, flags, scratch):
    """Prints the findings in the sources, and tells whether there were none."""
    unit = sources[0]
    if len(sources) > 1:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=scratch, delete=False) as batch:
            batch.writelines(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources)
        unit = batch.name
    result = subprocess.run(["clang-tidy-16", "--quiet", unit, "--", *flags], capture_output=True, text=True)
    if result.returncode == 0:
        return True
    crashed = result.returncode != 1
    if crashed and len(sources) == 1:
        where = re.findall(r"^[12]\.\t(.*)", result.stderr, re.MULTILINE)
        print(f"{unit}: clang-tidy crashed.", *where, sep="\n  ", flush=True)
        return False
    if len(sources) == 1 or not (crashed or "[clang-diagnostic-error" in result.stdout):
        print(result.stdout or result.stderr, end="", flush=True)
        return False
    half = len(sources) // 2
    return all([check(sources[:half], flags, scratch), check(sources[half:], flags, scratch)])


def main(build, *names):
    commands = json.loads(Path(build, "compile_commands.json").read_text())
    entries = {Path(entry["file"]).resolve(): entry for entry in commands}
    groups = defaultdict(list)
    for name in names:
        source = Path(name).resolve()
        if source in entries:
            groups[flags_of(entries[source])].append(entries[source]["file"])
        else:
            print(f"lint: {name} is in no target, so clang-tidy skips it.")

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        shutil.copy(Path(__file__).resolve().parent.parent / ".clang-tidy", scratch)
        jobs = [
            pool.submit(check, sources[first : first + BATCH_SIZE], flags, scratch)
            for flags, sources in groups.items()
            for first in range(0, len(sources), BATCH_SIZE)
        ]
        return 0 if all([job.result() for job in jobs]) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
