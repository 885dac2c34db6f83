"""Which files of a folder are a name server's, the name of a zone, and answers that prove nothing."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.site import Site4
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns.dnsmasq import read_dnsmasq

from tests.rules.dns_access_cases import named_conf
from tests.rules.dns_rules import masq
from tests.rules.site_changes import REVERSE, SEARCHES, ZONE
from tests.rules.sites import of_site
from tests.support.fake_site import network
from tests.support.installer_output import DOMAIN
from tests.support.judging import assert_fires, judged
from tests.support.saved import opened
from tests.support.site4 import FILES, HELPER, NODES, append, both, given, put

STALE = FILES[ZONE].replace(HELPER, "127.0.0.1") + "* IN A 192.0.2.9\n"
FOLDER = both(given(dns_files="dns"), put(f"dns/{ZONE}", FILES[ZONE]), put(f"dns/{REVERSE}", FILES[REVERSE]))
UNNAMED = FILES[ZONE].partition("\n")[2]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(*steps):
    return judged(of_site(*steps))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("guide.md", f"# Zones\n\n```\n{STALE}```\n"),
        ("guide", f"# Zones\n\n```\n{STALE}```\n"),
        ("steps.txt", f"Add a record for the API first.\n\n{STALE}\nThen reload.\n"),
        ("steps.txt", "A wildcard is needed:\n\n  address=/ocp.example.test/192.0.2.9\n"),
        ("setup", f"zone=forward.zone\ncat >$zone <<EOF\n{STALE}EOF\n"),
        ("play", f"---\n- copy:\n    content: |\n{STALE}"),
        ("zone-src", STALE.replace(DOMAIN, "{{ domain }}")),
        ("zone-src", STALE.replace("192.0.2.9", "${LB_IP}")),
        (f"{ZONE}.20240131", STALE),
        (f"{ZONE}.1", STALE),
        (f"{ZONE}_before_the_move", STALE),
        ("named.ca", ". 518400 IN NS a.root-servers.net.\na.root-servers.net. 518400 IN A 198.41.0.4\n"),
        ("named.localhost", "$TTL 1D\n@ IN SOA @ rname.invalid. 0 1D 1H 1W 3H\n NS @\n A 127.0.0.1\n"),
    ],
)
def test_bystander_is_listed_and_not_judged(name, text):
    evidence = of_site(FOLDER, put(f"dns/{name}", text))
    run = judged(evidence)
    assert run.ids("fail", "warn", "unknown") == set(), run.output
    assert "dns.catch_all" in run.ids("pass")
    assert [each.file for each in Site4(opened(evidence)).files.inputs if each.unused] == [f"dns/{name}"]


def test_zone_that_named_conf_does_not_load_is_not_judged():
    run = check(FOLDER, put("dns/named.conf", named_conf("allow-query { any; };")), put("dns/earlier.zone", STALE))
    assert run.ids("fail", "warn", "unknown") == set(), run.output


def test_broken_zone_in_a_folder_is_one_finding():
    run = check(FOLDER, append(f"dns/{ZONE}", *(f"n{n} IN A 192.0.2.{n}00" for n in range(3, 9))))
    assert len(run.only("dns.file", "fail")["evidence"]) == 6


def _under_base_domain(text):
    rows = (line.split(" ", 1) for line in text.splitlines() if line)
    return "".join(f"{name}{'.ocp' * (name[0] not in '@$')} {rest}\n" for name, rest in rows)


@pytest.mark.parametrize("name", [DOMAIN, "db.example.test", "db.other.test", "zone"])
@pytest.mark.parametrize(("text", "origin"), [(UNNAMED, DOMAIN), (_under_base_domain(UNNAMED), "example.test")])
def test_records_tell_the_name_of_the_zone_whatever_the_file_is_called(name, text, origin):
    evidence = of_site(put(name, text), given(dns_files=[name, REVERSE]))
    assert Site4(opened(evidence)).files.dns[0].zones == [origin]
    assert judged(evidence).ids("fail", "warn", "unknown") == set()


def test_zone_name_that_only_the_file_name_gives_fails_nothing():
    text = "$TTL 60\n@ SOA ns root 1 1 1 1 1\n@ NS ns\nns A 192.0.2.5\n* A 192.0.2.5\n"
    run = check(put(f"db.{DOMAIN}", text), given(dns_files=f"db.{DOMAIN}", nodes=NODES))
    assert run.ids("fail") == set(), run.output
    assert_fires(run, "dns.catch_all", "warn", "guess")


@pytest.mark.parametrize("code", ["dropped", "SERVFAIL", "REFUSED"])
@pytest.mark.parametrize(("check_id", "domain"), [("dns.catch_all", DOMAIN), ("resolver.search_wildcard", "corp.test")])
def test_no_answer_does_not_show_that_there_is_no_wildcard(check_id, domain, code):
    evidence = of_site(SEARCHES, network())
    site = Site4(opened(evidence))
    name = site.endpoint("*") if domain == DOMAIN else f"{site.random_label}.example.net.{domain}"
    assert check_id in judged(evidence).ids("pass")
    evidence["openshift4"]["network"]["answers"][HELPER][f"A {name}"]["code"] = code
    assert_fires(judged(evidence), check_id, "unknown", code.replace("dropped", "timeout"))


def test_dhcp_fault_in_a_dns_file_is_reported_without_boot_files():
    run = check(masq("dhcp-host=52:54:00:00:00:xx,192.0.2.22"), given(boot_files=[]))
    assert_fires(run, "boot.file", "fail", "bad hex constant")


def test_dnsmasq_tells_what_machines_boot_from():
    lines = (
        *("enable-tftp", "tftp-root=/srv/tftp,eth0", "dhcp-ignore=tag:!known", "dhcp-range=192.0.2.100,192.0.2.199"),
        *("dhcp-boot=tag:efi,grubx64.efi,helper,192.0.2.6", 'pxe-service=x86PC,"Install, now",pxelinux'),
        *('pxe-service=x86PC,"Disk",0', "dhcp-option=67,ipxe.efi", "dhcp-option=option:tftp-server,192.0.2.7"),
    )
    dhcp = read_dnsmasq({"a": "\n".join(lines)}, dict).dhcp
    offered = [(each.name, each.server) for each in dhcp.boot_files]
    assert offered == [("grubx64.efi", "192.0.2.6"), ("pxelinux.0", ""), ("ipxe.efi", "192.0.2.7")]
    assert (dhcp.serves_tftp, dhcp.tftp_root) == (True, "/srv/tftp")
    assert (dhcp.ranges, dhcp.closed_ranges) == ([], [["192.0.2.100", "192.0.2.199"]])


def test_login_in_a_boot_url_is_not_kept():
    dhcp = read_dnsmasq({"a": "dhcp-boot=http://admin:hunter2@192.0.2.5/boot.ipxe"}, dict).dhcp
    assert ("192.0.2.5/boot.ipxe" in str(dhcp), "hunter2" in str(dhcp)) == (True, False)
