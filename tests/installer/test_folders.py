"""Holds the source tree to the folder table in docs/architecture.md."""

import fnmatch
import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {
    path.relative_to(ROOT): path.read_text(encoding="utf-8")
    for top in ("app", "core", "widgets")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".h", ".cpp")
}
INCLUDES = [
    (source, Path(header))
    for source, text in SOURCES.items()
    for header in re.findall(r'^#include "(\w+/[^"]+)"', text, re.MULTILINE)
]


def read_table():
    """Maps each row's folder to the rows that it uses. The last column may leave out "core/" and "core/tools/"."""
    section = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("## Folders")[1].split("\n## ")[0]
    rows = dict(re.findall(r"^\| `((?:app|core|widgets)/[^`]+)` \|.*\|(.*)\|$", section, re.MULTILINE))

    def row_named(name):
        return next(prefix + name for prefix in ("", "core/", "core/tools/") if prefix + name in rows)

    return {folder: {row_named(name) for name in re.findall(r"[\w/<>]+", uses)} for folder, uses in rows.items()}


USES = read_table()


def target_of(path):
    """The row of a file, and its target's folder, which differs for a row such as widgets/<panel>."""
    for row in sorted(USES, key=lambda row: "<" in row):
        folder = "/".join(path.parts[: row.count("/") + 1])
        if fnmatch.fnmatch(folder, re.sub(r"<\w+>", "*", row)):
            return row, folder
    raise AssertionError(f"{path} is in no folder of the table")


def reach_of(row):
    return USES[row].union(*map(reach_of, USES[row]))


class Folders(unittest.TestCase):
    def test_the_table_lists_exactly_the_trees_folders(self):
        self.assertEqual({target_of(source)[0] for source in SOURCES}, set(USES))

    def test_includes_follow_the_table(self):
        self.assertTrue(INCLUDES)
        for source, header in INCLUDES:
            (row, folder), (used_row, used_folder) = target_of(source), target_of(header)
            if folder != used_folder:
                self.assertIn(used_row, reach_of(row), f"{source} includes {header}")

    def test_no_folders_include_each_other(self):
        graph = defaultdict(set)
        for source, header in INCLUDES:
            if source.parent != header.parent:
                graph[str(source.parent)].add(str(header.parent))
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            self.fail(" is included by ".join(error.args[1]))

    def test_only_the_session_has_qobjects(self):
        for source, text in SOURCES.items():
            if source.parts[0] != "widgets" and source.parts[1] not in ("session", "gui"):
                self.assertNotRegex(text, r"\bQ_OBJECT\b|public QObject", source)

    def test_only_core_os_knows_the_system(self):
        libraries = r"CL/|CLI/|Qsci/|Random123/|clang|csv\.h|fmt/|fontconfig/|llvm/|nlohmann/|qcustomplot\.h|xxhash\.h|zip\.h"
        for source, text in SOURCES.items():
            if target_of(source)[0] not in ("core/os", "app/recorder"):
                found = re.findall(rf"^#include <(?!{libraries})(.*\.h|csignal)>", text, re.MULTILINE)
                found += re.findall(r'^[^/\n]*"(/(?:proc|sys|dev|etc)/[^" ]*)"', text, re.MULTILINE)
                self.assertEqual(found, [], source)


if __name__ == "__main__":
    unittest.main()
