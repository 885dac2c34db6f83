"""What a reader accepts, the checks can judge. And one check that crashes costs only its own finding."""

from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks import runner
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.diagnosis import conclusion
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.files import read_json

from tests.rules.sites import of_hosts, of_inventory, of_logs
from tests.support import fake_machine
from tests.support import reader_samples as samples
from tests.support.bundles import LOOKUP_ERROR
from tests.support.fake_site import evidence_of
from tests.support.inventories import BROKEN
from tests.support.mutations import mutated, reshaped, rounds, watched
from tests.support.reader_samples import SS, as_json, shipped
from tests.support.reporting import results
from tests.support.saved import replayed
from tests.support.site4 import CONFIG, FILES, given, planned

pytestmark = pytest.mark.filterwarnings("ignore")  # the libraries', about damaged input
SITE_FILES = {
    "haproxy.cfg": ({}, shipped("haproxy.cfg")),
    "nginx.conf": ({"lb_config": "nginx.conf"}, shipped("nginx.conf")),
    "forward.zone": ({}, [FILES["forward.zone"].encode() + samples.ZONE_EXTRAS, *shipped("forward.zone")]),
    "reverse.zone": ({}, shipped("reverse.*", "db.1*")),
    "dnsmasq.conf": ({"dns_files": "dnsmasq.conf"}, [*shipped("dnsmasq.conf"), samples.DNSMASQ_EXTRAS]),
    "dhcpd.conf": ({}, shipped("dhcpd.conf")),
    "pxelinux.cfg": ({}, shipped("pxelinux.cfg", "*.ipxe", "grub.cfg")),
    CONFIG: ({}, shipped("install-config.yaml")),
}
DOCUMENTS = {
    CONFIG: samples.INSTALL_CONFIG,
    "install/master.ign": samples.IGNITION,
    "install/.openshift_install_state.json": samples.STATE,
}
FACTS = {
    **{key: text for key, text in fake_machine.system_facts().items() if isinstance(text, str)},
    "hardware clock": "1700000000",
    "/etc/hosts": "127.0.0.1 localhost\n10.0.0.11 m1.example.com m1\n",
    "/etc/resolv.conf": "search example.com\nnameserver 10.0.0.1\noptions ndots:2\n",
    "ip addr": "2: eth0    inet 10.0.0.11/24 scope global\n",
    "ip route": "default via 10.0.0.1 dev eth0\n10.0.0.0/24 dev eth0 src 10.0.0.11\n",
    "ss": SS,
    "iptables-save": samples.IPTABLES.decode(),
    "nft": samples.NFTABLES.decode(),
}


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def crashed(evidence):
    findings = replayed(evidence).findings
    return [(finding.id, finding.message) for finding in findings if runner.CRASHED in finding.message]


@pytest.mark.parametrize("name", SITE_FILES)
def test_site_file(name):
    options, sound = SITE_FILES[name]
    (plan := planned(given(**options))).write(Path.cwd())
    for rng in rounds(name, 12):
        Path(name).write_bytes(data := mutated(rng, sound))
        with watched(data):
            assert crashed(evidence_of(plan)) == []


@pytest.mark.parametrize("name", DOCUMENTS)
def test_installers_document(name):
    (plan := planned()).write(Path.cwd())
    Path(CONFIG).unlink()
    for rng in rounds(name, 15):
        Path(name).write_bytes(data := as_json(reshaped(rng, DOCUMENTS[name])))
        with watched(data):
            assert crashed(evidence_of(plan)) == []


@pytest.mark.parametrize("name", ["hosts", "hosts.yml"])
def test_inventory(name):
    for rng in rounds(name, 25):
        if name == "hosts":
            data = mutated(rng, samples.INI_INVENTORIES)
        elif rng.random() < 0.5:
            data = mutated(rng, [samples.YAML_INVENTORY])
        else:
            data = as_json(reshaped(rng, yaml.safe_load(samples.YAML_INVENTORY)))
        Path(name).write_bytes(data)
        with watched(data):
            try:
                outcome = crashed(of_inventory(name=name))
            except InputError as error:
                outcome = [] if name in str(error) else [error]
            assert outcome == []


def test_hosts_output():
    for rng in rounds("survey", 15):
        output = {key: mutated(rng, [text.encode()]).decode(errors="replace") for key, text in FACTS.items()}
        with watched(output):
            assert crashed(of_hosts(m1={"output": output})) == []


def test_log():
    for rng in rounds("log", 40):
        text = mutated(rng, samples.LOGS).decode(errors="replace")
        with watched(text):
            assert crashed(of_logs(text)) == []


def test_saved_json():
    path, sound = Path("saved.json"), [as_json(samples.IGNITION)]
    for rng in rounds("saved", 100):
        path.write_bytes(data := mutated(rng, sound))
        with watched(data):
            try:
                read_json(path)
            except InputError as error:
                refusal = str(error)
            else:
                continue
            assert refusal.startswith("saved.json ")


def divide_by_zero(_site):
    yield 1 / 0


def make_it_crash(monkeypatch, module, check_id):
    checks = [replace(each, rule=divide_by_zero) if each.id == check_id else each for each in runner.all_checks()]
    monkeypatch.setattr(module, "checks_of", lambda scope: [each for each in checks if each.scope is scope])


def test_check_that_crashes_is_unknown_and_the_others_report(monkeypatch):
    evidence, broken = of_inventory(BROKEN), "inventory.syntax"
    before = results(replayed(evidence))
    make_it_crash(monkeypatch, runner, broken)
    assert results(replayed(evidence)) == before - {(broken, "pass")} | {(broken, "unknown")}
    assert ("inventory.deployment_type", "fail") in before
    [(check_id, message)] = crashed(evidence)
    assert check_id == broken
    assert message.startswith(f"{runner.CRASHED} (ZeroDivisionError in checks/test_properties.py, line ")


def test_rule_that_crashes_is_unknown_and_the_cause_is_still_named(monkeypatch):
    evidence = of_logs(LOOKUP_ERROR)
    make_it_crash(monkeypatch, conclusion, "etcd.slow_disk")
    assert results(replayed(evidence)) >= {("etcd.slow_disk", "unknown"), ("dns.missing_record", "fail")}
