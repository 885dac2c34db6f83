"""Inputs rewritten from public bug reports and public sites' files, with model-labelled answers."""

import shutil

import pytest
import yaml

from tests.support.ansible_run import ROOT, names

CASES = sorted(
    path.parent for kind in ("preflight-*", "real-sites") for path in ROOT.glob(f"tests/cases/{kind}/*/case.yml")
)


def listed(value):
    return value if isinstance(value, list) else [value]


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_case(folder, offline, tmp_path):
    case = yaml.safe_load((folder / "case.yml").read_text())
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    variables = {name.removeprefix("shiftready_"): value for name, value in case.get("vars", {}).items()}
    run = offline(*(["-i", case["inventory"]] if "inventory" in case else []), **variables)
    assert (run.status != 0) == bool(run.ids("fail"))
    assert not (case.get("healthy") and run.ids("fail")), run.output
    for unwanted in case.get("absent", []):
        assert unwanted["id"] not in run.ids(unwanted["status"]), run.output
    if folder.name.startswith("healthy-documented"):
        assert len(run.with_status("warn")) <= 1, run.output
    for expected in case.get("expect", []):
        assert any(
            finding["id"].partition(".")[0] in listed(expected["topic"])
            and names(finding, *expected.get("mentions", []))
            for finding in run.with_status(*listed(expected["status"]))
        ), (expected, run.output)
