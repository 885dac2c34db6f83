"""Waivers and site rules, from evidence to the gate and to each format of the report."""

import json
import re
from xml.etree import ElementTree

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.postflight.settling import awaited
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import DiagnosisEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.run_options import HostSkip
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.policy import policy_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import cluster_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import Options
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.judging import add_to_run
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.stats import stats
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.verdict import gate_failure

from tests.rules.dns_rules import LISTED, ZONE, without
from tests.rules.sites import of_hosts, of_inventory, of_site
from tests.support.ansible_run import ROOT
from tests.support.hostile import HOSTILE
from tests.support.inventories import BROKEN
from tests.support.judging_runs import reported
from tests.support.reporting import texts, write
from tests.support.saved import as_saved, opened, replayed

M2, M3, N1 = (f"{name}.example.com" for name in ("m2", "m3", "n1"))
CHECK = "hostname.capitals"
REASON = "Change 4711 renames them"
RULE = {"id": "corp.nic", "status": "fail", "message": "There is one NIC.", "fix": "Add a second."}
PASSING = {"id": "corp.nic", "status": "pass", "message": "There are two NICs."}


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def with_policy(data, *waivers, findings=(), host_skips=()):
    evidence = opened(data)
    options = Options(waivers=[{"id": CHECK, "reason": REASON, **each} for each in waivers], findings=list(findings))
    add_to_run(evidence, policy_of(options, {"masters": [M2, M3], "compute": [N1]}), host_skips)
    return as_saved(evidence)


def with_capitals():
    return of_hosts(m2={"hostname": M2.capitalize()}, n1={"hostname": N1.capitalize()})


def on_hosts(run, status, check_id=CHECK):
    return {host for each in run.with_status(status) if each["id"] == check_id for host in each["hosts"]}


def stops(data, fail_on="fail"):
    return bool(gate_failure(replayed(data).findings, fail_on))


@pytest.mark.parametrize(
    ("waiver", "waived"),
    [
        ({}, {M2, N1}),
        ({"id": "hostname"}, {M2, N1}),
        ({"id": "Hostname.cap*", "hosts": "all", "until": "2999-01-01"}, {M2, N1}),
        ({"hosts": [M2]}, {M2}),
        ({"hosts": ["M2.example.com."]}, {M2}),
        ({"hosts": ["m2"]}, {M2}),
        ({"hosts": ["masters"]}, {M2}),
        ({"hosts": ["n*"]}, {N1}),
        ({"hosts": ["m2.example.org", "m", M3]}, set()),
        ({"id": "hostname.cap"}, set()),
        ({"until": "2020-01-01"}, set()),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else len(value),
)
def test_waiver_covers_only_what_it_names(waiver, waived):
    data = with_policy(with_capitals(), waiver)
    run = reported(data)
    assert (on_hosts(run, "skipped"), on_hosts(run, "warn")) == (waived, {M2, N1} - waived)
    assert stops(data, "warn") == (waived != {M2, N1}), run.output
    assert [each["waiver"]["status"] for each in run.findings if "waiver" in each] == ["warn"] * bool(waived)
    assert (run.report["waivers"][0]["state"] == "applied") == bool(waived)


def test_merged_finding_is_split_with_its_lines():
    lines = [{"text": f"eth0 of {host}", "host": host} for host in (M2, N1)]
    rule = {**RULE, "hosts": [M2, N1], "evidence": lines}
    run = reported(with_policy(of_hosts(), {"id": "corp", "hosts": [M2]}, findings=[rule]))
    assert (run.only("corp.nic", "skipped")["evidence"], run.only("corp.nic", "fail")["evidence"]) == (
        [lines[0]],
        [lines[1]],
    )


@pytest.mark.parametrize("name", ["worker1", "worker1.ocp.example.test", "workers", "work*"])
def test_4x_node_by_any_of_its_names(name):
    data = of_site(LISTED, without(ZONE, "worker1"))
    (fault,) = (each for each in reported(data).with_status("fail") if each["id"] == "dns.node_record")
    run = reported(with_policy(data, {"id": fault["id"], "hosts": [name]}))
    assert (fault["id"] in run.ids("fail"), run.only(fault["id"], "skipped")["message"]) == (False, fault["message"])
    assert fault["id"] in reported(with_policy(data, {"id": fault["id"], "hosts": ["masters"]})).ids("fail")


@pytest.mark.parametrize(
    ("waiver", "words"),
    [
        ({"until": "2020-01-31"}, f"expired after 2020-01-31, and no longer applies. Its reason was: {REASON}"),
        ({"hosts": [M3]}, f"on {M3} matches nothing: what was found is on {M2} and {N1}"),
        ({"id": "hostname.captials"}, "no check of this run has that id. Did you mean hostname.capitals?"),
        ({"id": "hostname.duplicate"}, "matches nothing: the check passed"),
        ({"id": "cluster.operators"}, "does not apply to this run"),
        ({"id": "corp.nic", "hosts": [M2]}, "is about the whole site"),
    ],
    ids=str,
)
def test_waiver_without_effect_is_mentioned_in_every_format(tmp_path, waiver, words):
    data = with_policy(with_capitals(), waiver, findings=[RULE])
    write(tmp_path, data)
    files = texts(tmp_path)
    shown = [
        " ".join(reported(data).output.split()),
        *(files[name] for name in ("report.json", "report.html", "report.md", "junit.xml")),
    ]
    assert [words in text for text in shown] == [True] * 5


def test_second_waiver_for_the_same_finding_is_not_called_wrong():
    run = reported(with_policy(with_capitals(), {"id": "hostname"}, {"hosts": [M2]}))
    assert "other waivers cover all that was found" in run.report["notes"][0]


def test_every_format_shows_what_was_waived_and_why(tmp_path):
    write(tmp_path, with_capitals())
    assert any(name.startswith("fixes/hosts") for name in texts(tmp_path))
    data = with_policy(with_capitals(), {"until": "2999-01-31"})
    said, files, run = write(tmp_path, data, anonymize=True), texts(tmp_path), reported(data)
    for text in (run.output, *(files[name] for name in ("report.json", "report.html", "report.md", "junit.xml"))):
        assert [word for word in (CHECK, M2, REASON, "2999-01-31") if word not in text] == []
    assert "besides what is waived. 0 to fix, 0 to review, 1 waived" in " ".join(run.output.split())
    assert (run.report["verdict"], "SKIPPED hostname.capitals" in run.output) == ("incomplete", False)
    assert ElementTree.fromstring(files["junit.xml"].encode()).get("failures") == "0"
    changes = json.loads(files["report.json"])["changes"]
    assert (changes["waived"], changes["mended"], changes["unchecked"]) == ([{"id": CHECK, "hosts": []}], [], [])
    assert not any(name.startswith("fixes/hosts") for name in files)
    summary = stats(replayed(data), "report.json")["shiftready_result"]
    assert (summary["waived"], CHECK in summary["not_checked"]) == ([CHECK], False)
    assert "another result" not in said


@pytest.mark.parametrize("hosts", [[N1], ["n1"], ["compute"]], ids=str)
def test_anonymous_evidence_waives_the_same_without_the_names(tmp_path, hosts):
    rule = {**RULE, "id": "corp.nic2", "hosts": [N1], "message": f"{N1} has one NIC.", "evidence": "eth0 10.0.0.12"}
    data = with_policy(of_hosts(), {"id": "*", "hosts": hosts, "until": "2999-01-31"}, findings=[rule])
    assert "another result" not in write(tmp_path, data, anonymize=True)
    copy = (tmp_path / "evidence-anonymous.json").read_text()
    assert not re.search(r"\bn1\b|example\.com", copy)
    assert [(each.id, each.waived.terms) for each in replayed(json.loads(copy)).waived if each.is_site_rule] == [
        ("corp.nic2", "was fail, until 2999-01-31")
    ]


def test_reasons_and_messages_stay_text(tmp_path):
    rules = [
        {**RULE, "message": HOSTILE, "fix": HOSTILE, "hosts": [HOSTILE], "evidence": HOSTILE, "id": name}
        for name in ("a.b", "c.d")
    ]
    waivers = [
        {"id": "a", "reason": HOSTILE},
        {"reason": HOSTILE, "hosts": [HOSTILE.replace("&", "")], "until": "2020-01-01"},
    ]
    data = with_policy(of_hosts(), *waivers, findings=rules)
    write(tmp_path, data)
    files = texts(tmp_path)
    assert ElementTree.fromstring(files["junit.xml"].encode()).get("failures") == "1"
    assert (
        "<script" in files["report.html"],
        "<img" in files["report.html"],
        "\n# injected" in re.sub(r"(?s)```text.*?\n```", "", files["report.md"]),
    ) == (False,) * 3
    assert "\x1b" not in reported(data).output + files["report.md"] + files["report.html"]


def test_replay_keeps_the_dates_of_the_run_unless_the_waiver_is_given_again():
    data = with_policy(with_capitals(), {"until": "2999-01-01"})
    data["asked"]["policy"]["waivers"][0]["until"] = "2020-01-01"  # as a run of 2019 saved it
    assert (stops(data, "warn"), stops(with_policy(data, {"until": "2020-01-01"}), "warn")) == (False, True)


def test_consequence_of_a_waived_cause_still_counts():
    run = reported(with_policy(with_capitals(), {}, findings=[{**RULE, "caused_by": CHECK}]))
    assert run.only("corp.nic", "fail")["caused_by"] == CHECK


@pytest.mark.parametrize(
    ("status", "stopping"),
    [("fail", "fail warn unknown"), ("warn", "warn unknown"), ("unknown", "unknown"), ("skipped", ""), ("pass", "")],
)
def test_site_rule_gates_like_a_check(status, stopping):
    healthy = json.loads((ROOT / "tests/fixtures/healthy/postflight-4.json").read_text())
    data = with_policy(healthy, findings=[{**RULE, "status": status}])
    assert [level for level in ("fail", "warn", "unknown", "never") if stops(data, level)] == stopping.split()
    assert reported(data).only("corp.nic", status)["source"] == "site"
    assert not stops(with_policy(data, {"id": "corp.*"}), "unknown")


def test_site_rule_passes_only_if_it_passes_everywhere():
    passes = [{**PASSING, "hosts": [f"n{number}"], "message": f"n{number} has two NICs."} for number in range(30)]
    passed = reported(with_policy(of_hosts(), findings=passes)).only("corp.nic", "pass")
    assert (len(passed["hosts"]), len(passed["evidence"]), len(passed["message"]) < 80) == (30, 20, True)
    run = reported(with_policy(of_hosts(), findings=[*passes, *({**RULE, "hosts": [host]} for host in (M2, M3))]))
    assert (run.only("corp.nic", "fail")["hosts"], "corp.nic" in run.ids("pass")) == ([M2, M3], False)


def test_site_rule_can_be_skipped_on_one_host():
    data = with_policy(of_hosts(), findings=[{**RULE, "hosts": [M2, N1]}], host_skips=[HostSkip([M2], ["corp"], [])])
    assert (on_hosts(reported(data), "skipped", "corp.nic"), on_hosts(reported(data), "fail", "corp.nic")) == (
        {M2},
        {N1},
    )


def test_site_rule_cannot_overrule_a_check():
    claim = {**PASSING, "id": "inventory.deployment_type"}
    assert stops(with_policy(of_inventory(BROKEN), findings=[claim]))
    blind = json.loads((ROOT / "tests/fixtures/healthy/postflight-4.json").read_text())
    del blind["postflight"]["seen"]
    assert replayed(blind).verdict == "incomplete"
    assert stops(with_policy(blind, findings=[PASSING]))


def test_result_that_repeats_a_check_is_listed_once():
    data = with_capitals()
    ours = reported(data).findings
    assert reported(with_policy(data, findings=[{"findings": ours[:1]}])).findings == ours


def test_diagnosis_keeps_a_waived_failure_as_a_possible_cause():
    evidence = DiagnosisEvidence(**vars(opened(of_inventory(BROKEN))))
    evidence.diagnosis.has_site = True
    assert reported(as_saved(evidence)).ids("fail") == {"inventory.deployment_type"}
    run = reported(with_policy(as_saved(evidence), {"id": "*"}))
    assert (
        f"waived ({REASON}), but it may still be the cause" in run.only("inventory.deployment_type", "warn")["message"]
    )
    logged = json.loads((ROOT / "tests/fixtures/schema-2/diagnosis/evidence.json").read_text())
    assert reported(with_policy(logged, {"id": "*"})).findings[0] == reported(logged).findings[0]


def test_postflight_waits_neither_for_a_waived_problem_nor_for_a_site_rule():
    data = json.loads((ROOT / "tests/fixtures/schema-2/postflight-4/evidence.json").read_text())
    waited_for = {each.id for each in awaited(cluster_of(opened(data)), [])}
    assert waited_for
    data = with_policy(data, *({"id": each} for each in waited_for), findings=[RULE])
    assert awaited(cluster_of(opened(data)), []) == []
