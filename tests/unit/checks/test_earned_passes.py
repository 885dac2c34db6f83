"""No check passes on evidence that is not there."""

import re
from fnmatch import fnmatchcase

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import CRASHED, findings_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.storage import load_evidence

from tests.rules import boot_rules, config_rules, dns_rules, helper_rules, host_rules, readiness_rules
from tests.rules import load_balancer_rules as balancer_rules
from tests.rules.sites import of_hosts, of_inventory, of_site
from tests.support import damage
from tests.support.agent_site import agent
from tests.support.ansible_run import ROOT
from tests.support.fake_site import live
from tests.support.saved import as_saved, replayed
from tests.support.site4 import CONFIG, NODES, generated, given, put, remove

INSTALLER = {"program": "ansible-playbook", "ansible": "2.9.13"}
APPS = "openshift_master_default_subdomain=apps.example.com"
HEALTHY = {
    "hosts3": lambda: of_hosts(installer=INSTALLER, inventory=APPS, records={"*.apps.example.com": "10.0.0.21"}),
    # Without DNS files, which would stand in for the name servers.
    "site4": lambda: of_site(given(dns_files=[]), live(lb_host={})),
    "agent4": lambda: of_site(agent()),
    "booted4": lambda: of_site(given(dns_files=[], nodes=NODES, nodes_booted=True), live()),
    **{
        path.stem: lambda path=path: as_saved(load_evidence(path))
        for path in sorted((ROOT / "tests/fixtures/healthy").glob("*.json"))
    },
}
SITE_FILES = (CONFIG, "install/master.ign", "haproxy.cfg", "forward.zone", "reverse.zone", "pxelinux.cfg", "dhcpd.conf")
COPIES = {CONFIG: [remove("install/bootstrap.ign")]}  # from which it would be recovered
ABOUT_THE_TEXT = {"inventory.syntax"}
TABLES = (host_rules, readiness_rules, config_rules, dns_rules, balancer_rules, helper_rules, boot_rules)
# What a check reads without resting its claim on it: globs for the check and for the piece, and the reason.
NOT_RELIED_ON = [
    *(
        (
            f"{topic}.*",
            "openshift4/network/answers/*",
            "It looks up which machine a file means.",
        )
        for topic in ("address", "boot", "firewall", "install_config", "lb", "ports", "proxy", "registry", "time")
    ),
    *(row for table in TABLES for row in getattr(table, "NOT_RELIED_ON", ())),
]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def _name(path):
    return "/".join(map(str, path))


def _relied_on(evidence):
    """For each piece, the checks that pass and have read it. To read a part is to read the whole."""
    readers, pieces = damage.readers(evidence, damage.passing_checks(evidence)), damage.pieces(evidence)
    wholes = {piece[:-1] for piece in pieces}
    found = {piece: {} for piece in pieces}
    for piece in (piece for piece in pieces if piece not in wholes):
        for check in readers.get(piece, ()):
            if not any(fnmatchcase(check.id, c) and fnmatchcase(_name(piece), p) for c, p, _ in NOT_RELIED_ON):
                for whole in filter(found.__contains__, (piece[: n + 1] for n in range(len(piece)))):
                    found[whole][check.id] = check
    return {piece: list(checks.values()) for piece, checks in found.items() if checks}


def unearned(evidence):
    """Each check that still passes, or breaks, without a piece that it read."""
    for piece, checks in _relied_on(evidence).items():
        for spoil in (damage.removed, damage.blanked):
            try:
                subject = damage.subject_of(spoil(evidence, piece))
            except InputError:
                continue  # a replay refuses such a file as damaged
            for check in checks:
                for finding in findings_of(check, subject):
                    if finding.status == "pass" or CRASHED in finding.message:
                        yield check.id, "passes" if finding.status == "pass" else "breaks", _name(piece)


@pytest.mark.parametrize("name", HEALTHY)
def test_no_check_passes_without_a_piece_that_it_read(name):
    found = {}
    for check_id, what, piece in unearned(HEALTHY[name]()):
        found.setdefault(f"{check_id} {what}", {})[re.sub(r"^hosts/[^/]+/|^openshift4/", "", piece)] = None
    if found:
        lines = (f"{what} without: {'; '.join(list(pieces)[-8:])}" for what, pieces in sorted(found.items()))
        pytest.fail("\n".join(lines), pytrace=False)


def _passes(evidence):
    return {each.id: each for each in replayed(evidence).findings if each.status == "pass"}


@pytest.mark.parametrize("spoil", [remove, lambda name: put(name, "")], ids=["removed", "blanked"])
@pytest.mark.parametrize("name", SITE_FILES)
def test_no_check_passes_without_the_file_that_it_examined(name, spoil, tmp_path, monkeypatch):
    """A check that examined other files too may pass on those, and then names only those."""
    cited = {
        check_id: {line.file for line in each.evidence} for check_id, each in _passes(of_site(generated())).items()
    }
    assert any(name in files for files in cited.values())
    (tmp_path / "spoilt").mkdir()
    monkeypatch.chdir(tmp_path / "spoilt")
    after = _passes(of_site(generated(), spoil(name), *COPIES.get(name, ())))
    assert [check_id for check_id in after if cited.get(check_id) == {name}] == []
    assert [check_id for check_id, each in after.items() if any(line.file == name for line in each.evidence)] == []


@pytest.mark.parametrize("text", ["", "[OSEv3:children]\n"])
def test_no_check_of_the_hosts_or_their_variables_passes_on_an_inventory_without_hosts(text):
    assert set(_passes(of_inventory(text))) <= ABOUT_THE_TEXT


@pytest.mark.parametrize("name", HEALTHY)
def test_each_pass_names_what_it_examined(name):
    found = _passes(HEALTHY[name]())
    assert len(found) > 10
    for finding in found.values():
        assert finding.evidence, finding.id
        assert all(line.text.strip() and line.text != finding.message for line in finding.evidence), finding.id
