"""The report directory as a whole, and the files for pipelines."""

import errno
import json
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import (
    Evidence,
    Install,
    InstallEvidence,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.install import InstallerRun
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.finding import COMMAND_FOLLOWS, Finding
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.document import Report
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.outputs import write_outputs
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.stats import stats
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.terminal import render

from tests.rules.sites import of_hosts, of_site
from tests.support.ansible_run import ROOT, SCHEMA
from tests.support.fake_site import live
from tests.support.installer_output import SECRETS
from tests.support.reporting import results, texts, write
from tests.support.saved import as_saved, opened, replayed
from tests.support.site4 import edit, given, without

OUT = Path("out")
NO_API_INT, NO_MASTER = without("forward.zone", "api-int"), without("haproxy.cfg", "master2")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def found(status, check_id, *hosts):
    return Finding(status, f"About {check_id}.", "Mend it.", hosts=hosts, id=check_id)


def written(*findings, stage=None):
    return write(OUT, as_saved(Evidence()), Report("4.16", "a test", [], list(findings), stage))


def test_everything_is_for_the_owner_only():
    before = os.umask(0)
    try:
        write(OUT / "deep", of_site(NO_API_INT), anonymize=True)
    finally:
        os.umask(before)
    assert {"report.html", "report.md", "junit.xml", "fixes/dns/dnsmasq.conf"} < texts(OUT / "deep").keys()
    assert {path.stat().st_mode & 0o777 for path in (OUT, *OUT.rglob("*"))} == {0o600, 0o700}


@pytest.mark.parametrize("room", [0, 3, 6])
def test_full_disk_leaves_the_earlier_files_whole(monkeypatch, room):
    write(OUT, of_site(NO_API_INT))
    before, later, left, make = texts(OUT), of_site(NO_MASTER), iter(range(room)), tempfile.mkstemp

    def until_full(**options):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return make(**options)

    monkeypatch.setattr(tempfile, "mkstemp", until_full)
    with pytest.raises(InputError, match=r"cannot write out/\S+: No space left"):
        write(OUT, later)
    assert texts(OUT) == before


@pytest.mark.parametrize(("name", "make"), [("junit.xml", Path.mkdir), ("fixes", Path.touch)])
def test_something_in_the_way_is_named(name, make):
    write(OUT, of_site())
    (OUT / name).unlink(missing_ok=True)
    make(OUT / name)
    before = texts(OUT)
    with pytest.raises(InputError, match=f"cannot write out/{name}"):
        write(OUT, of_site(NO_MASTER))
    assert texts(OUT) == before


def test_stale_fixes_go_and_the_users_files_stay():
    write(OUT, of_site(NO_API_INT))
    own = {"notes.txt": "mine", "haproxy.cfg": "mine too", "dns/dnsmasq.conf": "changed", "haproxy.cfg.kept": "older"}
    for name, text in own.items():
        (OUT / "fixes" / name).write_text(text)
    assert "kept as dns/dnsmasq.conf.kept and haproxy.cfg.kept2" in write(OUT, of_site(NO_MASTER))
    assert "listen api" in (OUT / "fixes/haproxy.cfg").read_text()
    write(OUT, of_site())
    assert texts(OUT / "fixes") == {
        "notes.txt": "mine",
        "haproxy.cfg.kept": "older",
        "haproxy.cfg.kept2": "mine too",
        "dns/dnsmasq.conf.kept": "changed",
    }


def test_link_in_fixes_is_not_written_through():
    Path("real.cfg").write_text("in use")
    (OUT / "fixes").mkdir(parents=True)
    (OUT / "fixes/haproxy.cfg").symlink_to(Path("real.cfg").resolve())
    (OUT / "fixes/.written.json").write_text('{"../../real.cfg": ""}')
    write(OUT, of_site(NO_MASTER))
    assert Path("real.cfg").read_text() == (OUT / "fixes/haproxy.cfg.kept").read_text() == "in use"


def test_second_run_says_what_was_mended_and_what_is_new():
    assert "earlier" not in write(OUT, of_site(NO_API_INT))
    said = write(OUT, of_site(NO_MASTER))
    for text in (said, *(texts(OUT)[name] for name in ("report.md", "report.html"))):
        assert "Fixed since the earlier report: dns.entrance" in text
        assert "New since the earlier report: lb.control_plane_pool." in text
    report = json.loads((OUT / "report.json").read_text())
    jsonschema.validate(report, SCHEMA)
    assert report["changes"]["new"] == [{"id": "lb.control_plane_pool", "hosts": []}]


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        ([("fail", "a", "b")], [("fail", "b", "c")], {"mended": ["a"], "new": ["c"], "remaining": []}),
        ([("fail", "a", "b")], [("unknown", "a")], {"mended": ["b"], "unchecked": ["a"]}),
        ([("fail", "a")], [("skipped",)], {"unchecked": []}),
        ([("fail",)], [("unknown", "a")], {"unchecked": []}),
        ([("fail",)], [("fail", "a")], {"new": ["a"]}),
        ([("fail", "a")], [("fail",)], {"remaining": []}),
        ([("warn", "a")], [("fail", "a")], {"new": []}),
        ([("fail", "a")], [("warn", "a")], {"remaining": []}),
        ([("fail", "a")], [], {"gone": []}),
    ],
)
def test_only_a_check_that_looked_shows_a_fault_mended(before, after, changes):
    for findings in (before, after):
        written(*(found(status, "dns.some", *hosts) for status, *hosts in findings))
    said = json.loads((OUT / "report.json").read_text())["changes"]
    assert {kind: items[0]["hosts"] for kind, items in said.items() if items} == changes


@pytest.mark.parametrize("text", ["", "[]", '{"schema": 2}', '{"schema": 1, "findings": [1]}', None])
def test_report_of_another_kind_or_a_damaged_one_is_not_compared(text):
    written(found("fail", "dns.some"), stage="")
    if text is not None:
        (OUT / "report.json").write_text(text)
    assert "earlier" not in written(found("pass", "dns.some"))


def test_junit():
    statuses = ("fail", "fail", "warn", "unknown", "skipped")
    written(*(found(status, "dns.some", "a") for status in statuses), found("pass", "lb.other"))
    root = ElementTree.parse(OUT / "junit.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "skipped")] == ["6", "2", "2"]
    assert [suite.get("name") for suite in root] == ["dns", "lb"]
    cases = list(root.iter("testcase"))
    assert len({case.get("name") for case in cases}) == 6
    assert [part.tag for case in cases for part in case] == ["failure", "failure", "system-out", "skipped", "skipped"]
    assert cases[0][0].text == "About dns.some.\nOn: a\nFix: Mend it."


def test_command_in_a_fix_can_be_copied_from_every_document():
    evidence, fix = of_site(NO_API_INT), f"If it is yours{COMMAND_FOLLOWS}oc adm certificate approve a"
    report = replayed(evidence)
    write(OUT, evidence, replace(report, findings=[*report.findings, replace(found("fail", "certs.some"), fix=fix)]))
    for name in ("report.html", "report.md", "junit.xml", "fixes/README.md"):
        assert "If it is yours, run: oc adm certificate approve a" in texts(OUT)[name], name
    assert json.loads(texts(OUT)["report.json"])["findings"][-1]["fix"] == fix
    assert "About certs.some." in texts(OUT)["fixes/README.md"]


@pytest.mark.parametrize("job", ["", "Install"])
def test_remarks_of_a_diagnosis_are_not_called_passed_checks(job):
    write(OUT, as_saved(Evidence()), Report("4.16", "a test", [], [found("pass", "installer.noise")], "", job))
    for name in ("report.html", "report.md"):
        assert "Passed" not in texts(OUT)[name]
        assert "About installer.noise." in texts(OUT)[name].partition("Observations")[2]


def test_terminal_keeps_each_way_to_close_a_gap():
    findings = [Finding("unknown", "Not seen.", f"Set {name}.", id=f"dns.{name}") for name in "ab"]
    said = "\n".join(text for _, text in render(Report("4.16", "a test", [], findings), "report.json"))
    assert "UNKNOWN dns.a\n  Not seen. Set a.\n\nUNKNOWN dns.b\n  Not seen. Set b." in said


def test_stats():
    findings = [
        found("fail", "dns.some", "a", "{{ 7*7 }}"),
        found("warn", "lb.other", "b"),
        found("skipped", "lb.third"),
    ]
    assert stats(Report("4.16", "", [], findings), Path("/r/report.json")) == {
        "shiftready_result": {
            "kind": "preflight",
            "verdict": "fail",
            "counts": {"fail": 1, "warn": 1, "unknown": 0, "skipped": 1, "pass": 0},
            "failed": ["dns.some"],
            "warned": ["lb.other"],
            "not_checked": ["lb.third"],
            "waived": [],
            "failed_hosts": ["a"],
            "report": "/r/report.json",
        }
    }


def test_evidence_without_a_site_leaves_the_tables_and_fixes_out():
    evidence = as_saved(Evidence())
    write(OUT, evidence, Report("4.16", "the cluster", [], [found("fail", "cluster.brand_new", "a")]))
    page = (OUT / "report.html").read_text()
    assert "cluster.brand_new" in page
    assert [name for name in ("flows", "dns", "stages", "fixes") if f'id="{name}"' in page] == []


def test_evidence_of_several_phases_gets_the_fixes_of_its_preflight():
    preflight = of_site(NO_API_INT)
    evidence = as_saved(
        InstallEvidence(install=Install(opened(preflight), InstallerRun("installer", not_started="gate")))
    )
    assert "another result" not in write(OUT, evidence, replayed(preflight), anonymize=True)
    assert "api-int" in (OUT / "fixes/dns/forward.records").read_text()


def test_broken_extra_does_not_cost_the_report(monkeypatch):
    evidence = of_site(NO_API_INT)
    report = replayed(evidence)
    monkeypatch.setitem(write_outputs.__globals__, "plan_fixes", lambda *_: {}["lost"])
    assert "Could not generate the fixes (KeyError)" in " ".join(write_outputs(OUT, report, opened(evidence)))
    assert "dns.entrance" in (OUT / "report.html").read_text()


def test_no_secret_reaches_any_file():
    logins = (edit("pxelinux.cfg", "//", "//user:hunter2@"), given(ignition_url="http://u:hunter2@192.0.2.5:8080"))
    write(OUT, of_site(*logins, NO_API_INT, NO_MASTER, live(web="refused")), anonymize=True)
    assert [name for name, text in texts(OUT).items() if any(secret in text for secret in (*SECRETS, "hunter2"))] == []


def test_page_stays_small_for_2000_hosts():
    evidence = of_hosts(blocked=[("10.0.0.22", 10250)])
    report, names = replayed(evidence), [f"n{number}.example.com" for number in range(2, 2000)]
    evidence["inventory"]["groups"]["nodes"] += names
    evidence["hosts"] |= dict.fromkeys(names, evidence["hosts"]["n1.example.com"])
    write(OUT, evidence, replace(report, findings=[found("warn", "time.skew", *names[:1000]), *report.findings]))
    page = (OUT / "report.html").read_text()
    assert page.count("<tr") < 200
    assert "1999 hosts (node)" in page
    assert len((OUT / "report.md").read_text()) < 10_000


@pytest.mark.parametrize("folder", sorted((ROOT / "tests/fixtures/schema-1").iterdir()), ids=lambda path: path.name)
def test_files_of_schema_1_still_open(folder):
    """They are never written anew. Checks that came later may add findings, and may not lose one."""
    shutil.copytree(folder, OUT)
    saved, evidence = json.loads((OUT / "report.json").read_text()), json.loads((OUT / "evidence.json").read_text())
    jsonschema.validate(saved, SCHEMA)
    faults = {(each.id, each.status) for each in map(Finding.from_data, saved["findings"]) if each.is_fault}
    assert faults
    assert faults <= results(replayed(evidence))
    assert "The check itself failed" not in str(replayed(evidence))
    said = write(OUT, evidence, anonymize=True)
    assert "Still there" in said
    assert "Fixed since" not in said
