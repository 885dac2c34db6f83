"""Secrets that a run knows are hidden by their values."""

import base64
import html
import json
import shlex
from urllib.parse import quote, quote_plus

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift3.redaction import reduce_value
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.secrets import Secrets
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.workspace import Workspace
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KNOWN_SECRETS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.scrub import scrubbed

from tests.support.diagnosing import diagnosed


@pytest.fixture(autouse=True)
def known():
    KNOWN_SECRETS.clear()
    yield KNOWN_SECRETS
    KNOWN_SECRETS.clear()


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def in_json(text):
    return json.dumps(text)[1:-1]


SPELLINGS = {
    "plain": str,
    "URL": quote,
    "form": quote_plus,
    "URL twice": lambda text: quote(quote(text)),
    "JSON": in_json,
    "JSON twice": lambda text: in_json(in_json(text)),
    "Go's JSON": lambda text: in_json(text).replace("&", "\\u0026"),
    "Python 2": lambda text: repr(text.encode())[2:-1],
    "Python 2's unicode": lambda text: ascii(text)[1:-1],
    "Python 2's unicode in JSON": lambda text: in_json(ascii(text)[1:-1]),
    "Python 2 in JSON": lambda text: in_json(repr(text.encode())[2:-1]),
    "HTML": html.escape,
    "shell": lambda text: shlex.quote(text).strip("'"),
    "base64": encoded,
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize(
    "secret", ["hunter2", "Tr0ub4dor&3", 'it\'s "a\\b" pässw/rd', "correcthorsebattery", "Grün€🔑x"]
)
def test_each_spelling(known, secret, spell):
    known.add([secret])
    assert scrubbed(f"refused {spell(secret)} today") == "refused [hidden] today"


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_inside_longer_base64(known, user):
    known.add(["hunter2!x"])
    left = scrubbed(encoded(f"{user}:hunter2!x")).removesuffix("[hidden]")
    assert encoded(f"{user}:").startswith(left)


@pytest.mark.parametrize("password", ["redhat", "admin", "openshift", "refused", "bastion7", "zorgcorp", "6443"])
def test_a_common_word_or_a_name_costs_no_finding(known, password):
    log = (
        "Mar 02 10:00:00 bastion7 bootkube.sh[7]: pinging container registry registry.redhat.io as admin: "
        'Get "https://api.openshift.zorgcorp.test:6443/v2/": dial tcp 192.0.2.5:6443: connect: connection refused\n'
    )
    before = diagnosed(text=log)[0].findings
    known.add([password, f"joe:{password}"])
    assert diagnosed(text=log)[0].findings == before
    assert scrubbed(f"as joe:{password} {encoded(f'joe:{password}')}") == "as [hidden] [hidden]"


def test_names_in_evidence_still_agree(known):
    known.add(["gandalf7", "frodo42", "Sam+Wise9"])
    evidence = {"hosts": {"gandalf7": {"text": "192.0.2.9 gandalf7 frodo42", "reply": encoded("Sam+Wise9")}}}
    expected = {"text": "192.0.2.9 gandalf7 [hidden]", "reply": encoded("Sam+Wise9")}
    assert known.hide_in(evidence) == {"hosts": {"gandalf7": expected}}


def test_a_secret_that_is_folded_or_holds_an_escape(known):
    known.add(["two  wordy\\tparts"])
    _, evidence = diagnosed(text='level=fatal msg="cannot use two\nwordy\\tparts here"\n')
    assert "cannot use [hidden] here" in evidence


def test_a_token_in_a_repositorys_path_is_left_out_and_still_sent():
    url, secrets = "https://joe:pw@dl.example.com/Ab3dEf6hIj9k/el/$releasever", Secrets()
    secrets.add_url("https://dl.example.com/Zy8xWv5uTs2r/other/$releasever")
    secrets.add_url(url)
    kept = reduce_value("openshift_additional_repos", [{"baseurl": url}]).value[0]["baseurl"]
    assert kept == "https://dl.example.com/(hidden)/el/$releasever"
    request = {"op": "repository", "urls": [kept.replace("$releasever", "7")]}
    assert secrets.filled({"a": request})["a"]["urls"] == [url.replace("$releasever", "7")]


def test_the_workspace_passes_secrets_on_and_shows_none(known, tmp_path):
    workspace = Workspace.create(str(tmp_path))
    known.add(["Tr0ub4dor&3"])
    workspace.save_secrets(Secrets(auths={"quay.io": "Tr0ub4dor&3"}))
    workspace.save_evidence(Evidence(version="a Tr0ub4dor&3"))
    known.clear()  # as in the fork of the next task
    workspace.publish(workspace.evidence())
    assert workspace.secrets().auths == {"quay.io": "Tr0ub4dor&3"}
    assert json.loads(workspace.evidence_file.read_text())["version"] == "a [hidden]"
    assert [file for file in workspace.folder.iterdir() if b"Tr0ub4dor" in file.read_bytes()] == []
