"""Names and log lines stay text in every output. The page is also opened in a browser, under tests/reports."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.stats import stats
from markdown_it import MarkdownIt

from tests.rules.sites import of_hosts
from tests.support.hostile import HOSTILE, ONE_LINE, SITES, three
from tests.support.reporting import texts, write
from tests.support.saved import replayed

OUT = Path("out")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("site", SITES)
def test_documents(site):
    evidence = SITES[site]()
    write(OUT, of_hosts())
    said = write(OUT, evidence, anonymize=True)
    files = texts(OUT)
    for name, text in {**files, "the terminal": said}.items():
        assert name.isprintable()
        assert text.replace("\n", "").isprintable(), name
        assert not re.search(r"(?m)^(id\b|# injected)", text), name

    page = Page(files["report.html"])
    assert ONE_LINE in page.text
    assert not [tag for tag, attributes in page.tags if tag in ("script", "img") or "src" in attributes]

    assert ONE_LINE in "".join(ElementTree.fromstring(files["junit.xml"].encode()).itertext())

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    rendered = {name: Page(markdown.render(text)) for name, text in files.items() if name.endswith(".md")}
    for name, each in rendered.items():
        assert not [tag for tag, _ in each.tags if tag in ("script", "img", "a", "em")], name
    assert ONE_LINE in rendered["report.md"].text
    assert site == "logs" or ONE_LINE in rendered["fixes/network-request.md"].text

    assert json.loads(files["evidence.json"]) == evidence
    assert "{{" not in json.dumps(stats(replayed(evidence), "{{ 7*7 }}"))


@pytest.mark.parametrize("site", ["3.x", "4.x"])
def test_configuration_holds_it_only_in_comments(site):
    write(OUT, SITES[site]())
    files = {name: text for name, text in texts(OUT / "fixes").items() if name.startswith(("dns/", "haproxy"))}
    assert {"haproxy.cfg", "dns/dnsmasq.conf", "dns/forward.records"} <= files.keys()
    assert any("alert" in text for text in files.values())
    for name, text in files.items():
        live = [
            line for line in text.splitlines() if not line.lstrip().startswith(("#", ";", "$ORIGIN", "$TTL", "zone "))
        ]
        assert [line for line in live if not re.fullmatch(r"[\w .:,*/=@-]*", line)] == [], name


def test_commands_get_it_as_one_argument_or_not_at_all(tmp_path):
    """The scripts run with nothing on the path but programs that note their arguments."""
    evidence = three()
    for visit in evidence["hosts"].values():
        for key in ("ip addr", "ip route get"):
            visit["survey"][key]["text"] = visit["survey"][key]["text"].replace("eth0", "$(id)'\"`id`")
        visit["survey"]["nft"]["text"] = (
            "table inet firewalld {\nchain filter_INPUT {\ntype filter hook input priority 10; policy drop;\n}\n}"
        )
    evidence["inventory"]["settings"].append(
        {"name": "os_firewall_enabled", "state": "set", "value": False, "hosts": list(evidence["hosts"])}
    )
    write(OUT, evidence)
    programs, log = tmp_path / "bin", tmp_path / "calls"
    programs.mkdir()
    for name in ("id", "ip", "grep", "hostnamectl", "firewall-cmd", "rm", "systemd-machine-id-setup"):
        (programs / name).write_text(f'#!/bin/sh\nprintf "%s\\n" {name} "$@" >>"$CALLS"\n')
        (programs / name).chmod(0o700)
    scripts = list((OUT / "fixes/hosts").iterdir())
    assert any(HOSTILE[:20] in script.read_text() for script in scripts)
    for script in scripts:
        assert re.fullmatch(r"[\w.-]+\.sh", script.name)
        environment = {"PATH": os.fspath(programs), "CALLS": os.fspath(log)}
        subprocess.run([shutil.which("sh"), script], env=environment, check=True, capture_output=True)
    calls = log.read_text().splitlines()
    assert "firewall-cmd" in calls
    assert "id" not in calls
    assert [calls[at + 2] for at, word in enumerate(calls) if word == "hostnamectl"] == [
        "m2.example.com",
        "n1.example.com",
    ]
