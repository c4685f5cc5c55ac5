"""Holds the JSON Schema and the workspace reader together: test_schema.py READ-WORKSPACES"""

import copy
import json
import random
import re
import subprocess
import sys
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
READER = sys.argv.pop(1)
SCHEMA = json.loads((ROOT / "resources/schema/workspace.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
SAMPLES = json.loads(Path(__file__).with_name("every_key.json").read_text())
VALUES = [None, True, False, 0, 1, 2.5, "", "a", "1 a", [], [1], ["a"], [1, "a"], [1, 2, 3], [None], [[1], 1], {}, {"a": 1}]
GONE = object()


def read(workspaces):
    """The reader's answer to each."""
    text = "".join(json.dumps(workspace) + "\n" for workspace in workspaces)
    answers = subprocess.run([READER], input=text, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    assert len(answers) == len(workspaces)
    return answers


def words_in(source):
    """A source file's strings, among which are all the names that its code can know."""
    return set(re.findall(r'"([\w$]+)"', (ROOT / source).read_text()))


def nodes(value, path=()):
    yield path, value
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from nodes(inner, (*path, key))


def changed(value, path, new):
    if not path:
        return new
    value = copy.copy(value)
    if len(path) > 1:
        value[path[0]] = changed(value[path[0]], path[1:], new)
    elif new is GONE:
        del value[path[0]]
    else:
        value[path[0]] = new
    return value


def entries(value, schema=SCHEMA, path=()):
    """Each object whose keys the schema fixes, as its path, itself and those keys' schemas."""
    if "$ref" in schema:
        schema = SCHEMA["definitions"][schema["$ref"].rpartition("/")[2]]
    for part in schema.get("allOf", []) + schema.get("anyOf", []):
        yield from entries(value, part, path)
    if isinstance(value, dict):
        properties, others = schema.get("properties", {}), schema.get("additionalProperties", {})
        if others is False:
            yield path, value, properties
        for key, inner in value.items():
            yield from entries(inner, properties.get(key, others or {}), (*path, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from entries(inner, schema.get("items", {}), (*path, index))


class Schema(unittest.TestCase):
    def assert_agreement(self, workspaces):
        answers = read(workspaces)
        for workspace, answer in zip(workspaces, answers):
            is_well_formed = answer == "ok" or "There is no variant" in answer  # A schema cannot match names.
            self.assertEqual(VALIDATOR.is_valid(workspace), is_well_formed, f"{json.dumps(workspace)}\nreader: {answer}")
        # Either verdict alone would be cheap to agree on.
        self.assertTrue(0.02 < answers.count("ok") / len(answers) < 0.98, answers.count("ok"))

    def test_is_a_schema_that_describes_each_key(self):
        VALIDATOR.check_schema(SCHEMA)
        for path, node in nodes(SCHEMA):
            if path[-2:-1] == ("properties",):
                self.assertIn("description", node, path)

    def test_takes_our_workspaces(self):
        files = [file for folder in ("resources", "tests") for file in (ROOT / folder).rglob("*.kiln")]
        self.assertGreater(len(files), 12)
        workspaces = SAMPLES + [json.loads(file.read_text()) for file in files]
        for name, workspace, answer in zip(SAMPLES + files, workspaces, read(workspaces)):
            with self.subTest(name):
                VALIDATOR.validate(workspace)
                self.assertEqual(answer, "ok")

    def test_samples_use_every_key(self):
        used = {id(keys[key]) for sample in SAMPLES for _, entry, keys in entries(sample) for key in entry}
        for path, node in nodes(SCHEMA):
            if isinstance(node, dict) and node.get("additionalProperties") is False:
                self.assertEqual([key for key, inner in node["properties"].items() if id(inner) not in used], [], path)

    def test_same_keys_at_each_place(self):
        words = words_in("core/formats/workspace_reader.cpp") | words_in("core/formats/json_reading.cpp")
        words |= words_in("core/model/step_kinds.cpp")
        for sample in SAMPLES:
            for path, _, keys in entries(sample):
                tried = sorted(words | set(keys))
                answers = read([changed(sample, path, {key: None}) for key in tried])
                known = {key for key, answer in zip(tried, answers) if f'"{key}" is unknown' not in answer}
                self.assertEqual(known, set(keys), path)

    def test_same_names_of_formats_and_memory(self):
        listed = {name for path, names in nodes(SCHEMA) if path[-1:] == ("enum",) for name in names}
        names = sorted(words_in("core/model/memory.cpp") | listed)
        self.assert_agreement([
            {"format": 1, "buffers": {"b": buffer}}
            for known in names
            for name in (known, known.upper(), known.title(), known + "x")
            for buffer in ({"memory": name}, {"image": {"order": name, "channel": "float"}},
                           {"image": {"order": "R", "channel": name}})])

    def test_same_verdict_on_each_value_changed_or_gone(self):
        self.assert_agreement([
            changed(sample, path, new)
            for sample in SAMPLES for path, _ in nodes(sample) for new in VALUES + [GONE] * bool(path)])

    def test_same_verdict_on_seeded_mutations(self):
        chance = random.Random(1)
        members = [(path, value) for sample in SAMPLES for path, value in nodes(sample) if path]

        def mutated(workspace):
            path, entry = chance.choice([node for node in nodes(workspace) if isinstance(node[1], dict)])
            kind = chance.randrange(5)
            if kind == 0 and entry:  # another name for a member
                old = chance.choice(sorted(entry))
                new = chance.choice(["", "1a", "a b", "a_1", old + "s"])
                return changed(changed(workspace, (*path, old), GONE), (*path, new), entry[old])
            if kind == 1 and entry:
                return changed(workspace, (*path, chance.choice(sorted(entry))), GONE)
            # A member from elsewhere, mostly from an entry like this one.
            alike = [member for member in members if member[0][:1] == path[:1] and len(member[0]) == len(path) + 1]
            origin, value = chance.choice(alike if alike and kind != 2 else members)
            return changed(workspace, (*path, str(origin[-1])), value)

        workspaces = []
        for _ in range(4000):
            workspace = chance.choice(SAMPLES)
            for _ in range(chance.choice([1, 1, 2, 3])):
                workspace = mutated(workspace)
            workspaces.append(workspace)
        self.assert_agreement(workspaces)


unittest.main()
