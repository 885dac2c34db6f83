"""One machine serves the nodes and runs the checks, and a node shows what it really gets from there."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.lab.network import PATH, ZONES_LOADED, wait_until
from tests.lab.site import ROOT, install, start
from tests.lab.test_connectivity import close_with_firewalld
from tests.lab.test_fixes import assert_can_leave_the_site
from tests.support.ansible_run import BIN, run_playbook
from tests.support.installer_output import DOMAIN
from tests.support.judging import assert_fires
from tests.support.site4 import HELPER, NODES, append, edit, generated, given, planned, published, put

HELPER6, NODE, NODE6 = "2001:db8::5", "192.0.2.21", "2001:db8::21"
# The options that matter of the file in RHEL's package, and the site's zones.
NAMED_CONF = f"""options {{
  listen-on port 53 {{ 127.0.0.1; }};
  listen-on-v6 port 53 {{ ::1; }};
  directory "{ROOT}";
  allow-query {{ localhost; }};
  recursion yes;
  dnssec-validation no;
  pid-file none;
}};
controls {{ }};
zone "ocp.example.test" {{ type master; file "forward.zone"; }};
zone "2.0.192.in-addr.arpa" {{ type master; file "reverse.zone"; }};
"""
OPEN_NAMED = put("named.conf", NAMED_CONF.replace("127.0.0.1;", "any;").replace("localhost;", "any;"))
PXELINUX = [
    put("www/pxelinux.0", "." * 3580 + "PXELINUX 6.04"),  # the banner lies across two blocks
    *(put(f"www/{name}", "content") for name in ("ldlinux.c32", "menu.c32", "libutil.c32", "pxelinux.cfg/default")),
]
COMMANDS = {
    "named": f"named -g -n 1 -c {ROOT}/named.conf",
    "dhcpd": f"dhcpd -d -cf {ROOT}/dhcpd.conf -lf /run/leases -pf /run/dhcpd.pid",
    "tftpd": f"in.tftpd --foreground --secure {ROOT}/www",
    "dnsmasq": f"dnsmasq --no-daemon -C {ROOT}/dnsmasq.conf --dhcp-leasefile=/run/leases",
}
UDP_PORTS = {"dhcpd": 67, "tftpd": 69, "dnsmasq": 69, "named": 53}
DISCOVER = """
import socket
link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
link.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
link.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"eth0")
link.bind(("", 68))
link.settimeout(2)
header = bytes.fromhex("01010600 12345678 0000 8000") + bytes(16) + bytes.fromhex("525400000022") + bytes(202)
link.sendto(header + bytes.fromhex("63825363 350101 ff") + bytes(60), ("255.255.255.255", 67))
assert link.recv(1024)[16:20] == socket.inet_aton("192.0.2.22")
"""
USES = {
    "DHCP": ["python3", "-c", DISCOVER],
    "TFTP": f"curl -sm 2 -o /dev/null tftp://{HELPER}/live-kernel",
    "DNS": f"timeout 2 getent hosts api-int.{DOMAIN}",
    "web": f"curl -sfm 2 -o /dev/null http://{HELPER}:8080/master.ign",
    "balancer": ["bash", "-c", f"timeout 2 bash -c ': </dev/tcp/{HELPER}/22623'"],
}
each_way = pytest.mark.parametrize("way", ["controller", "vantage"])


class Helper:
    """The controller itself, or a host that shiftready_vantage names."""

    def __init__(self, lab, way, *steps, programs=("named", "dhcpd", "tftpd")):
        online = given(offline=False, skip="registry")
        self.lab, self.plan = lab, planned(generated(), published, online, *PXELINUX, *steps)
        self.options = {
            name: [f"{ROOT}/{each}" for each in ([value] if isinstance(value, str) else value)]
            for name, value in self.plan.options.items()
            if name.endswith(("_config", "_files"))
        }
        self.options = {**self.plan.options, **self.options, "install_dir": f"{ROOT}/install"}
        self.arguments, self.name = (), "localhost"
        if way == "controller":
            self.host, self.device = lab.controller, "br0"
            self.host.run(f"ip addr add {HELPER}/24 dev br0")
        else:
            self.host, self.device, self.name = lab.add_host("helper", HELPER), "eth0", "helper"
            login = f"ansible_host={HELPER} ansible_ssh_common_args='{' '.join(lab.ssh_args)}'"
            (lab.dir / "hosts").write_text(f"helper {login}\n")
            self.arguments, self.options["vantage"] = ("-i", "hosts"), "helper"
        self.host.write("/etc/resolv.conf", f"nameserver {HELPER}\n")
        self.host.run("mount -t tmpfs -o mode=755 none /srv; touch /run/leases")
        install(self.host, self.plan.files)
        for program in ("haproxy", "web"):
            start(self.host, program)
        for program in programs:
            self.start(program)
        self.node = lab.add_host("node", NODE, resolv_conf=f"nameserver {HELPER}\n")

    def start(self, program, arguments=""):
        says = {"named": ZONES_LOADED, "dhcpd": "Server starting service"}.get(program, "")
        self.host.spawn(f"echo $$ >/run/{program}.lab; exec {COMMANDS[program]} {arguments}", says=says)
        wait_until(lambda: f":{UDP_PORTS[program]} " in self.host.run("ss -Hlun").stdout, self.host)

    def stop(self, program):
        self.host.run(f"pid=$(cat /run/{program}.lab); kill $pid; while kill -0 $pid; do sleep 0.05; done")

    def preflight(self, *arguments, start_as=()):
        execute = partial(self.lab.run, cwd=self.lab.dir, env={"PATH": f"{BIN}:{PATH}"}, check=False)
        return run_playbook(
            lambda argv: execute([*start_as, *argv]), self.lab.dir, *self.arguments, *arguments, **self.options
        )

    def unusable(self, *services):
        names = services or tuple(USES)
        with ThreadPoolExecutor(len(names)) as pool:
            return {name for name, works in zip(names, pool.map(self.node.succeeds, map(USES.get, names))) if not works}

    def run_printed(self, finding):
        self.host.run(finding["fix"].partition("run:\n")[2])

    def run_script(self):
        self.host.run(["sh"], stdin=(self.lab.dir / f"shiftready-report/fixes/hosts/{self.name}.sh").read_text())


def assert_not_ready(run, *check_ids):
    assert (run.status, run.ids("fail", "warn")) == (2, set(check_ids)), run.output
    assert "NOT READY" in run.output


def assert_ready(run):
    """The lab has no way out to a registry, so that is left out."""
    others = {each["status"] for each in run.findings if not each["id"].startswith("registry.")}
    assert (run.status, others) == (0, {"pass"}), run.output
    assert {"firewall.helper", "ports.helper", "boot.server", "boot.tftp", "boot.menu", "dns.access"} <= run.ids("pass")


def test_firewalld_with_zones_by_source_and_by_interface(lab):
    helper = Helper(lab, "controller", OPEN_NAMED)
    close_with_firewalld(helper.host)
    helper.host.run(
        "firewall-cmd --zone=internal --add-source=192.0.2.16/28; firewall-cmd --zone=work --add-interface=br0"
    )
    assert helper.unusable() == {"TFTP", "DNS", "web", "balancer"}  # dhcpd reads the wire before any rule
    run = helper.preflight()
    assert_not_ready(run, "firewall.helper")
    finding = run.only("firewall.helper", "fail")
    assert set(re.findall(r"--zone=(\w+)", finding["fix"])) == {"internal", "work"}
    assert_can_leave_the_site(lab.dir / "shiftready-report")
    helper.run_printed(finding)
    assert helper.unusable() == set()
    assert_ready(helper.preflight())


def test_own_nftables_table_in_front_of_dnsmasq(lab):
    leases = [f"dhcp-host=52:54:00:00:00:{node['address'][-2:]},{node['address']}" for node in NODES]
    netboot = ("dhcp-range=192.0.2.0,static", "dhcp-boot=pxelinux.0", "enable-tftp", f"tftp-root={ROOT}/www")
    files = given(dns_files="dnsmasq.conf", boot_files="pxelinux.cfg")
    helper = Helper(lab, "vantage", files, append("dnsmasq.conf", *leases, *netboot), programs=["dnsmasq"])
    helper.host.nft("ct state established,related accept\niif lo accept\ntcp dport 22 accept\nreject")
    assert helper.unusable() == set(USES)
    run = helper.preflight()
    assert_not_ready(run, "firewall.helper")
    assert "67/udp" in run.only("firewall.helper", "fail")["message"]
    helper.run_script()
    assert helper.unusable() == set()
    assert_ready(helper.preflight())


@each_way
def test_packaged_named_conf(lab, way):
    helper = Helper(lab, way, put("named.conf", NAMED_CONF))
    assert helper.unusable("DNS") == {"DNS"}
    run = helper.preflight()
    assert (run.status, run.findings[0]["id"]) == (2, "dns.access"), run.output
    lines = NAMED_CONF.splitlines()
    for finding in (each for each in run.with_status("fail") if each["id"] == "dns.access"):
        statement, number = re.search(r"Write `(.*)` in place of the statement at line (\d+)", finding["fix"]).groups()
        lines[int(number) - 1] = statement
    helper.host.write(f"{ROOT}/named.conf", "\n".join(lines))
    helper.stop("named")
    helper.start("named")
    assert helper.unusable("DNS") == set()
    assert_ready(helper.preflight())


def test_ipv6_is_judged_by_its_own_rules_and_told_once(lab):
    names = {"api": HELPER6, "api-int": HELPER6, "*.apps": HELPER6, "master0": NODE6}
    records = append("forward.zone", *(f"{name} IN AAAA {address}" for name, address in names.items()))
    both_families = edit("haproxy.cfg", "bind *:", "bind :::")
    helper = Helper(lab, "vantage", OPEN_NAMED, records, both_families)
    (lab.dir / "hosts").write_text("[lb]\n" + (lab.dir / "hosts").read_text())
    helper.node.run(f"ip addr add {NODE6}/64 dev eth0 nodad")
    helper.host.run(f"ip addr add {HELPER6}/64 dev eth0 nodad; ip6tables -A INPUT ! -i lo -p tcp -j REJECT")
    call = ["bash", "-c", f": </dev/tcp/{HELPER6}/22623"]
    assert (helper.node.succeeds(call), helper.unusable("balancer")) == (False, set())
    run = helper.preflight()
    assert run.ids("fail") == {"firewall.balancer"}, run.output
    assert_fires(run, "firewall.balancer", "fail", "22623/tcp over IPv6")
    helper.run_script()
    assert helper.node.succeeds(call)
    run = helper.preflight()
    assert (run.ids("fail"), "firewall.balancer" in run.ids("pass")) == (set(), True), run.output


def test_dhcp_and_tftp(lab):
    helper = Helper(lab, "controller", OPEN_NAMED, programs=["named", "tftpd"])
    helper.host.run(f"rm {ROOT}/www/live-kernel")
    assert helper.unusable("DHCP", "TFTP") == {"DHCP", "TFTP"}
    run = helper.preflight()
    assert_not_ready(run, "boot.server", "boot.tftp")
    assert_fires(run, "boot.server", "fail", "dhcpd")
    assert_fires(run, "boot.tftp", "fail", "live-kernel")
    assert "kernel" not in run.only("boot.download", "pass")["message"]

    helper.host.add_nic("other0", "192.0.2.250/32")
    helper.start("dhcpd", "other0")
    helper.host.run(f"echo image >{ROOT}/www/live-kernel; chmod 600 {ROOT}/www/live-kernel")
    helper.host.run(f"rm {ROOT}/www/ldlinux.c32; chmod 600 {ROOT}/www/pxelinux.cfg/default")
    assert helper.unusable("DHCP", "TFTP") == {"DHCP", "TFTP"}
    run = helper.preflight()
    assert_fires(run, "boot.server", "fail", "other0")
    assert_fires(run, "boot.tftp", "fail", "chmod")
    assert_fires(run, "boot.menu", "fail", "ldlinux.c32")
    assert_fires(run, "boot.menu", "fail", "master0")


@each_way
def test_without_root_the_firewall_is_unknown_until_become_is_given(lab, way):
    helper = Helper(lab, way, OPEN_NAMED)
    helper.host.run("iptables -A INPUT ! -i lo -p tcp --dport 8080 -j REJECT")
    helper.host.add_user("admin", sudoers="admin ALL=(ALL) NOPASSWD: ALL")
    arguments, start_as = ("-u", "admin"), ()
    if way == "controller":
        # The tests' own Python may lie in root's home.
        may_read = ("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search")
        arguments = ("-e", f"ansible_python_interpreter={sys.executable}", "-e", "ansible_remote_tmp=/run/lab/remote")
        start_as = ("setpriv", "--reuid=admin", "--regid=admin", "--clear-groups", *may_read)
        lab.run(["chown", "admin", str(lab.dir)])
    run = helper.preflight(*arguments, start_as=start_as)
    assert_fires(run, "firewall.helper", "unknown", "--become")
    assert "READY" not in run.output
    assert_fires(helper.preflight(*arguments, "--become", start_as=start_as), "firewall.helper", "fail", 8080)
