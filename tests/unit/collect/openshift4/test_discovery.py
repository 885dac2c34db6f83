"""A folder, or a helper's usual places, gives the findings that naming each file gives. No other file adds any."""

import json
import os
import re
from pathlib import Path

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils import limits
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError

from tests.rules.sites import of_site
from tests.support.fake_site import HOST, live, on_helper
from tests.support.judging_runs import reported
from tests.support.saved import opened
from tests.support.site4 import CONFIG, FILES, NODES, append, both, edit, generated, given, put, remove, without

EXAMPLE = {CONFIG, "haproxy.cfg", "forward.zone", "reverse.zone", "pxelinux.cfg", "dhcpd.conf"}
NAMED_CONF = """options { directory "/var/named"; listen-on { any; }; allow-query { any; }; };
zone "ocp.example.test" { type master; file "forward.zone"; };
zone "2.0.192.in-addr.arpa" { type master; file "reverse.zone"; };
"""
USUAL = {
    "haproxy.cfg": "/etc/haproxy/haproxy.cfg",
    "forward.zone": "/var/named/forward.zone",
    "reverse.zone": "/var/named/reverse.zone",
    "dhcpd.conf": "/etc/dhcp/dhcpd.conf",
    "pxelinux.cfg": "/var/lib/tftpboot/pxelinux.cfg/default",
}
INSTALLED = {CONFIG, "/etc/named.conf", *USUAL.values()}
SERVER_FILES = sorted(USUAL)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def only_the_folder(plan):
    plan.files = {name: text for name, text in plan.files.items() if name in EXAMPLE}
    plan.options = {"version": "4.16", "offline": True, "install_dir": "."}


def move(old, new):
    return lambda plan: plan.files.update({new: plan.files.pop(old)})


def on_host(path, text):
    return put(HOST + path, text)


in_usual_places = both(
    *(move(name, HOST + path) for name, path in USUAL.items()), on_host("/etc/named.conf", NAMED_CONF)
)


def broken(name):
    """With a mistake that would show if the file were used."""
    return "".join(line for line in FILES[name].splitlines(True) if "master1" not in line).replace("master.ign", "x")


def theirs(name, network="198.51.100."):
    """Another cluster's file, with a mistake."""
    text = broken(name).replace("ocp.example", "lab.example").replace("name: ocp", "name: lab")
    reverse = ".".join(reversed(network.rstrip(".").split(".")))
    return text.replace("192.0.2.", network).replace("2.0.192", reverse).replace("52:54:00:00", "52:54:00:77")


class Found:
    def __init__(self, *steps):
        self.evidence = of_site(only_the_folder, *steps)
        self.run = reported(self.evidence)
        inputs = self.run.report["inputs"]
        self.used = {each["file"] for each in inputs if "unused" not in each and not each["file"].endswith(".ign")}
        self.unused = {each["file"]: each["unused"] for each in inputs if "unused" in each}
        self.problems = self.run.ids("fail", "warn", "unknown")


def test_folder_gives_the_findings_of_the_named_files():
    found, named = Found(), reported(of_site(given(discover=False)))
    assert (found.used, found.problems) == (EXAMPLE, set())
    assert found.run.ids("pass") == named.ids("pass")
    assert all(each["found"] for each in found.run.report["inputs"])
    assert "Found on the controller: install/install-config.yaml" in found.run.output


def test_switched_off():
    found = Found(
        in_usual_places, put("install/haproxy.cfg", FILES["haproxy.cfg"]), given(install_dir="install", discover=False)
    )
    assert found.used == {CONFIG}


def test_variable_that_is_set_is_not_searched_for():
    found = Found(in_usual_places, put("mine.cfg", broken("haproxy.cfg")), given(lb_config="mine.cfg"))
    assert found.used == INSTALLED - {USUAL["haproxy.cfg"]} | {"mine.cfg"}
    assert found.run.ids("fail") == {"lb.control_plane_pool"}


@pytest.mark.parametrize("where", ["a/b/c/{}", "install/{}", "helper/{}.txt", "My Site [1]/{}"])
def test_any_subfolder_and_name(where):
    found = Found(*(move(name, where.format(name)) for name in SERVER_FILES))
    assert (found.used, found.problems) == ({CONFIG, *map(where.format, SERVER_FILES)}, set())


@pytest.mark.parametrize(
    "save",
    [lambda t: t.replace("\n", "\r\n"), lambda t: f"\n\n{t}", lambda t: f"\ufeff{t}"],
    ids=["CRLF", "blank", "BOM"],
)
@pytest.mark.parametrize("name", SERVER_FILES)
def test_file_as_it_was_saved_counts_as_if_named(name, save):
    found, named = Found(put(name, save(FILES[name]))), reported(of_site(put(name, save(FILES[name]))))
    assert (found.used, found.problems) == (EXAMPLE, named.ids("fail", "warn", "unknown"))


@pytest.mark.parametrize("place", [both(), in_usual_places], ids=["folder", "installed"])
@pytest.mark.parametrize(
    "mistake",
    [
        put("haproxy.cfg", broken("haproxy.cfg")),
        edit("haproxy.cfg", "*:22623", "*:22632"),
        edit("haproxy.cfg", "*:6443", "*:6433"),
        edit("forward.zone", "api-int IN A 192.0.2.5\n", ""),
        edit("reverse.zone", "master1.ocp.example.test.", "master1.ocp.example.test"),
        edit("dhcpd.conf", "00:00:22;", "00:00:21;"),
    ],
)
def test_mistake_in_a_found_file(place, mistake):
    named = reported(of_site(mistake, given(discover=False))).ids("fail", "warn")
    for name in EXAMPLE | set(FILES):
        Path(name).unlink(missing_ok=True)
    assert named
    assert Found(mistake, place).run.ids("fail", "warn") == named


def test_usual_places():
    found = Found(in_usual_places, given(install_dir="install"))
    assert (found.used, found.problems) == (INSTALLED, set())


def test_usual_places_with_only_a_domain():
    found = Found(in_usual_places, given(install_dir="", cluster_domain="ocp.example.test"))
    assert (found.used, found.problems) == (INSTALLED - {CONFIG}, set())


def test_nginx_and_dnsmasq_with_their_parts():
    dhcp = "dhcp-range=192.0.2.100,192.0.2.199\nenable-tftp\ntftp-root=/srv/boot\ndhcp-boot=pxelinux.0\n"
    files = {
        "/etc/nginx/nginx.conf": "events {}\ninclude /etc/nginx/stream.d/*.conf;\n",
        "/etc/nginx/stream.d/ocp.conf": FILES["nginx.conf"].replace("events {}", ""),
        "/etc/dnsmasq.conf": "conf-dir=/etc/dnsmasq.d\n",
        "/etc/dnsmasq.d/ocp.conf": FILES["dnsmasq.conf"] + dhcp,
        "/srv/boot/pxelinux.cfg/default": FILES["pxelinux.cfg"],
    }
    found = Found(*map(remove, SERVER_FILES), *map(on_host, files, files.values()))
    assert (found.used, found.run.ids("fail")) == ({CONFIG, *files}, set())
    assert {"lb.control_plane_pool", "dns.entrance", "boot.rootfs"} <= found.run.ids("pass")


@pytest.mark.parametrize("conf", ["dnsmasq.conf", "dnsmasq.d/ocp.conf"])
def test_copy_of_dnsmasq_that_answers_from_hosts(conf):
    text = "domain=ocp.example.test\nexpand-hosts\naddress=/apps.ocp.example.test/192.0.2.5\n"
    site = both(remove("forward.zone"), remove("reverse.zone"), put(f"etc/{conf}", text))
    nodes = "".join(f"{each['address']} {each['name']}\n" for each in NODES)
    lacking = Found(site, put("etc/hosts", "[masters]\n192.0.2.21 ansible_user=core\n")).run
    assert (lacking.ids("fail"), lacking.ids("warn")) == (set(), {"dns.file"})
    assert "dns.entrance" in Found(site, put("etc/hosts", f"192.0.2.5 api api-int\n{nodes}")).run.ids("pass")
    assert Found(site, put("etc/hosts", f"192.0.2.5 api\n{nodes}")).run.ids("fail") == {"dns.entrance"}


def test_installed_file_counts_before_a_copy():
    found = Found(in_usual_places, *(put(f"copies/{name}", broken(name)) for name in SERVER_FILES))
    assert (found.used, found.problems) == (INSTALLED, set())
    assert found.unused["copies/haproxy.cfg"] == "/etc/haproxy/haproxy.cfg is checked instead"


@pytest.mark.parametrize(
    ("where", "why"),
    [
        ("{}.bak", "backup"),
        ("{}.orig", "backup"),
        ("{}~", "backup"),
        ("{}.20240131", "backup|dated"),
        ("{}.rpmsave", "backup"),
        ("{}.1", "backup"),
        ("{}.j2", "template"),
        ("backup/{}", "backups"),
        ("old-config/{}", "backups"),
        ("roles/helper/templates/{}", "templates"),
        ("{}.md", "documentation"),
        (".git/{}", ""),
    ],
)
def test_backups_templates_and_documentation(where, why):
    found = Found(*(put(where.format(name), broken(name)) for name in SERVER_FILES))
    assert (found.used, found.problems) == (EXAMPLE, set())
    assert any(word in " ".join(found.unused.values()) for word in why.split("|"))


@pytest.mark.parametrize(
    "text",
    [
        "Put this on the helper:\n\n```\n{}```\n".format,
        "#!/bin/sh\ncat >/etc/x <<EOF\n{}EOF\n".format,
        lambda text: (
            text.replace("192.0.2.20", "{{ bootstrap }}")
            .replace("192.0.2.5", "{{ helper }}")
            .replace("bootstrap.ocp", "{{ b }}.ocp")
        ),
    ],
    ids=["fenced", "script", "jinja"],
)
def test_the_same_by_content(text):
    found = Found(*(put(f"more/{name}", text(broken(name))) for name in SERVER_FILES))
    assert (found.used, found.problems) == (EXAMPLE, set())


@pytest.mark.parametrize("where", ["lab/{}", "lab-{}"])
@pytest.mark.parametrize("has_own", [True, False], ids=["beside ours", "alone"])
def test_files_of_another_cluster(where, has_own):
    own = [] if has_own else map(remove, SERVER_FILES)
    found = Found(*own, *(put(where.format(name), theirs(name)) for name in SERVER_FILES))
    assert (found.used, found.problems) == (EXAMPLE if has_own else {CONFIG}, set())
    assert "lab.example.test" in found.unused[where.format("forward.zone")]


def test_another_cluster_on_the_same_network():
    shifted = {
        name: theirs(name, "192.0.2.").replace("192.0.2.2", "192.0.2.7").replace("192.0.2.3", "192.0.2.8")
        for name in ("haproxy.cfg", "forward.zone", "dhcpd.conf")
    }
    found = Found(*(put(f"lab/{name}", text) for name, text in shifted.items()))
    assert (found.used, found.problems) == (EXAMPLE, set())


def test_host_that_serves_only_another_cluster():
    named = NAMED_CONF.replace("ocp.", "lab.").replace("2.0.192", "100.51.198")
    found = Found(on_host("/etc/named.conf", named), *(on_host(path, theirs(name)) for name, path in USUAL.items()))
    assert (found.used, found.problems) == (EXAMPLE, set())


def test_host_that_serves_both():
    found = Found(
        in_usual_places,
        append(f"{HOST}/etc/named.conf", 'zone "lab.example.test" { type master; file "lab.zone"; };'),
        on_host("/var/named/lab.zone", theirs("forward.zone") + "api IN CNAME nowhere\n"),
        on_host("/var/lib/tftpboot/pxelinux.cfg/01-52-54-00-77-00-21", theirs("pxelinux.cfg")),
    )
    assert (found.used, found.problems) == (INSTALLED, set())


@pytest.mark.parametrize("where", ["try1/{}", "2024-05-01/{}", "failed-install/{}", "not-used/{}", "v1-{}"])
def test_old_version_neither_causes_nor_hides_a_finding(where):
    found = Found(*(put(where.format(name), broken(name)) for name in SERVER_FILES if "/" in where or "zone" in name))
    assert (found.used, found.problems) == (EXAMPLE, set())
    old = (put(where.format(name), FILES[name]) for name in SERVER_FILES)
    assert Found(*old, without("forward.zone", "api-int")).run.ids("fail") == {"dns.entrance"}


def test_files_of_an_earlier_install_directory():
    Found(*(put(f"a/{name.rpartition('/')[2]}", broken(name)) for name in EXAMPLE))
    os.utime("a/install-config.yaml", (0, 0))
    found = Found()
    assert (found.used, found.problems) == (EXAMPLE, set())


def test_two_zones_for_the_same_machines_are_not_merged():
    found = Found(without("forward.zone", "api-int"), put("dns/forward.zone", FILES["forward.zone"]))
    assert "dns.entrance" in found.run.ids("fail")
    assert "dns/forward.zone" in found.run.only("installer.discovery", "unknown")["message"]


def test_both_load_balancers_of_a_pair():
    assert Found(put("haproxy-lb2.cfg", broken("haproxy.cfg"))).run.ids("fail") == {"lb.control_plane_pool"}


@pytest.mark.parametrize("place", [both(), in_usual_places], ids=["folder", "installed"])
@pytest.mark.parametrize(("name", "is_a_typo"), [("opc", True), ("ocpp", True), ("lab", False)])
def test_domain_that_differs_by_a_typo(place, name, is_a_typo):
    found = Found(place, edit(CONFIG, "name: ocp", f"name: {name}"))
    assert ("installer.stray_file" in found.run.ids("warn")) == is_a_typo


def test_clusters_of_a_series_are_no_typos():
    steps = (edit(name, "ocp.example", "ocp1.example") for name in ("forward.zone", "reverse.zone"))
    assert "installer.stray_file" not in Found(*steps, edit(CONFIG, "name: ocp", "name: ocp2")).problems


def test_only_load_balancer_of_the_folder_has_other_addresses():
    found = Found(edit("haproxy.cfg", "192.0.2.", "192.0.3."))
    assert found.problems == {"installer.discovery"}


STREAM = FILES["nginx.conf"].replace("events {}", "")
HTTP = "events {}\nhttp { include /etc/nginx/conf.d/*.conf; }\n"
CONF_DIR = "conf-dir=/etc/dnsmasq.d,*.conf\n"


@pytest.mark.parametrize(
    ("files", "finding"),
    [
        ({"nginx/nginx.conf": HTTP, "nginx/conf.d/ocp.conf": STREAM}, ("lb.file", "fail")),
        ({"nginx/nginx.conf": HTTP, "nginx/stream.d/ocp.conf": STREAM}, ("installer.stray_file", "warn")),
        (
            {"haproxy/haproxy.cfg": "global\n", "haproxy/conf.d/ocp.conf": FILES["haproxy.cfg"]},
            ("installer.stray_file", "warn"),
        ),
        ({"dnsmasq.conf": CONF_DIR, "dnsmasq.d/ocp.cfg": FILES["dnsmasq.conf"]}, ("installer.stray_file", "warn")),
        ({"named.conf": "options { };\n", "named/ocp.zone": FILES["forward.zone"]}, ("installer.stray_file", "warn")),
        ({"named.conf": NAMED_CONF}, ("dns.file", "warn")),
        (
            {"dnsmasq.conf": "conf-dir=/etc/dnsmasq.d\n", "dnsmasq.d/ocp.conf.bak": FILES["dnsmasq.conf"]},
            ("dns.file", "warn"),
        ),
        (
            {"kea/kea-dhcp4.conf": '{"Dhcp4": {"hostname": "master0.ocp.example.test"}}'},
            ("installer.unsupported_file", "unknown"),
        ),
    ],
    ids=["stream in http", "no include", "HAProxy's ending", "conf-dir", "undeclared", "no zone file", "backup", "Kea"],
)
def test_server_that_does_not_load_what_was_meant(files, finding):
    found = Found(remove("haproxy.cfg"), *(on_host(f"/etc/{name}", text) for name, text in files.items()))
    assert finding[0] in found.run.ids(finding[1])


@pytest.mark.parametrize("domain", ["", ".lab.example.test"])
def test_dhcp_server_of_two_clusters(domain):
    other = re.sub(r"host (\w+)", rf"host lab-\1{domain}", theirs("dhcpd.conf").partition("\n")[2])
    found = Found(in_usual_places, append(HOST + USUAL["dhcpd.conf"], other))
    assert (found.used, found.problems) == (INSTALLED, set())


def test_menu_in_the_web_folder_of_another_cluster():
    menu = "#!ipxe\nkernel k coreos.inst.ignition_url=http://192.0.2.5:8080/lab/worker.ign\nboot\n"
    found = Found(in_usual_places, on_host("/var/www/html/lab/boot.ipxe", menu))
    assert (found.used, found.problems) == (INSTALLED, set())
    assert (
        "/var/www/html/ocp/x" in Found(in_usual_places, on_host("/var/www/html/ocp/x", menu.replace("lab", "ocp"))).used
    )


def _neighbour(plan):
    """On the same helper and network. Only its zone and its Ignition files have its domain."""
    shifted = {
        name: re.sub(r"(192.0.2.|00:00:00:)2(\d)", r"\g<1>7\2", FILES[name]).replace("192.0.2.3", "192.0.2.8")
        for name in ("forward.zone", "dhcpd.conf")
    }
    hosts = re.findall(r"host (?:boot|master).*", shifted["dhcpd.conf"])
    append(HOST + USUAL["dhcpd.conf"], *(each.replace(" {", "-lab {") for each in hosts))(plan)
    append(f"{HOST}/etc/named.conf", 'zone "lab.example.test" { type master; file "lab.zone"; };')(plan)
    on_host("/var/named/lab.zone", shifted["forward.zone"].replace("ocp.", "lab."))(plan)
    on_host("/var/lib/tftpboot/pxelinux.cfg/lab", FILES["pxelinux.cfg"].replace(":8080/", ":8080/b/"))(plan)
    edit(HOST + USUAL["pxelinux.cfg"], ":8080/", ":8080/a/")(plan)
    generated(folder=f"{HOST}/var/www/html/a")(plan)
    generated(folder=f"{HOST}/var/www/html/b", domain="lab.example.test")(plan)


@pytest.mark.parametrize(
    "change", [both(), without(f"{HOST}/var/named/lab.zone", "api-int")], ids=["whole", "no api-int"]
)
def test_neighbour_on_the_same_helper(change):
    found = Found(in_usual_places, _neighbour, change)
    assert (found.used, found.run.ids("fail", "warn")) == (INSTALLED, set())


def test_entry_that_loads_another_clusters_ignition_file_stays():
    wrong = edit(HOST + USUAL["pxelinux.cfg"], "/a/worker", "/b/worker")
    found = Found(in_usual_places, _neighbour, remove(f"{HOST}/var/lib/tftpboot/pxelinux.cfg/lab"), wrong)
    entries = opened(found.evidence).openshift4.files.boot_entries
    assert [each.arguments[-1].partition("8080")[2] for each in entries][-1] == "/b/worker.ign"


def test_leftover_menu_of_a_machine_that_is_gone():
    menu = "LABEL a\n  KERNEL k\n  APPEND coreos.inst.ignition_url=http://192.0.2.5:8080/old/master.ign\n"
    own = FILES["pxelinux.cfg"].split("\n\n")[2]
    folder = "/var/lib/tftpboot/pxelinux.cfg"
    found = Found(
        in_usual_places, on_host(f"{folder}/01-52-54-00-00-00-21", own), on_host(f"{folder}/01-52-54-00-00-00-71", menu)
    )
    assert (f"{folder}/01-52-54-00-00-00-71" in found.unused, found.run.ids("fail")) == (True, set())


def test_script_without_kernel_arguments():
    script = "virt-install --name bootstrap --import --disk rhcos.qcow2\n"
    found = Found(remove("pxelinux.cfg"), put("vm.sh", script))
    assert (found.problems, "none of its commands" in found.unused["vm.sh"]) == (set(), True)


def test_nginx_on_one_line():
    text = "load_module a.so; " + " ".join(FILES["nginx.conf"].split())
    assert "lb.control_plane_pool" in Found(remove("haproxy.cfg"), put("nginx.conf", text)).run.ids("pass")


def test_workstation_that_resolves_the_api_for_itself():
    own = "address=/apps.ocp.example.test/192.0.2.5\naddress=/api.ocp.example.test/192.0.2.5\n"
    found = Found(*map(remove, SERVER_FILES), on_host("/etc/NetworkManager/dnsmasq.d/ocp.conf", own))
    assert (found.used, found.problems) == ({CONFIG}, set())


def test_sample_network_in_install_config_hides_no_file():
    found = Found(edit(CONFIG, "192.0.2.0/24", "10.0.0.0/16"), remove("forward.zone"), remove("reverse.zone"))
    assert found.used == EXAMPLE - {"forward.zone", "reverse.zone"}


def test_load_balancer_to_which_dns_sends_the_nodes_counts_whatever_its_pools():
    steps = (*map(remove, SERVER_FILES), on_host(USUAL["haproxy.cfg"], theirs("haproxy.cfg")))
    assert USUAL["haproxy.cfg"] not in Found(*steps, live()).used
    assert USUAL["haproxy.cfg"] in Found(*steps, live(), on_helper()).used


def test_two_clusters_are_refused_unless_one_is_named():
    other = [put(f"lab/{name}", theirs(name)) for name in EXAMPLE]
    with pytest.raises(
        InputError, match=r"several clusters: lab\.example\.test in lab/install.* ocp\.example\.test in"
    ):
        Found(*other)
    found = Found(*other, given(cluster_domain="ocp.example.test"))
    assert (found.used, found.problems) == (EXAMPLE, set())


def test_generated_directory_counts_before_the_kept_install_config():
    found = Found(generated(), move(CONFIG, "install-config.yaml"))
    assert "ignition.file" in found.run.ids("pass")
    assert found.unused["install-config.yaml"] == "the install directory is install"


def test_install_config_that_is_newer_counts_before_an_earlier_attempt():
    Found(generated(folder="first"))
    for file in Path("first").iterdir():
        os.utime(file, (0, 0))
    assert Found(move(CONFIG, "install-config.yaml")).run.only("ignition.file", "skipped")


def test_template_of_install_config_is_no_second_cluster():
    found = Found(put("base/install-config.yaml", FILES[CONFIG].replace("example.test", "${DOMAIN}")))
    assert (found.used, found.unused["base/install-config.yaml"]) == (EXAMPLE, "it is a template")


def test_secrets_of_a_found_install_directory_stay_out():
    found = Found(
        generated(),
        put("install/auth/kubeadmin-password", "Abcde-Fghij-Klmno-Pqrst"),
        append("haproxy.cfg", "listen stats", "  bind *:9000", "  stats auth admin:hunter2hunter2"),
    )
    for secret in ("Abcde-Fghij", "hunter2", "bm9ib2R5Om5vdC1h"):
        assert secret not in json.dumps([found.evidence, found.run.report])


def test_unrelated_text_stays_out_of_the_evidence():
    found = Found(put("lab/haproxy.cfg", theirs("haproxy.cfg")), on_host("/etc/dhcp/dhcpd.conf", theirs("dhcpd.conf")))
    assert "198.51.100" not in json.dumps(found.evidence)


def test_links_and_special_files_do_not_trap_the_search():
    os.mkdir("a")
    for target, name in (
        ("..", "a/up"),
        ("/", "root"),
        ("/proc", "proc"),
        ("/dev/zero", "zero.zone"),
        ("gone", "named.conf"),
    ):
        os.symlink(target, name)
    os.mkfifo("nginx.conf")
    found = Found()
    assert (found.used, found.problems) == (EXAMPLE, set())


def test_fixes_of_an_earlier_run_are_not_the_sites_files():
    found = Found(
        remove("haproxy.cfg"),
        put("report/fixes/.written.json", "{}"),
        put("report/fixes/haproxy.cfg", FILES["haproxy.cfg"]),
    )
    assert found.used == EXAMPLE - {"haproxy.cfg"}


def test_search_that_ends_early_says_so(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_ENTRIES", limits.SEARCH_ENTRIES._replace(maximum=20))
    found = Found(*(put(f"z/{number}", "x") for number in range(30)))
    assert found.used == EXAMPLE
    assert "20 files" in str(found.run.only("installer.discovery", "unknown"))
