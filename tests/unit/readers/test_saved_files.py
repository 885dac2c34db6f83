"""Files as people save and paste them: the findings are those of the clean file, or one names the cause."""
# ruff: noqa: E501

import json
from pathlib import Path

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.facts import HOST_FACTS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe.texts import reduce_text

from tests.rules import mirror_rules
from tests.rules.sites import of_hosts, of_inventory, of_logs
from tests.support.agent_site import AGENT, agent, agent_config
from tests.support.bundles import LOOKUP_ERROR
from tests.support.fake_machine import REPOSITORIES
from tests.support.fake_site import evidence_of
from tests.support.inventories import HEALTHY
from tests.support.reader_samples import YAML_INVENTORY
from tests.support.saved import replayed
from tests.support.site4 import CONFIG, FILES, append, both, edit, given, planned, put

IGNITION = "install/extra.ign"
TEXTS = FILES | {
    "hosts": HEALTHY,
    "hosts.yml": YAML_INVENTORY.decode(),
    "named.conf": 'zone "ocp.example.test" {\n  type master;\n  file "forward.zone";\n};\n',
    AGENT: agent_config(),
    IGNITION: json.dumps({"ignition": {"version": "3.2.0"}}, indent=1),
}
OPTIONS = {
    "nginx.conf": {"lb_config": "nginx.conf"},
    "dnsmasq.conf": {"dns_files": "dnsmasq.conf"},
    "named.conf": {"dns_files": ["named.conf", "reverse.zone"]},
    "grub.cfg": {"boot_files": "grub.cfg"},
    "boot.ipxe": {"boot_files": "boot.ipxe"},
}
SERVERS = {"haproxy.cfg", "nginx.conf", "forward.zone", "named.conf", "dnsmasq.conf", "dhcpd.conf"}
MENUS = {"pxelinux.cfg", "grub.cfg", "boot.ipxe"}
YAML = {CONFIG, AGENT, "hosts.yml"}
NAMES = {*SERVERS, *MENUS, *YAML, "hosts", IGNITION}
PROMPT = b"[root@helper ~]# cat file\n"


def commented(comment):
    return lambda data: data + (b"" if data[:1] == b"{" else b";" + comment if b" SOA " in data else b"#" + comment)


# How it is saved, the files that then have a finding, and a word of that.
AS_SAVED = {
    "CRLF": (lambda data: data.replace(b"\n", b"\r\n"), (), ""),
    "blank lines": (lambda data: data.replace(b"\n", b"\n\n  \n"), (), ""),
    "accents": (commented(" B\xfcro \u2013 l\u2019\xe9t\xe9\xa0\u201cx\u201d\n".encode()), (), ""),
    "Latin-1": (commented(b" B\xfcro\n"), YAML, "UTF-8"),
    "BOM": (lambda data: b"\xef\xbb\xbf" + data, NAMES - YAML - {"grub.cfg"}, "byte order mark"),
    "CR": (lambda data: data.replace(b"\n", b"\r"), SERVERS | MENUS, "carriage return"),
    "UTF-16": (lambda data: data.decode().encode("utf-16"), NAMES, "UTF-"),
    "colours": (lambda data: b"\x1b[32m" + data.replace(b"\n", b"\x1b[0m\n"), NAMES, "colour"),
    "prompt": (lambda data: PROMPT + data, NAMES - {"pxelinux.cfg", "grub.cfg"}, "line 1:"),
}


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(evidence):
    findings = replayed(evidence).findings
    return {f"{each.id} {each.status}: {each.message} {each.fix}" for each in findings if each.status != "pass"}


def of_file(name, data):
    (plan := planned(agent() if name == AGENT else given(**OPTIONS.get(name, {})))).write(Path.cwd())
    Path(name).write_bytes(data)
    return said(of_inventory(name=name) if name.startswith("hosts") else evidence_of(plan))


def assert_news(news, word):
    """An empty word stands for no news."""
    assert any(word in each and " unknown: " not in each for each in news) if word else not news, news


@pytest.mark.parametrize("name", sorted(NAMES))
def test_each_way_to_save_a_file(name):
    clean = of_file(name, data := TEXTS[name].encode())
    for way, (save, minded_by, word) in AS_SAVED.items():
        findings = of_file(name, save(data))
        if name in minded_by:
            assert any(name in each and word in each for each in findings - clean), (way, findings - clean)
        else:
            assert findings == clean, way


# fmt: off
EDITS = [
    ("haproxy.cfg", "mode tcp", "mode\xa0tcp", "U+00A0"),
    ("haproxy.cfg", "check-ssl", "check\u2013ssl", "en dash"),
    ("haproxy.cfg", "listen api\n", "listen api\n  description API \u2013 l\u2019entr\xe9e\n", ""),
    ("haproxy.cfg", "listen api", "listen entr\xe9e", "character that HAProxy refuses"),
    ("haproxy.cfg", "listen api", "listen api_1.a:b-c", ""),
    ("haproxy.cfg", "global", "# \x1b[1mours\x1b[0m\nglobal", ""),
    ("haproxy.cfg", "global", f"#{'-' * 20_000}\nglobal", "lb.file warn"),
    ("nginx.conf", "stream {", "Stream of ours\nstream {", "not an nginx directive"),
    ("dhcpd.conf", "fixed-address ", "fixed-address\xa0", "U+00A0"),
    ("dhcpd.conf", '"pxelinux.0"', "\u201cpxelinux.0\u201d", "quotation mark"),
    ("dhcpd.conf", "host master0 {", "host master 0 {", "name of one word"),
    ("dhcpd.conf", "host master1 {", "host master0 {", "second host"),
    ("named.conf", "zone", "My zones\n\nzone", "not a complete named.conf statement"),
    ("named.conf", "};", "}", "dns.file fail"),
    ("named.conf", "master;", "master", "dns.file fail"),
    ("named.conf", 'zone "ocp.example.test" {\n  type master;\n  file', 'ZONE "OCP.example.test" {\n  Type Master;\n  FILE', ""),
    ("named.conf", "zone", 'acl "zone" { any; };\ncontrols { inet ::1 allow { any; }\n  keys { a; }; };\nzone', ""),
    ("pxelinux.cfg", "APPEND initrd", "APPEND\xa0initrd", "U+00A0"),
    ("pxelinux.cfg", "LABEL master\n", "LABEL master\n  MENU LABEL Master \u2013 4.16\n  SAY \x1b[1mBooting\x1b[0m\n", ""),
    ("boot.ipxe", "#!ipxe", "\n#!ipxe", "before #!ipxe"),
    (CONFIG, "baseDomain: ", "baseDomain:\xa0", "U+00A0"),
    (CONFIG, "  name: ocp", "\xa0\xa0name: ocp", "U+00A0"),
    (CONFIG, " admin@", "\xa0admin@", "U+00A0"),
    (CONFIG, " admin@", " the\xa0admin@", ""),
    (CONFIG, "baseDomain: ", "baseDomain:\t", ""),
    (CONFIG, "apiVersion", "me@helper:~/ocp$ cat file\napiVersion", "prompt"),
    ("hosts", "example.com openshift_node", "example.com\xa0openshift_node", "U+00A0"),
    ("hosts", "openshift_deployment_type", "openshift_\u200bdeployment_type", "U+200B"),
    ("hosts", "[OSEv3:vars]", "[OSEv3:vars]\nnote\xa0= a\xa0\u2013 b", ""),
    ("hosts", "[lb]\nlb.example.com", "[lb]\nlb.example.com note='a \u2013 b' # l\u2019a", ""),
    ("hosts", "[OSEv3:children]", "$ cat hosts\n[OSEv3:children]", "prompt"),
    ("hosts.yml", "    openshift_portal_net", "    \xa0openshift_portal_net", "U+00A0"),
]
# fmt: on


@pytest.mark.parametrize(("name", "old", "new", "word"), EDITS, ids=lambda value: ascii(value[:20])[1:-1])
def test_mistake_is_named_and_its_look_alike_is_not(name, old, new, word):
    assert old in TEXTS[name]
    clean = of_file(name, TEXTS[name].encode())
    assert_news(of_file(name, TEXTS[name].replace(old, new, 1).encode()) - clean, word)


@pytest.mark.parametrize(
    ("name", "added", "word"),
    [
        ("hosts", b"note=B\xfcro\n", "not UTF-8"),
        ("hosts", "note=B\xfcro\n".encode(), ""),
        ("group_vars/OSEv3.yml", b"# B\xfcro\n", "not UTF-8"),
        ("group_vars/OSEv3.yml", b"\xef\xbb\xbfnote: a\r\n", ""),
        ("group_vars/unused.yml", b"# B\xfcro\n", ""),
    ],
)
def test_encoding_of_an_inventorys_variables(name, added, word):
    clean = said(of_inventory(HEALTHY))
    Path("group_vars").mkdir()
    with open(name, "ab") as file:
        file.write(added)
    assert_news(said(of_inventory()) - clean, word)


IN_FOLDER = both(given(dns_files="masq"), put("masq/main.conf", FILES["dnsmasq.conf"]))
INCLUDED = both(given(dns_files="dnsmasq.conf"), append("dnsmasq.conf", "conf-dir=more"), put("more/a.conf", "# a\n"))
WITH_HOSTS = both(given(dns_files="dnsmasq.conf"), append("dnsmasq.conf", "addn-hosts=more"), put("more", "\n"))


@pytest.mark.parametrize(
    ("site", "change", "word"),
    [
        (IN_FOLDER, put("masq/b.conf", "no-resolv\rno-hosts\r"), "carriage return"),
        (IN_FOLDER, both(put("masq/a.ign", "{" + " " * 20_000 + "}"), put("masq/kernel", "\0\r\1")), ""),
        (INCLUDED, put("more/b.conf", "#" * 20_000), "more/b.conf, line 1"),
        (INCLUDED, edit("more/a.conf", "a", "a\fb"), ""),
        (WITH_HOSTS, put("more", "\ufeff192.0.2.9 a.test\n"), "skips its first line"),
        (WITH_HOSTS, put("more", "\ufeff# ours\n"), ""),
    ],
)
def test_file_beside_others_is_not_passed_over_in_silence(site, change, word):
    def findings(plan):
        plan.write(Path.cwd())
        return said(evidence_of(plan))

    clean = findings(planned(site))
    assert_news(findings(planned(site, change)) - clean, word)


CHRONY = "# ours\nserver 10.0.0.1 iburst\nrtcsync\n"
YUM = "[base]\nbaseurl=http://yum.example.com/7\npassword=hunter2\n"


@pytest.mark.parametrize(
    ("key", "text", "word"),
    [
        ("/etc/chrony.conf", CHRONY.replace("\n", "\r"), "time.ntp_servers warn"),
        ("/etc/chrony.conf", f"\ufeff{CHRONY}", "byte order mark"),
        ("/etc/chrony.conf", CHRONY.replace("\n", "\r\n"), ""),
        ("/etc/chrony.conf", CHRONY.replace("ours", "ours\rtoo"), ""),
        (REPOSITORIES, YUM.replace("\n", "\r"), "carriage return"),
        (REPOSITORIES, f"# ours\n{YUM}".replace("\n", "\r").strip(), "registry.repository warn"),
        (REPOSITORIES, YUM.replace("\n", "\r\n"), ""),
    ],
)
def test_hosts_file_as_the_probe_hands_it_over(key, text, word):
    kept = reduce_text(text.encode(), HOST_FACTS[key] | {"path": "/etc/a"})
    assert "hunter2" not in kept["text"]
    assert_news(said(of_hosts(n1={"output": {key: {"files": {"/etc/a": kept}}}})) - said(of_hosts()), word)


@pytest.mark.parametrize("padding", [0, 20_000], ids=["small", "sifted"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_log_keeps_its_line_numbers(line_end, padding):
    text = line_end.join(
        ["\ufeff$ journalctl", *["all is well for now"] * padding, f"\x1b[31m{LOOKUP_ERROR.strip()}\x1b[0m", ""]
    )
    (cause,) = (each for each in replayed(of_logs(text)).findings if each.id == "dns.missing_record")
    assert cause.evidence[0].line == padding + 2


@pytest.mark.parametrize(
    ("name", "text", "minded"),
    [
        ("idms.yaml", mirror_rules.mirror_set(mirror_rules.OTHER), {"UTF-16": "UTF-", "prompt": "shell prompt"}),
        ("oc.txt", mirror_rules.printed(mirror_rules.OTHER), {"UTF-16": "UTF-"}),
    ],
    ids=["oc-mirror", "oc"],
)
def test_each_way_to_save_the_output_of_a_mirroring_tool(name, text, minded):
    def found(data):
        (plan := planned(mirror_rules.output("", name, name))).write(Path.cwd())
        Path(name).write_bytes(data)
        return {each for each in said(evidence_of(plan)) if each.startswith("registry.mirror_files")}

    assert len(clean := found(text.encode())) == 2
    for way, (save, _, _) in AS_SAVED.items():
        findings = found(save(text.encode()))
        assert any(minded[way] in each for each in findings) if way in minded else findings == clean, (way, findings)
