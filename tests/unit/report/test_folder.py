"""A run replaces only what an earlier run wrote."""

import json
import os
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.own_output import is_our_output
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.outputs import report_path

from tests.rules.sites import of_inventory, of_logs, of_site
from tests.support.ansible_run import ROOT
from tests.support.reporting import texts, write
from tests.support.saved import replayed

OUT = Path("out")
NAMES = ("report.md", "report.html", "report.json", "junit.xml", "evidence.json", "evidence-anonymous.json")
FAILED = (ROOT / "examples/failed-install/master0-console.txt").read_text()
SAVED = sorted(ROOT.glob("tests/fixtures/schema-1/*/*.json"))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    OUT.mkdir()


@pytest.mark.parametrize("name", NAMES)
def test_users_file_stays_and_ours_goes_beside_it(name):
    own = '{"schema": 1, "mine": true}\n' if name.endswith("json") else "# Report for the customer\n"
    (OUT / name).write_text(own)
    evidence, ours = of_site(), name.replace(".", ".shiftready.")
    for _ in range(2):
        said = write(OUT, evidence, anonymize=True)
        assert (OUT / name).read_text() == own
        assert set(texts(OUT)) >= {*NAMES, ours}
        assert ours in said
    assert not list(OUT.glob("*.shiftready2.*"))
    assert json.loads(report_path(OUT, replayed(evidence)).read_text())["title"] == "Preflight"


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_notes_added_to_our_report_stay(name, has_record):
    write(OUT, of_site())
    noted = (OUT / name).read_text() + "\nAsked the network team on Monday.\n"
    (OUT / name).write_text(noted)
    if not has_record:
        (OUT / ".written.json").unlink()
        os.utime(OUT / "report.json", (0, time.time() - 60))
    for _ in range(2):
        write(OUT, of_site())
        assert (OUT / name).read_text() == noted


@pytest.mark.parametrize(
    "make", [of_site, lambda: of_inventory("[masters]\nm1\n"), lambda: of_logs(FAILED)], ids=["4", "3", "diagnosis"]
)
def test_our_own_files_are_replaced_even_without_the_record(make):
    write(OUT, make(), anonymize=True)
    assert all(is_our_output((OUT / name).read_bytes()) for name in NAMES)
    (OUT / ".written.json").unlink()
    write(OUT, of_site(), anonymize=True)
    assert not list(OUT.glob("*.shiftready*"))
    assert "Preflight for OpenShift 4" in (OUT / "report.md").read_text()


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_files_of_schema_1_are_known_as_ours(path):
    shutil.copy(path, OUT)
    write(OUT, of_site())
    assert not list(OUT.glob("*.shiftready*"))


@pytest.mark.parametrize(("second_run", "location"), [("one", "postflight/report.json"), ("two", "report.json")])
def test_postflight_leaves_a_diagnosis_of_the_same_playbook_run(second_run, location):
    write(OUT, of_logs(FAILED), run_id="one")
    diagnosis, evidence = texts(OUT), of_site()
    postflight = replace(replayed(evidence), job="Postflight")
    assert report_path(OUT, postflight, second_run) == OUT / location
    write(OUT, evidence, postflight, run_id=second_run)
    assert json.loads((OUT / location).read_text())["title"] == "Postflight"
    assert (diagnosis.items() <= texts(OUT).items()) == (second_run == "one")
