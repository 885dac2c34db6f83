"""The services of the host that serves the nodes, and DHCP's boot files."""

import json

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.dhcpd import read_dhcpd

from tests.rules.helper_rules import helper, saved, sockets
from tests.rules.node_rules import PAYLOAD, RELEASE, sources, stops
from tests.rules.site_changes import DHCP, PXE, proxy
from tests.support.fake_site import listeners, live
from tests.support.judging import assert_fires, judged
from tests.support.site4 import HELPER, both, edit, given, put
from tests.unit.checks.test_earned_passes import unearned

CHECKS = {"firewall.helper", "ports.helper", "boot.server", "boot.tftp", "boot.menu", "boot.lease"}


def nft(*rules, family="inet", name="own", more=""):
    chain = "\n".join(["chain input {", "type filter hook input priority 0; policy drop;", *rules, "}"])
    return {"nft": f"table {family} {name} {{\n{more}\n{chain}\n}}\n"}


@pytest.mark.parametrize(
    ("service", "port"),
    [
        (sources((RELEASE, f"{HELPER}:8443/ocp")), 8443),
        (proxy("", f"http://u:hunter2@{HELPER}:3128"), 3128),
        (edit(DHCP, "pxelinux.0", f"http://u:hunter2@{HELPER}:8081/boot.ipxe"), 8081),
    ],
)
def test_registry_proxy_and_boot_script_on_the_helper(collect, service, port):
    rules = saved(f"-A INPUT -p tcp --dport {port} -j DROP")
    listening = sockets(more=listeners("x", [port], address="127.0.0.1"))
    run = judged(evidence := collect(service, helper({"iptables-save": rules, **listening})))
    assert_fires(run, "firewall.helper", "fail", port)
    assert_fires(run, "ports.helper", "fail", port)
    assert "hunter2" not in json.dumps(evidence)


def test_rules_of_a_machine_that_serves_nothing_stay_out_of_the_evidence(collect):
    evidence = collect(live())
    assert {"ss", "nft", "iptables-save"}.isdisjoint(evidence["openshift4"]["network"]["survey"])
    assert (CHECKS - {"boot.lease"}).isdisjoint(each["id"] for each in judged(evidence).findings)


def test_no_pass_without_its_evidence(collect):
    evidence = collect(helper())
    assert judged(evidence).ids("pass") >= CHECKS
    assert {each for each in unearned(evidence) if each[0] in CHECKS} == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('FILENAME "EFI/Shim.efi";', [("EFI/Shim.efi", "")]),
        ('next-server a; group { next-server b; filename "x"; }', [("x", "b")]),
        ('filename "x"; next-server a; host h { next-server b; }', [("x", "a"), ("x", "b")]),
        ('class "pxe" { filename "x"; } group { next-server b; }', [("x", "b")]),
        ('class "pxe" { filename "x"; } group { next-server a; } group { next-server b; }', []),
        ('option tftp-server-name "a"; option bootfile-name "x";', [("x", "a")]),
        ('host h { filename ""; }', []),
        ('filename = concat("x", host-decl-name);', []),
    ],
)
def test_boot_files_of_dhcpd(text, expected):
    assert [(each.name, each.server) for each in read_dhcpd(text, "f").boot_files] == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("# DHCPv6 Server Configuration file.\n#   default values\n", "it contains only comments"),
        ("# (default is 0)\noption dhcp6.info-refresh-time 21600;\n", "it configures DHCPv6, which is not checked"),
    ],
)
def test_packaged_dhcpd6_conf_is_no_boot_menu(collect, text, reason):
    evidence = collect(given(boot_files=[PXE, DHCP, "dhcp"]), put("dhcp/dhcpd6.conf", text))
    inputs = evidence["openshift4"]["contents"]["inputs"]
    assert [each["unused"] for each in inputs if each["file"].endswith("dhcpd6.conf")] == [reason]


@pytest.mark.parametrize(("second", "status"), [(8444, "warn"), (8445, "fail")])
def test_dead_mirror_beside_another(check, second, status):
    mirrors = sources((RELEASE, f"{HELPER}:8443/ocp", f"{HELPER}:{second}/ocp"))
    listening = listeners("x", [8443], address="127.0.0.1") + "\n" + listeners("y", [8444])
    assert_fires(check(mirrors, helper(sockets(more=listening))), "ports.helper", status, 8443)


FIRST, SECOND = f"{HELPER}:8443/ocp", f"{HELPER}:8444/ocp"
TWO_MIRRORS = sources((RELEASE, FIRST, SECOND), (PAYLOAD, FIRST, SECOND))


@pytest.mark.parametrize(
    ("mirrors", "ports", "answers", "status"),
    [
        pytest.param(TWO_MIRRORS, [8443], {}, "warn", id="first"),
        pytest.param(TWO_MIRRORS, [8443, 8444], {}, "fail", id="both"),
        pytest.param(TWO_MIRRORS, [8443, 6443], {}, "fail", id="and another service"),
        pytest.param(TWO_MIRRORS, [8443], {f"registry {SECOND}": stops("refused")}, "fail", id="second is down"),
        pytest.param(sources((RELEASE, FIRST, SECOND), (PAYLOAD, FIRST)), [8443], {}, "fail", id="one source"),
        pytest.param(sources(("quay.io", SECOND), ("a.test/operators", FIRST)), [8443], {}, "warn", id="operators"),
        pytest.param(
            both(TWO_MIRRORS, given(release_image=f"{FIRST}@sha256:{'1' * 64}")), [8443], {}, "fail", id="built in"
        ),
    ],
)
def test_blocked_mirror_beside_another(check, mirrors, ports, answers, status):
    rules = saved(*(f"-A INPUT -p tcp --dport {port} -j DROP" for port in ports))
    machine = helper({"iptables-save": rules, **sockets(more=listeners("x", [8443, 8444]))})
    run = check(mirrors, machine, lambda plan: plan.network.update(results=answers))
    assert_fires(run, "firewall.helper", status, 8443)
