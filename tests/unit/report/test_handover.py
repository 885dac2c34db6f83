"""What the customer gets: the cluster's name, a summary of the site, and no hint about our variables."""

import ast
import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.inputs import Input
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.finding import Finding
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.own_text import OwnText
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.own_output import is_our_output
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.source import Line
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.document import Report
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.handover import handed_over, without_hints
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.terminal import render

from tests.rules.sites import edited, of_hosts, of_inventory, of_logs, of_site
from tests.support.ansible_run import ROOT
from tests.support.reporting import HINT, hints_in, texts, write
from tests.support.saved import as_saved, replayed
from tests.support.site4 import NODES, given, without

OUT = Path("out")
FIXTURES = sorted([*ROOT.glob("tests/fixtures/schema-*/*/evidence.json"), *ROOT.glob("tests/fixtures/healthy/*")])


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def terminal(report):
    return "\n".join(text for _, text in render(report, "report.json")).strip()


def summary(evidence):
    write(OUT, evidence)
    return (OUT / "report.md").read_text().partition("## Site\n\n")[2].partition("\n\n")[0]


def test_every_format_starts_with_the_name_and_the_release():
    evidence = of_site(without("forward.zone", "api-int"))
    write(OUT, evidence)
    files = texts(OUT)
    starts = [
        terminal(replayed(evidence)).splitlines()[0],
        *(files[name].splitlines()[0] for name in ("report.md", "fixes/README.md", "fixes/network-request.md")),
        *(re.search(f"<{tag}>(.*)</{tag}>", files["report.html"])[1] for tag in ("title", "h1")),
        ElementTree.fromstring(files["junit.xml"]).get("name"),
    ]
    assert [start for start in starts if not re.search(r"ocp\.example\.test.*OpenShift 4\.16", start)] == []
    assert list(json.loads(files["report.json"]).items())[:2] == [("cluster", "ocp.example.test"), ("version", "4.16")]
    assert all(is_our_output(files[name].encode()) for name in ("report.md", "report.html", "report.json", "junit.xml"))
    assert hints_in(OUT) == []
    assert "No named.conf or dnsmasq.conf was given or found. Provide it to run this check.\n" in files["report.md"]
    assert "- The load balancer is configured to listen on ports 6443" in files["report.md"]
    for text in (files["report.json"], terminal(replayed(evidence))):
        assert "(shiftready_dns_files)" in text


LOOKUP = 'ignition[700]: GET error: Get "https://{0}:{1}/config": dial tcp: lookup {0} on 192.0.2.5:53: no such host\n'


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ('level=info msg="Waiting up to 20m0s for the Kubernetes API at https://api.a.test:6443..."\n', "a.test"),
        (LOOKUP.format("api-int.a.test", 22623), "a.test"),
        (LOOKUP.format("api-int.a.test", 22623) + LOOKUP.format("api-int.b.test", 22623), ""),
        (LOOKUP.format("api.vendor.test", 443), ""),
    ],
)
def test_logs_name_the_cluster_only_if_they_leave_no_doubt(log, name):
    report = replayed(of_logs(log))
    assert report.as_data()["cluster"] == name
    assert terminal(report).startswith(f"{name or 'Cluster name not known'}: Diagnosis for OpenShift")


def test_3x_goes_by_its_public_name():
    public = edited("[OSEv3:vars]\nopenshift_master_cluster_public_hostname=Console.example.com")
    assert replayed(of_inventory(public)).cluster == "console.example.com"
    assert replayed(of_inventory("[masters]\nonly.example.com\n")).cluster == "only.example.com"
    assert replayed(of_inventory("[nodes]\nn1.example.com\n")).cluster == ""


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: "/".join(path.parts[-3:]))
def test_saved_evidence_of_every_job_can_be_handed_over(path):
    evidence = json.loads(path.read_text())
    assert "**Release:** OpenShift" in summary(evidence)
    assert hints_in(OUT) == []
    assert bool(replayed(evidence).cluster) or "known-issues" in path.parts


@pytest.mark.parametrize("name", ["", "a.test", f"{'long' * 14}.example.test"])
def test_diagnosis_ignores_a_pasted_report(name):
    found = Finding("fail", "lookup api-int.a.test: no such host", "Add it.", id="dns.entrance")
    text = terminal(Report("4.16", "shiftready_version", [], [found], cluster=name))
    assert max(map(len, text.splitlines())) <= 80
    assert OwnText().removed(f"before\n{text}\nafter\n".encode()).split() == [b"before", b"after"]


def test_report_of_another_cluster_is_not_compared():
    report = Report("4.16", "a test", [], [Finding("fail", "Wrong.", "Fix it.", id="a.b")], cluster="a.test")
    write(OUT, as_saved(Evidence()), report)
    assert "Still there" in write(OUT, as_saved(Evidence()), report)
    assert "Still there" not in write(OUT, as_saved(Evidence()), replace(report, cluster="b.test"))


def test_summary_of_each_generation():
    assert summary(of_site()).splitlines()[:8] == [
        "- **Release:** OpenShift 4.16, as stated for this run",
        "- **Nodes:**",
        "  - 1 bootstrap machine: bootstrap (192.0.2.20)",
        "  - 3 masters: master0 (192.0.2.21), master1 (192.0.2.22), master2 (192.0.2.23)",
        "  - 2 workers: worker0 (192.0.2.31), worker1 (192.0.2.32)",
        "- **Networks:** Machines 192.0.2.0/24; pods 10.128.0.0/14; services 172.30.0.0/16",
        "- **DNS servers:** 192.0.2.5",
        "- **Load balancer:** HAProxy at 192.0.2.5",
    ]
    three = summary(of_hosts())
    for words in ("3 masters: m1.example.com (10.0.0.11)", "**DNS servers:** 10.0.0.1", "HAProxy on lb.example.com"):
        assert words in three
    assert "does not show the nodes, networks, DNS servers or load balancer" in summary(of_logs("FAILED! something"))


def test_found_files_are_told_from_given_ones():
    inputs = [Input("install/install-config.yaml"), Input("/etc/haproxy/haproxy.cfg", "helper", "HAProxy", found=True)]
    write(OUT, as_saved(Evidence()), Report("4.16", "a test", [], [], inputs=inputs))
    files = texts(OUT)
    for name in ("report.md", "report.html"):
        assert "1 file given: install-config.yaml" in files[name]
        assert "1 file found on helper: haproxy.cfg" in files[name]
    assert "- Found on helper: /etc/haproxy/haproxy.cfg" in files["report.md"]
    assert "<td>helper</td><td>found</td><td>HAProxy</td>" in files["report.html"]


def test_summary_stays_short():
    more = [{"name": f"w{n}", "role": "worker", "address": f"10.9.{n // 250}.{n % 250 + 1}"} for n in range(1994)]
    text = summary(of_site(given(nodes=NODES + more, lb_config=[], dns_files=[], boot_files=[])))
    assert "1996 workers: worker0 (192.0.2.31), " in text
    assert len(text) < 700


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Provide it (shiftready_dns_files), or run online.", "Provide it, or run online."),
        (
            "They were inferred (3 master). If not, set shiftready_nodes. Go on.",
            "They were inferred (3 master). Go on.",
        ),
        ("Run as root (--become, and --ask-become-pass), or copy it (-i).", "Run as root, or copy it."),
        ("Restart dhcpd with that file (-cf), or skip the check (--insecure-ignition).", None),
        ("Not used: shiftready_wait (only for postflight).", ""),
        ('The log says "No. Set shiftready_nodes (shiftready_nodes). Go".', None),
        ("Read /srv/shiftready_files/a (from shiftready_a.example.com).", None),
    ],
)
def test_hints_are_taken_out(text, left):
    assert without_hints(text) == (text if left is None else left)


def test_the_sites_own_words_stay_and_a_fault_keeps_a_fix():
    words = "Agreed with us (shiftready_skip). Set shiftready_nodes."
    rule = Finding("fail", words, words, id="corp.rule", is_site_rule=True)
    ours = Finding("fail", "shiftready_skip has no usable value.", "Correct shiftready_skip.", (Line(words),))
    handed = handed_over(Report("4.16", "a test", [], [rule, ours])).findings
    assert handed == [rule, replace(ours, fix="Correct or complete the input, and run the checks again.")]


def test_checks_name_variables_and_flags_only_in_parentheses():
    """Otherwise the customer loses the whole sentence. This covers the branches that no rule table reaches."""
    source, lost = ROOT / "plugins/plugin_utils", []
    for path in (
        path for layer in ("checks", "model", "readers", "knowledge") for path in (source / layer).rglob("*.py")
    ):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = (str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        lost += (text for text in strings if " " in text and HINT.search(re.sub(r"\([^()]*(?:\)|$)", "", text)))
    assert lost == []
