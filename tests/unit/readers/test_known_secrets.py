"""Secrets that a run knows are hidden by their values."""

import base64
import html
import json
import shlex
from urllib.parse import quote, quote_plus

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.install_secrets import learn_install_secrets
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift3.redaction import reduce_value
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.secrets import Secrets
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.vantage import Controller
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.workspace import Workspace
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KNOWN_SECRETS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.scrub import scrubbed
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.secret_values import Found

from tests.support.diagnosing import diagnosed
from tests.support.installer_output import PRIVATE_KEY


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


@pytest.mark.parametrize(
    ("name", "value", "secrets"),
    [
        ("oreg_auth_password", 123456, {"123456"}),
        ("oreg_auth_password", "one1 # prod", {"one1", "one1 # prod"}),
        ("openshift_master_htpasswd_users", "{'joe': 'one1'}", {"one1"}),
        ("providers", [{"name": "ldap", "bindPassword": "one1", "clientID": "id"}], {"one1"}),
        ("openshift_http_proxy", "http://joe:a%40b@proxy:3128", {"a%40b", "a@b", "joe:a%40b", "joe:a@b"}),
        ("openshift_docker_options", "--log-opt splunk-token=one1 --ip=0.0.0.0", {"one1"}),
        ("repos", [{"baseurl": "https://a.test/Ab3dEf6hIj9k/el/7"}], {"Ab3dEf6hIj9k"}),
        ("credentials", [{"host": "a.test", "user": "joe", "password": "one1"}], {"one1", "joe:one1"}),
        ("options", "token=" * 40 + "a", {"token=" * count + "a" for count in range(40)}),
        ("tolerations", [{"key": "node-role.kubernetes.io/infra"}], set()),
        ("ansible_ssh_private_key_file", "keys/id", set()),
        ("pull_secret", "~/files/pull.json", set()),
        ("openshift_master_access_token_max_seconds", 864000, set()),
    ],
)
def test_secrets_among_variables(name, value, secrets):
    found = Found()
    found.search(value, name)
    assert found.values == secrets


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("providers", '[{"name":"corp","bindPassword":"one1", bad}, {"clientSecret": "two 2"}]'),
        ("providers", "[{'name': 'corp', 'bindPassword': 'one1, 'clientSecret': u'two 2'}]"),
        ("providers", "[{'name': 'corp' 'bindPassword' 'one1' bad, clientSecret: two 2}]"),
        ("providers", r"""'name': 'corp', 'bindPassword': 'on\x651', 'secrets': ['two 2']}]"""),
        ("env", "[{'name': 'DB_PASSWORD', 'value': 'one1'}, {'name': 'A', 'value': 'corp'}, {'token': 'two 2'"),
        ("openshift_master_htpasswd_users", '{"corp": "one1", "joe@a.test": "two 2"'),
        ("openshift_master_session_auth_secrets", "['one1', 'two 2'"),
    ],
)
def test_secrets_in_a_value_that_does_not_parse(known, name, value):
    found = Found()
    found.search(value, name)
    known.add(found.values)
    assert known.hide("corp one1 and two 2") == "corp [hidden] and [hidden]"


CONFIG = f"""
baseDomain: zorgcorp.test
metadata: {{name: ocp}}
pullSecret: '{{"auths": {{"quay.io": {{"auth": "{encoded("joe:pulling1")}", "email": "joe@zorgcorp.test"}}}}}}'
platform:
  vsphere: {{vcenters: [{{user: joe, password: platform2}}]}}
  baremetal:
    hosts:
    - bmc:
        password: baseboard3
"""
STATE = json.dumps({"*installconfig.InstallConfig": {"config": yaml.safe_load(CONFIG)}})


@pytest.mark.parametrize(
    ("name", "text", "secrets"),
    [
        ("install-config.yaml", CONFIG, "pulling1 platform2 baseboard3"),
        ("install-config.yaml", f"{CONFIG}\tbroken: [", "pulling1 baseboard3"),
        (".openshift_install_state.json", STATE, "pulling1 platform2 baseboard3"),
        ("auth/kubeadmin-password", "admins4\n", "admins4"),
        ("auth/kubeconfig", "users:\n- name: a\n  user: {token: bearing5}", "bearing5"),
        ("auth/kubeconfig", f"users:\n- user:\n    client-key-data: {encoded(PRIVATE_KEY)}", PRIVATE_KEY.split()[-4]),
    ],
    ids=["config", "broken config", "state", "kubeadmin", "token", "key"],
)
def test_secrets_of_an_install_directory(known, tmp_path, name, text, secrets):
    (tmp_path / "auth").mkdir()
    (tmp_path / name).write_text(text)
    learn_install_secrets(Controller(), [str(tmp_path)])
    assert known.hide(f"{secrets} zorgcorp.test").split() == [*["[hidden]"] * len(secrets.split()), "zorgcorp.test"]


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
