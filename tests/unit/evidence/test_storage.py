"""Evidence is a file format: it has a schema, and does not depend on the names in the code."""

import ast
import json
import os
import runpy
import shutil
import subprocess
import sys
from dataclasses import fields, is_dataclass
from typing import get_type_hints

import jsonschema
import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.codec import Key, keys_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence import storage
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KnownSecrets
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.judging import report_of

from tests.support.ansible_run import EVIDENCE_SCHEMA, ROOT
from tests.support.saved import as_saved, opened, replayed

GENERATOR = runpy.run_path(str(ROOT / "scripts/evidence_schema.py"))
CLASSES = [kind for kind in GENERATOR["saved_classes"]() if is_dataclass(kind)]
FIXTURES = {
    f"{path.parts[-3]}/{path.parts[-2]}": path for path in sorted(ROOT.glob("tests/fixtures/schema-*/*/evidence.json"))
}
each_fixture = pytest.mark.parametrize("name", FIXTURES)


def saved(name):
    return json.loads(FIXTURES[name].read_text())


def leaves(data, path=()):
    if isinstance(data, (dict, list)):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(value, (*path, key))
    elif data is not None:
        yield path, data


def test_schema_file_is_current():
    written = (ROOT / "schemas/evidence.schema.json").read_text()
    assert written == GENERATOR["schema_text"](), "run: python scripts/evidence_schema.py"
    jsonschema.Draft202012Validator.check_schema(json.loads(written))


def test_every_saved_field_states_a_key_of_its_own():
    for kind in CLASSES:
        hints = get_type_hints(kind, include_extras=True)
        for each in fields(kind):
            assert any(isinstance(tag, Key) for tag in getattr(hints[each.name], "__metadata__", ())), (kind, each.name)
        assert len(set(keys_of(kind).values())) == len(fields(kind)), kind


def test_fixtures_cover_each_kind_in_each_schema():
    found = {(saved(name)["schema"], opened(saved(name)).KIND) for name in FIXTURES}
    assert found == {(n, kind) for n in (1, 2) for kind in ("preflight", "diagnosis", "postflight", "install")}


@each_fixture
def test_saved_evidence_opens_whole_and_fits_the_schema(name):
    before, after = saved(name), as_saved(opened(saved(name)))
    EVIDENCE_SCHEMA.validate(after)
    kept = dict(leaves(after))
    changed = {path for path, value in leaves(before) if kept.get(path) != value and path[-1] != "schema"}
    assert changed - kept.keys() == set()
    assert {path[-1] for path in changed} <= ({"kind"} if before["schema"] == 1 else set())  # signature ids


@each_fixture
def test_checks_do_not_change_the_evidence(name):
    evidence = opened(saved(name))
    before = as_saved(evidence)
    report_of(evidence)
    assert as_saved(evidence) == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"kind": "upgrade"}, "newer release"),
        ({"kind": "diagnosis"}, "lacks the section diagnosis"),
        ({"offline": "no"}, "$.offline"),
        ({"hosts": {"m1": {"at": "noon"}}}, "$.hosts"),
        ({"openshift4": {}}, "$.openshift4"),
        ({"schema": 3}, "schema 3"),
    ],
)
def test_what_the_schema_refuses_is_a_clear_error(change, words):
    data = saved("schema-2/preflight-4") | change
    assert not EVIDENCE_SCHEMA.is_valid(data)
    with pytest.raises(InputError) as caught:
        opened(data)
    assert words in str(caught.value)


def test_password_that_is_also_a_key_damages_nothing(monkeypatch):
    secrets = KnownSecrets()
    secrets.add(["client_certificates"])
    monkeypatch.setattr(storage, "KNOWN_SECRETS", secrets)
    evidence = opened(saved("schema-2/postflight-4"))
    evidence.postflight.failure = "rejected client_certificates"
    hidden = storage.with_secrets_hidden(evidence).postflight
    assert hidden.failure == "rejected [hidden]"
    assert hidden.snapshot.client_certificates == evidence.postflight.snapshot.client_certificates != []


class Refactoring(ast.NodeTransformer):
    """Renames identifiers, as an editor would, and removes one field."""

    def __init__(self, names, removed):
        self.names, self.removed, self.has_removed = names, removed, False

    def visit_ClassDef(self, node):
        kept = [each for each in node.body if (node.name, getattr(getattr(each, "target", 0), "id", 0)) != self.removed]
        self.has_removed |= len(kept) < len(node.body)
        node.body = kept
        return self.generic_visit(node)

    def generic_visit(self, node):
        for part in ("id", "attr", "arg", "name"):
            if isinstance(name := getattr(node, part, None), str) and name in self.names:
                setattr(node, part, f"renamed_{name}")
        return super().generic_visit(node)


_REPLAY = """
import json, pathlib, sys
from refactored.evidence.storage import load_evidence
from refactored.report.judging import report_of
print(json.dumps([report_of(load_evidence(pathlib.Path(path))).as_data() for path in sys.argv[1:]]))
"""


def test_renaming_or_removing_fields_changes_no_replay(tmp_path):
    source = shutil.copytree(ROOT / "plugins/plugin_utils", tmp_path / "refactored")
    # A name of one word, such as `file`, is also that of attributes in libraries.
    names = {each.name for kind in CLASSES for each in fields(kind) if "_" in each.name}
    refactoring = Refactoring(names - {path.stem for path in source.rglob("*")}, ("Evidence", "is_anonymous"))
    assert len(refactoring.names) > 100
    for path in source.rglob("*.py"):
        path.write_text(ast.unparse(refactoring.visit(ast.parse(path.read_text()))))
    assert refactoring.has_removed
    assert "anonymous" in saved("schema-2/preflight-4")

    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-c", _REPLAY, *FIXTURES.values()]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    for name, report in zip(FIXTURES, json.loads(done.stdout)):
        assert report["findings"] == replayed(saved(name)).as_data()["findings"], name
