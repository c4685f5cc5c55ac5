"""Runs clang-tidy for .ci/lint: tidy.py BUILD-FOLDER SOURCE...

Nearly all of clang-tidy's time goes to the library headers, so sources with the same flags are read as one
translation unit. Private names are unique within a unity target, but two tests may share one, so sources that do not
compile in a batch are read again.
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
from dataclasses import dataclass
from pathlib import Path

BATCH_SIZE = 48
PARSE_ONLY = "--checks=-*,misc-unused-alias-decls"  # clang-tidy will not start with no check at all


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


def is_moc_folder(flag):
    return flag.endswith("_autogen/include")


@dataclass(frozen=True)
class Source:
    path: str
    moc_folders: tuple  # kept out of the shared flags: each test has its own, and would be a batch of one


def tidy(sources, flags, scratch, *options):
    unit = sources[0].path
    if len(sources) > 1:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=scratch, delete=False) as batch:
            for number, source in enumerate(sources):
                batch.write(f"#undef main\n#define main main{number}\n")
                batch.write(f'#include "{source.path}" // NOLINT(bugprone-suspicious-include)\n')
        unit = batch.name
    moc_folders = sorted({folder for source in sources for folder in source.moc_folders})
    command = ["clang-tidy-16", "--quiet", *options, unit, "--", *flags, *moc_folders, "-ferror-limit=0"]
    return subprocess.run(command, capture_output=True, text=True)


def errors_in(result):
    """The file of each error, and whether it is the compiler's rather than a check's."""
    errors = re.findall(r"^(?:(.*?):\d+:\d+: )?error: (.*)", result.stdout, re.MULTILINE)
    return {(file, "[clang-diagnostic-" in text) for file, text in errors}


def report(source, result):
    if result.returncode == 1:
        print(result.stdout or result.stderr, end="", flush=True)
    else:
        where = re.findall(r"^[12]\.\t(.*)", result.stderr, re.MULTILINE)
        print(f"{source.path}: clang-tidy crashed.", *where, sep="\n  ", flush=True)


def check(sources, flags, scratch):
    """Prints the findings in the sources, and tells whether there were none."""
    result = tidy(sources, flags, scratch)
    if result.returncode == 0:
        return True
    crashed = result.returncode != 1  # some checks cannot bear code that does not compile
    errors = errors_in(tidy(sources, flags, scratch, PARSE_ONLY) if crashed else result)
    if len(sources) == 1 or not (crashed or any(compilers for _, compilers in errors)):
        report(sources[0], result)
        return False

    refused = [source for source in sources if (source.path, True) in errors]
    if len(refused) in (0, len(sources)):
        refused = sources[::2]
    elif not crashed and {file for file, _ in errors} == {source.path for source in refused}:
        return check(refused, flags, scratch)  # the rest compiled, and had no finding
    rest = [source for source in sources if source not in refused]
    return all([check(rest, flags, scratch), check(refused, flags, scratch)])


def sources_in(build):
    """Each source's path, its flags, and the unity target that it is in, if any."""
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if unit.parent.name == "Unity":
            for path in re.findall(r'^#include "(.*)"', unit.read_text(), re.MULTILINE):
                yield path, flags_of(entry), unit.parent
        else:
            yield entry["file"], flags_of(entry), None


def main(build, *names):
    entries = {Path(path).resolve(): (path, flags, target) for path, flags, target in sources_in(build)}
    groups = defaultdict(list)
    for name in names:
        source = Path(name).resolve()
        if source in entries:
            path, flags, target = entries[source]
            shared = tuple(flag for flag in flags if not is_moc_folder(flag))
            groups[target, shared].append(Source(path, tuple(filter(is_moc_folder, flags))))
        else:
            print(f"lint: {name} is in no target, so clang-tidy skips it.")

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        shutil.copy(Path(__file__).resolve().parent.parent / ".clang-tidy", scratch)
        jobs = [
            pool.submit(check, sources[first : first + BATCH_SIZE], flags, scratch)
            for (_, flags), sources in sorted(groups.items(), key=lambda group: -len(group[1]))
            for first in range(0, len(sources), BATCH_SIZE)
        ]
        return 0 if all([job.result() for job in jobs]) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
