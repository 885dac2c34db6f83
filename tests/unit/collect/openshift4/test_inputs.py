"""Every file that a run is given is in its report, used or not."""

import pytest

from tests.rules.sites import of_site
from tests.support.fake_site import live, network
from tests.support.judging_runs import reported
from tests.support.site4 import FILES, both, given, put, remove

KEA = '{\n  "Dhcp4": {\n    "subnet4": [{"subnet": "192.0.2.0/24"}]\n  }\n}\n'
UNBOUND = 'server:\n  local-zone: "apps.ocp.example.test." redirect\n'
COREFILE = "ocp.example.test:53 {\n    log\n    file /etc/coredns/db.ocp\n}\n"
KEEPALIVED = "vrrp_instance api {\n  virtual_ipaddress {\n    192.0.2.5\n  }\n}\n"
QUOTES_A_ZONE = f"Save this as the zone:\n\n{FILES['forward.zone']}\nThen restart named.\n"
ZONES = both(*(put(f"dns/{name}", FILES[name]) for name in ("forward.zone", "reverse.zone")), given(dns_files=["dns"]))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_with(*steps):
    run = reported(of_site(*steps))
    return run, {each["file"]: each for each in run.report["inputs"]}


def test_each_used_file_has_its_kind_and_host():
    run, inputs = run_with()
    assert {name: (each["host"], each["kind"]) for name, each in inputs.items()} == {
        "install/install-config.yaml": ("localhost", "install-config"),
        "haproxy.cfg": ("localhost", "HAProxy configuration"),
        "forward.zone": ("localhost", "DNS zone"),
        "reverse.zone": ("localhost", "DNS zone"),
        "pxelinux.cfg": ("localhost", "boot menu"),
        "dhcpd.conf": ("localhost", "dhcpd configuration"),
    }
    assert "Read on the controller: install/install-config.yaml" in run.output


def test_files_on_the_vantage_host_are_shown_with_it():
    run, inputs = run_with(given(vantage="bastion"), network())
    assert {each["host"] for each in inputs.values()} == {"bastion"}
    assert "Read on bastion:" in run.output


def test_files_on_a_host_that_is_down_are_unused():
    _, inputs = run_with(given(vantage="bastion"), network(vantage_failure="timed out"))
    assert inputs["haproxy.cfg"] == {"file": "haproxy.cfg", "host": "bastion", "unused": "its host was not reached"}


def test_missing_file_is_listed_and_its_fix_names_the_vantage():
    run, inputs = run_with(remove("haproxy.cfg"))
    assert "no such file" in inputs["haproxy.cfg"]["unused"]
    assert "shiftready_vantage" in run.only("lb.file", "fail")["fix"]


def test_play_on_another_host_is_told_where_the_files_were_read():
    evidence = of_site()
    assert "shiftready_vantage" not in " ".join(reported(evidence).report["notes"])
    evidence["asked"]["remote_play"] = ["helper"]
    assert "shiftready_vantage=helper" in " ".join(reported(evidence).report["notes"])


@pytest.mark.parametrize("typed", ["dns", "dns/*"])
@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("README.md", QUOTES_A_ZONE, "documentation"),
        ("Notes.ADOC", QUOTES_A_ZONE + "x" * 200_000, "documentation"),
        ("forward.zone.j2", FILES["forward.zone"].replace("192.0.2.5", "{{ helper }}"), "template"),
        ("forward.zone.bak.2024-01-01", FILES["forward.zone"].replace(".21", ".99"), "backup"),
        ("forward.zone_2024", FILES["forward.zone"].replace(".21", ".99"), "dated copy"),
        ("make-zone", f"#!/bin/sh\ncat >zone <<END\n{FILES['forward.zone']}END\n", "script"),
        ("picture.png", "\0PNG", "not a text file"),
        ("empty", "", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_unrelated_file_in_a_folder_is_listed_and_raises_no_alarm(typed, name, text, why):
    run, inputs = run_with(ZONES, put(f"dns/{name}", text), given(dns_files=[typed]))
    assert run.ids("fail", "warn") == set(), run.output
    assert "dns.entrance" in run.ids("pass")
    assert why in inputs[f"dns/{name}"]["unused"]


def test_file_named_like_a_bystander_is_read_if_the_user_names_it():
    run, inputs = run_with(put("haproxy.cfg.orig", FILES["haproxy.cfg"]), given(lb_config="haproxy.cfg.orig"))
    assert inputs["haproxy.cfg.orig"]["kind"] == "HAProxy configuration"
    assert "lb.listener" in run.ids("pass")


def test_tftp_root_is_read_with_its_menus_and_other_subfolders_are_listed():
    menu = put("tftp/pxelinux.cfg/default", FILES["pxelinux.cfg"].replace("master.ign", "worker.ign"))
    run, inputs = run_with(menu, put("tftp/rhcos/kernel", "image"), given(boot_files=["tftp", "dhcpd.conf"]))
    assert run.ids("fail") == {"boot.ignition"}, run.output
    assert inputs["tftp/pxelinux.cfg/default"]["kind"] == "boot menu"
    assert "subfolders" in inputs["tftp/rhcos"]["unused"]


def test_folder_with_only_a_subfolder_says_so():
    run, _ = run_with(put("lb/etc/haproxy.cfg", FILES["haproxy.cfg"]), given(lb_config="lb"))
    assert "subfolder" in run.only("lb.file", "fail")["fix"]


def test_other_entries_of_the_install_directory_are_listed():
    run, inputs = run_with(put("install/install-config.yaml.bak", "x"))
    assert inputs["install/install-config.yaml.bak"]["unused"]
    assert "installer.unsupported_file" not in run.ids("unknown")


@pytest.mark.parametrize(
    ("name", "step", "program"),
    [
        ("install/image-based-config.yaml", put("install/image-based-config.yaml", "a: b\n"), "image-based"),
        ("kea.conf", both(put("kea.conf", KEA), given(boot_files=["pxelinux.cfg", "dhcpd.conf", "kea.conf"])), "Kea"),
        ("dns/unbound.conf", both(ZONES, put("dns/unbound.conf", UNBOUND)), "Unbound"),
        ("Corefile", both(put("Corefile", COREFILE), given(dns_files="Corefile")), "CoreDNS"),
        ("vip.conf", both(put("vip.conf", KEEPALIVED), given(lb_config=["haproxy.cfg", "vip.conf"])), "keepalived"),
    ],
)
def test_file_that_no_check_can_read_is_unknown_and_no_fault(name, step, program):
    run, inputs = run_with(step, live(lb_host={}))
    assert run.report["verdict"] == "incomplete", run.output
    assert name in run.only("installer.unsupported_file", "unknown")["message"]
    assert program in inputs[name]["kind"]
    assert inputs[name]["unused"]
