"""Installs to a prefix with a space, moves it, and uses it there: test_install.py CMAKE BUILD-FOLDER"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CMAKE, BUILD = sys.argv.pop(1), sys.argv.pop(1)

# Asks for completions as bash does at a Tab. The arguments are the words so far.
COMPLETE = """
source /usr/share/bash-completion/bash_completion
__load_completion "$1"
compopt() { :; } # it works only under readline
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
COMP_POINT=${#COMP_LINE}
$(complete -p "$1" | cut -d ' ' -f 3) "$1" "${@: -1}" "${@: -2:1}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


def files_in(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # By components, since a whole install would replace the manifest of the user's own.
        for component in ("kiln-worker", "kiln-cli", "kiln"):
            subprocess.run([CMAKE, "--install", BUILD, "--prefix", cls.home / "a prefix", "--component", component],
                           stdout=subprocess.DEVNULL, check=True)
        cls.prefix = (cls.home / "a prefix").rename(cls.home / "moved here")
        cls.share = cls.prefix / "share"
        cls.environment = os.environ | {
            "PATH": f"{cls.prefix}/bin:{os.environ['PATH']}",
            "XDG_DATA_DIRS": f"{cls.share}:/usr/share",
            "XDG_DATA_HOME": f"{cls.home}/data",
            "XDG_CONFIG_HOME": f"{cls.home}/config",
            "OCL_ICD_VENDORS": "pocl.icd",
            "OCL_ICD_FILENAMES": ""}

    def output(self, *command, status=0, folder=None):
        ended = subprocess.run(command, env=self.environment, cwd=folder or self.share / "kiln/examples", text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.STDOUT if "--json" not in command else None)
        self.assertEqual(ended.returncode, status, ended.stdout)
        return ended.stdout

    def options(self, *command):
        """The options that a help names in its first column."""
        lines = re.findall(r"^  (-\S+(?: -\S+)?)", self.output(*command, "--help"), re.MULTILINE)
        return {name for line in lines for name in re.split(", ?", line)}

    def commands(self):
        """From the refusal of no command, which is a list apart from the help's."""
        return re.search(r"needed: ([^.]+)", self.output("kiln-cli", status=2))[1].split(", ")

    def completions(self, *words):
        return set(self.output("bash", "-c", COMPLETE, "bash", *words).split())

    def test_layout(self):
        self.assertEqual(files_in(self.prefix / "bin"), ["kiln", "kiln-cli", "kiln-worker"])
        self.assertEqual(files_in(self.prefix / "lib"), ["kiln/kiln-instrumenter", "kiln/kiln-lang", "kiln/kiln-recorder.so"])
        for source, name in (("resources/examples", "examples"), ("resources/templates", "templates"), ("docs", "manual")):
            self.assertEqual(files_in(self.share / "kiln" / name), files_in(ROOT / source))
        self.assertIn("workspace.schema.json", files_in(self.share / "kiln"))
        for program in (*(self.prefix / "bin").iterdir(), *(self.prefix / "lib/kiln").iterdir()):
            self.assertNotIn(BUILD, self.output("readelf", "--dynamic", program))

    def test_runs_an_example(self):
        checks = json.loads(self.output("kiln-cli", "run", "saxpy/saxpy.kiln", "--json"))["checks"]
        self.assertEqual({check["passed"] for check in checks}, {True})

    def test_finds_kiln_lang_through_a_link(self):
        (self.home / "link").symlink_to(self.prefix / "bin/kiln-cli")
        # Only libclang can translate CUDA.
        (self.home / "k.cu").write_text('__global__ void k(float *x) { printf("from %d\\n", 6 * 7); }')
        self.assertIn("from 42", json.loads(self.output(self.home / "link", "run", self.home / "k.cu", "--json"))["output"])

    def test_check_finds_the_instrumenter(self):
        result = json.loads(self.output("kiln-cli", "check", "bugs/local_overrun.kiln", "--json", status=1))
        self.assertIn("tile", {finding["buffer"] for finding in result["findings"]})

    def test_man_pages_have_the_programs_options(self):
        def tags(text):
            return {name for line in re.findall(r"^ {7}(-\S+(?: -\S+)?)", text, re.MULTILINE) for name in line.split(", ")}

        pages = {}
        for page in self.share.glob("man/*/*"):
            self.assertEqual(self.output("groff", "-man", "-ww", "-z", page), "")
            pages[page.name] = self.output("groff", "-man", "-Tascii", "-P-cbou", "-rLL=200n", "-rIN=7n", page)
        self.assertEqual(sorted(pages), ["kiln-cli.1", "kiln-worker.1", "kiln.1", "kiln.5"])
        self.assertEqual(tags(pages["kiln.1"]), self.options("kiln"))
        sections = dict(re.findall(r"^   ([a-z]+).*\n((?: {4}.*\n|\n)*)", pages["kiln-cli.1"], re.MULTILINE))
        self.assertCountEqual(sections, self.commands())
        for command, text in sections.items():
            self.assertEqual(tags(text) | {"-h", "--help"}, self.options("kiln-cli", command), command)
            # Each description is the end of a line of the help.
            for words in re.findall(r"^  (?!-h).*?((?: [a-z']+){3})$", self.output("kiln-cli", command, "--help"), re.MULTILINE):
                self.assertIn(words, text)

        keys = json.loads((self.share / "kiln/workspace.schema.json").read_text())["properties"]
        self.assertCountEqual(re.findall(r"^\.TP\n\.B (\w+)", (self.share / "man/man5/kiln.5").read_text(), re.MULTILINE)
                              + ["note"], keys)
        example = shutil.copytree(self.share / "kiln/examples/saxpy", self.home / "example")
        (example / "man.kiln").write_text(re.search(r"EXAMPLE\n(.*)\nFILES", pages["kiln.5"], re.DOTALL)[1])
        self.output("kiln-cli", "run", "man.kiln", folder=example)

    def test_completion(self):
        self.assertCountEqual(self.completions("kiln-cli", ""), self.commands())
        for command in self.commands():
            self.assertEqual(self.completions("kiln-cli", command, "-"), self.options("kiln-cli", command), command)
        self.assertEqual(self.completions("kiln", "--"), {name for name in self.options("kiln") if name[1] == "-"})
        saxpy = {"saxpy/saxpy.cl", "saxpy/saxpy.kiln"}
        for words, expected in (
                ("kiln saxpy/s", saxpy),
                ("kiln-cli run --allow-inf saxpy/s", saxpy),
                ("kiln-cli new k.cl -o saxpy/s", {"saxpy/saxpy.kiln"}),
                ("kiln-cli run --device g", {"gpu"}),
                ("kiln-cli run -I saxpy/s", set()),
                ("kiln-cli run --timeout ", set()),
                ("kiln-cli export --to ", {"cpp", "python", "bundle"}),
                ("kiln-cli tune --strategy ", {"exhaustive", "random", "guided"})):
            self.assertEqual(self.completions(*words.split(" ")), expected, words)

    def test_desktop_files(self):
        entry = self.share / "applications/kiln.desktop"
        self.assertEqual(self.output("desktop-file-validate", entry), "")
        report = subprocess.run(["appstreamcli", "validate", "--no-net", *self.share.glob("metainfo/*.xml")],
                                env=self.environment, text=True, stdout=subprocess.PIPE)
        # AppStream 1 wants a home page, and Kiln has none.
        self.assertEqual(re.findall(r"^[EW]: \S+ (\S+)", report.stdout, re.MULTILINE),
                         ["url-homepage-missing"] if report.returncode else [], report.stdout)
        self.output("update-mime-database", self.share / "mime")
        globs = (self.share / "mime/globs").read_text() + Path("/usr/share/mime/globs").read_text()
        fields = dict(re.findall(r"^(\w+)=(.*)", entry.read_text(), re.MULTILINE))
        for suffix in ("kiln", "cl"):
            self.assertIn(re.search(rf"^(.*):\*\.{suffix}$", globs, re.MULTILINE)[1], fields["MimeType"].split(";"))
        self.assertTrue((self.share / f"icons/hicolor/scalable/apps/{fields['Icon']}.svg").is_file())


unittest.main()
