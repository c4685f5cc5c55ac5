"""Checks which packages installer/bootstrap asks for on each release. Stand-ins for apt and CMake change nothing."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Only the packages that differ between releases are listed.
DEBIAN_12 = "libclang-dev libclang-16-dev libclang-19-dev llvm-spirv-14 llvm-spirv-15 oclgrind"
DEBIAN_13 = "libclang-dev libclang-17-dev libclang-18-dev libclang-19-dev llvm-spirv-18 llvm-spirv-19 qt6-svg-plugins"

# They run in the tree's root, and keep the system's state in files there.
STAND_INS = {
    "apt-get": """case "$*" in
        indextargets*) [ ! -e lists ] || echo Packages ;;
        *update) echo "$*" >>changes; cp release lists ;;
        *) echo "$*" >>changes; shift 5; printf '%s\\n' "$@" >>installed ;;
        esac""",
    "apt-cache": """if [ "$1" = pkgnames ]; then cat lists; fi""",
    "dpkg-query": """grep -qsxF -- "$4" installed && echo installed""",
    "sudo": 'exec "$@"',
    "install": ":",
    "cmake": 'echo "cmake $*"',
    "build/bin/kiln-cli": 'echo "kiln-cli $1"',
}


class Bootstrap(unittest.TestCase):
    def start_on(self, release):
        self.tree = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.tree / "build/bin").mkdir(parents=True)
        (self.tree / "build/examples/blur").mkdir(parents=True)
        (self.tree / "installer").mkdir()
        shutil.copy(ROOT / "installer/bootstrap", self.tree / "installer")
        (self.tree / "release").write_text(release.replace(" ", "\n") + "\n")
        for name, script in STAND_INS.items():
            (self.tree / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.tree / name).chmod(0o755)

    def bootstrap(self, command):
        return subprocess.check_output([self.tree / "installer/bootstrap", command], text=True,
                                       env={"PATH": f"{self.tree}:{os.defpath}"})

    def installed(self, *starts):
        return sorted(name for name in (self.tree / "installed").read_text().split() if name.startswith(starts))

    def test_run_installs_no_tools_and_nothing_for_tests(self):
        for release, expected in ((DEBIAN_12, ["libclang-16-dev", "libclang-cpp16-dev", "llvm-16-dev"]),
                                  (DEBIAN_13, ["libclang-19-dev", "libclang-cpp19-dev", "llvm-19-dev", "qt6-svg-plugins"]),
                                  ("libclang-dev", ["libclang-cpp-dev", "libclang-dev", "llvm-dev"])):
            self.start_on(release)
            output = self.bootstrap("run")
            self.assertEqual(self.installed("libclang", "llvm", "oclgrind", "librapid", "python", "qt6-svg-p"), expected)
            for words in ("-DBUILD_TESTING=OFF", "run: installer/bootstrap setup", "kiln-cli run"):
                self.assertIn(words, output)

    def test_setup_adds_the_tools_that_the_release_has(self):
        for release, expected in ((DEBIAN_12, ["llvm-15", "llvm-16", "llvm-16-dev", "llvm-spirv-15", "oclgrind"]),
                                  (DEBIAN_13, ["llvm-19", "llvm-19-dev", "llvm-spirv-19"])):
            self.start_on(release)
            self.bootstrap("setup")
            self.assertEqual(self.installed("llvm", "oclgrind"), expected)

            (self.tree / "changes").unlink()
            self.bootstrap("setup")
            output = self.bootstrap("run")
            self.assertFalse((self.tree / "changes").exists())
            self.assertIn("-DBUILD_TESTING=ON", output)
            self.assertNotIn("optional", output)


unittest.main()
