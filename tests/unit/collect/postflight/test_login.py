"""Several kubeconfigs, as KUBECONFIG lists them."""

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.postflight import collector
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.postflight.login import (
    listed_files,
    load_kubeconfig,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.vantage import Controller
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.cluster_snapshot import Postflight
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import (
    PostflightEvidence,
    Site4Evidence,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.inputs import Input
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_options import SiteOptions

from tests.support.kubeconfigs import kubeconfig

ONE, OTHER = "https://127.0.0.1:1", "https://127.0.0.1:2"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(typed, files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content if isinstance(content, str) else yaml.safe_dump(content))
        return load_kubeconfig(Controller(), listed_files(Controller(), typed))

    return run


def test_first_definition_of_a_name_wins_whole(load):
    later = kubeconfig(OTHER, None, "second", **{"tls-server-name": "other"})
    user, inputs = load("a:b", {"a": kubeconfig(ONE, None, "first"), "b": later})
    assert (user.server, user.token, user.server_name) == (ONE, "first", "")
    assert inputs == [
        Input("a", kind="kubeconfig"),
        Input("b", unused="the current context takes nothing from it"),
    ]


def test_first_current_context_wins_and_paths_start_at_their_own_file(load):
    context = {"name": "mine", "context": {"cluster": "ocp", "user": "me"}}
    files = {
        "empty": "",
        "unset": {"current-context": ""},
        "choice": {"current-context": "mine"},
        "all": kubeconfig(ONE, None, "admin"),
        "home/me": {"contexts": [context], "users": [{"name": "me", "user": {"tokenFile": "token"}}]},
        "home/token": "mine",
        "token": "not mine",
    }
    user, inputs = load(":gone:empty::unset:choice:all:home/me:./all:", files)
    assert (user.server, user.token) == (ONE, "mine")
    assert [each.file for each in inputs if each.kind] == ["choice", "all", "home/me"]
    assert [each.file for each in inputs if each.unused] == ["gone", "empty", "unset"]


@pytest.mark.parametrize(
    ("typed", "file", "reason"),
    [
        ("gone:lost", "gone", "No such file"),
        ("good:broken", "broken", "not valid YAML"),
        ("good:folder", "folder", "cannot be read"),
        ("expired:good", "expired", "redacted"),
    ],
)
def test_fault_names_its_own_file(load, typed, file, reason):
    files = {
        "good": kubeconfig(ONE, None, "a"),
        "broken": 'a: "',
        "folder/x": "",
        "expired": {"users": [{"name": "admin", "user": {"token": "REDACTED"}}]},
    }
    problem, inputs = load(typed, files)
    assert problem.file == file
    assert reason in problem.reason
    assert [bool(each.unused) for each in inputs] == [True, True]


def test_name_with_a_colon_is_one_file(load):
    assert load("10:30/config", {"10:30/config": kubeconfig(ONE, None, "a")}).user.server == ONE


@pytest.mark.parametrize(
    ("typed", "install_dir", "tried"), [("", "", ["a", "b"]), ("c", "", ["c"]), ("", "d", ["d/auth/kubeconfig"])]
)
def test_environment_counts_only_if_nothing_is_given(tmp_path, monkeypatch, typed, install_dir, tried):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KUBECONFIG", "a:b")
    evidence = PostflightEvidence(
        openshift4=Site4Evidence(SiteOptions(install_dir=install_dir)), postflight=Postflight(4, typed)
    )
    collector.ClusterCollector(evidence, Controller()).collect()
    assert [each.file for each in evidence.inputs] == tried
