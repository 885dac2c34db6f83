"""Faults and healthy look-alikes for boot entries and DHCP, on OpenShift 4."""

from hashlib import sha512
from pathlib import Path

from tests.rules.helper_rules import helper, sockets
from tests.rules.site_changes import DHCP, IPXE, OLD_BOOT, PXE, SECOND, STATIC, ZERO_WORKERS, Rule
from tests.support.fake_site import listeners, live, network
from tests.support.installer_output import DOMAIN
from tests.support.site4 import (
    HELPER,
    NODES,
    append,
    both,
    edit,
    generated,
    given,
    put,
    remove,
    without,
)

PXE_CLASS = edit(DHCP, "subnet 192", 'class "pxe" { match hardware; }\nsubnet 192')
INCLUDING = append(DHCP, 'include "hosts.conf";')
SPARE = "host worker9 { hardware ethernet 52:54:00:00:00:39; fixed-address 192.0.2.39; }\n"
FOLDER = given(boot_files=[PXE, DHCP, "boot"])
BROKEN = "LABEL master\nKERNEL live-kernel\ncoreos.inst.install_dev=/dev/sda\n"


def pool(permit):
    return edit(DHCP, "range 192.0.2.100 192.0.2.199;", f"pool {{ {permit} range 192.0.2.10 192.0.2.40; }}")


def twice(first, second, role):
    arguments = f"ip=192.0.2.21::192.0.2.1:24:::none coreos.inst.ignition_url=http://{HELPER}:8080/{role}.ign"
    return put(PXE, "".join(f"LABEL {label}\nKERNEL live-kernel\nAPPEND {arguments}\n" for label in (first, second)))


def dnsmasq(*lines, leases="192.0.2.0,static", tftp="enable-tftp", **state):
    """It serves DNS, DHCP and TFTP on the helper."""
    hosts = [f"dhcp-host=52:54:00:00:00:{node['address'][-2:]},{node['address']}" for node in NODES]
    config = append("dnsmasq.conf", *hosts, f"dhcp-range={leases}", "dhcp-boot=pxelinux.0", tftp, *lines)
    listening = sockets("dhcpd", "tftpd", more=listeners("dnsmasq", [67, 69], "udp"))
    return both(given(dns_files="dnsmasq.conf", boot_files=[PXE]), config, helper(listening, **state))


def serving(files):
    return helper(tftp=files)


def by_mac(name="pxelinux.cfg/01-{}", **more):
    return {name.format(f"52-54-00-00-00-{node['address'][-2:]}"): "menu" for node in NODES} | more


def grub(files):
    return both(given(boot_files=["grub.cfg", DHCP]), edit(DHCP, "pxelinux.0", "uefi/shimx64.efi"), serving({"uefi/shimx64.efi": "loader", **files}))  # fmt: skip


NO_DEFAULT = {"pxelinux.cfg/default": None}
FORBIDDEN = {"outcome": "refused", "code": 0, "said": "Permission denied"}
NO_DNS = without(DHCP, "domain-name-servers")
NO_FILE = without(DHCP, "filename")
FAR_ROUTER = edit(DHCP, "routers 192.0.2.1", "routers 192.0.3.1")
ELSEWHERE = edit(DHCP, f"next-server {HELPER}", "next-server 192.0.2.9")
OTHER_SUBNET = "subnet 198.51.100.0 netmask 255.255.255.0 {{ {} }}"
OWN_MENU = "pxelinux.cfg.d/01-52-54-00-00-00-21"
ONE_MENU = both(lambda plan: plan.files.update({OWN_MENU: plan.files[PXE]}), given(boot_files=[OWN_MENU, DHCP]))


def running(file, written):
    """A dhcpd that started at the second 1001."""
    texts = {
        "dhcpd processes": lambda _: {"text": f"7 1 dhcpd -f -cf {Path(file).absolute()}\n8 1 dhcpd -6"},
        "file times": lambda _: {"text": f"{written} {Path(file).absolute()}"},
    }
    started = {"start of 7": "7 (dhcpd)" + " 0" * 20, "boot time": "btime 1000", "file times": ""}
    return helper(started, results=texts)


def in_group(statement):
    return both(edit(DHCP, "host bootstrap", f"group {{ {statement}\nhost bootstrap"), append(DHCP, "}"))


def hashed(name):
    """A script that installs a master, with the hash of that file."""

    def step(plan):
        digest = sha512(plan.files[f"install/{name}"].encode()).hexdigest()
        url = f"http://{HELPER}:8080/master.ign"
        plan.files["install.sh"] = f"coreos-installer install /dev/sda -I {url} --ignition-hash=sha512-{digest}\n"

    return both(generated(), step, given(boot_files=["install.sh"]))


# fmt: off
RULES = [
    Rule("boot.ignition_hash", "fail", "worker.ign", hashed("worker.ign"), hashed("master.ign")),
    Rule("boot.file", "fail", "empty", both(STATIC, put(IPXE, "")), STATIC),
    Rule("boot.url", "fail", "htp://", edit(PXE, "ignition_url=http", "ignition_url=htp"), edit(PXE, "ignition_url=http", "ignition_url=tftp")),
    Rule("boot.file", "fail", "semicolon", edit(DHCP, "192.0.2.1;", "192.0.2.1"), given(boot_files=["grub.cfg"])),
    Rule("boot.ignition", "fail", "worker.ign", edit(PXE, "master.ign", "worker.ign"), edit(PXE, "master.ign", "node.ign")),
    Rule("boot.ignition", "fail", "ignition-url", edit(PXE, "ignition_url", "ignition-url"), append(PXE, "LABEL rescue", "KERNEL live-kernel", "APPEND initrd=a,b coreos.live.x=1")),
    Rule("boot.rootfs", "fail", "rootfs", edit(PXE, " coreos.live.rootfs_url=", " x="), edit(PXE, " coreos.live.rootfs_url=", ",")),
    Rule("boot.rootfs", "fail", "rootfs", OLD_BOOT, both(OLD_BOOT, given(version="4.4"))),
    Rule("boot.rootfs", "fail", "coreos.inst=yes", both(OLD_BOOT, given(version="4.4"), edit(PXE, "coreos.inst=yes", ""))),
    Rule("boot.images", "fail", "4.15.2", both(edit(PXE, "live-k", "rhcos-4.16.3-live-k"), edit(PXE, "live-r", "rhcos-4.15.2-live-r")), edit(PXE, "live-", "rhcos-4.15.2-live-")),
    Rule("boot.images", "warn", "UEFI", both(STATIC, edit(IPXE, "--name main ", "")), STATIC),
    Rule("boot.disk", "fail", "/dev/sda1", edit(PXE, "/dev/sda", "/dev/sda1"), edit(PXE, "/dev/sda", "/dev/nvme0n1")),
    Rule("boot.disk", "fail", "install_dev", edit(PXE, "install_dev", "install_device"), edit(PXE, "/dev/sda", "vda")),
    Rule("boot.ip", "fail", "192.0.2.22", both(STATIC, edit(IPXE, "22::", "22:")), both(STATIC, edit(IPXE, "255.255.255.0", "24"))),
    Rule("boot.ip", "fail", "gateway", both(STATIC, edit(IPXE, "192.0.2.1:", "192.0.3.1:")), STATIC),
    Rule("boot.ip", "fail", "nameserver=", both(STATIC, edit(IPXE, " nameserver=192.0.2.5", "")), both(STATIC, edit(IPXE, " nameserver=", ":"))),
    Rule("boot.duplicate", "fail", "192.0.2.21", both(STATIC, edit(IPXE, "ip=192.0.2.22", "ip=192.0.2.21")), given(boot_files=[IPXE, "grub.cfg"])),
    Rule("boot.duplicate", "fail", f"master0.{DOMAIN}", both(STATIC, edit(IPXE, ":master1.", ":master0.")), STATIC),
    Rule("boot.address", "fail", "192.0.2.42", both(STATIC, edit(IPXE, "ip=192.0.2.22", "ip=192.0.2.42")), STATIC),
    Rule("boot.address", "fail", "192.0.2.42", edit(DHCP, "192.0.2.22", "192.0.2.42"), edit(DHCP, "192.0.2.22", f"master1.{DOMAIN}")),
    Rule("boot.dhcp", "fail", "worker1", without(DHCP, "worker1"), both(without(DHCP, "worker1"), given(boot_files=[IPXE, DHCP]))),
    Rule("boot.dhcp", "warn", "worker1", both(without(DHCP, "worker1"), ZERO_WORKERS)),
    Rule("boot.dhcp", "warn", "master0", pool("allow unknown-clients;"), pool("deny unknown-clients;")),
    Rule("boot.dhcp", "warn", "master1", both(PXE_CLASS, pool('allow members of "pxe";')), pool("allow known-clients;")),
    Rule("boot.file", "warn", "unknown class", pool('allow members of "pxe";'), both(PXE_CLASS, pool('allow members of "pxe";'))),
    Rule("boot.dhcp", "warn", "master2", pool(""), both(pool(""), edit(DHCP, "subnet", "deny unknown-clients;\nsubnet"))),
    Rule("boot.dhcp", "warn", "worker0", both(pool("deny unknown-clients;"), append(DHCP, "host laptop { hardware ethernet 52:54:00:00:00:99; }")), pool("deny unknown clients;")),
    Rule("boot.dhcp", "fail", "outside", both(INCLUDING, put("hosts.conf", SPARE.replace("2.39", "3.39"))), both(INCLUDING, put("hosts.conf", SPARE), given(nodes=NODES))),
    Rule("boot.file", "fail", "not a dhcpd statement", edit(DHCP, "option domain", "$ cat dhcpd.conf\noption domain")),
    Rule("boot.file", "warn", "hosts.conf", INCLUDING, append(DHCP, 'include "/etc/rndc.key";')),
    Rule("boot.file", "fail", "line of their own", both(FOLDER, put("boot/spare", BROKEN)), both(FOLDER, put("boot/notes.txt", BROKEN), put("boot/dhcpd.leases", "host a { b"), put("boot/rhel", "LABEL a\nKERNEL b\nAPPEND ip=dhcp\nAPPEND ip=dhcp\n"))),
    Rule("boot.duplicate", "fail", "192.0.2.21", twice("4.16.3 master 1", "4.16.3 master 2", "master"), twice("default", "Install 4.16.3 bootstrap", "bootstrap")),
    Rule("boot.dhcp", "fail", "52:54:00:00:00:21", edit(DHCP, "00:22", "00:21")),
    Rule("boot.dhcp", "fail", "outside the subnet", edit(DHCP, "192.0.2.22", "192.0.3.22")),
    Rule("boot.dhcp", "warn", "dynamic range", edit(DHCP, "192.0.2.100", "192.0.2.30")),
    Rule("boot.url", "fail", "not a URL", edit(PXE, "ignition_url=http://", "ignition_url=")),
    Rule("boot.url", "fail", f"web.{DOMAIN}", edit(PXE, HELPER, f"web.{DOMAIN}"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.url", "fail", "routers", edit(PXE, ":8080", ""), edit(PXE, f"{HELPER}:8080", SECOND)),
    Rule("boot.download", "fail", 404, both(live(), remove("www/worker.ign")), live()),
    Rule("boot.download", "fail", "refused", live(web="refused"), live()),
    Rule("boot.download", "fail", "empty", both(live(), put("www/live-rootfs.img", "")), live()),
    Rule("boot.download", "warn", "until the Ignition files are generated", network(), live()),
    Rule("boot.url", "fail", "machine itself", edit(PXE, HELPER, "localhost.localdomain"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.url", "unknown", "web.other.test", edit(PXE, HELPER, "web.other.test"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.download", "unknown", "Time ran out", live(results={"fetch": lambda _: {"outcome": "", "late": True}}), live()),
    Rule("boot.lease", "fail", "dhcp-range", dnsmasq(leases="192.0.3.100,192.0.3.199"), dnsmasq(leases="192.0.2.100,192.0.2.199")),
    Rule("boot.lease", "fail", "255.255.255.128", both(dnsmasq(leases="192.0.2.128,static,255.255.255.128"), given(offline=True)), dnsmasq("shared-network=eth0,192.0.3.0", leases="192.0.3.0,static,255.255.255.0")),
    Rule("boot.lease", "fail", "192.0.3.1", FAR_ROUTER, both(FAR_ROUTER, in_group("option routers 192.0.2.1;"))),
    Rule("boot.lease", "fail", "198.51.100.1", in_group("option routers 198.51.100.1;"), append(DHCP, "option routers 198.51.100.1;", OTHER_SUBNET.format(""))),
    Rule("boot.lease", "fail", "gateway", FAR_ROUTER, both(FAR_ROUTER, append(DHCP, "option subnet-mask 255.255.254.0;"))),
    Rule("boot.lease", "fail", "192.0.4.1", dnsmasq("dhcp-option=3,192.0.4.1"), dnsmasq("dhcp-option=tag:guests,3,192.0.4.1")),
    Rule("boot.lease", "fail", "domain-name-servers", NO_DNS, both(NO_DNS, edit(PXE, "APPEND ", f"APPEND nameserver={HELPER} "))),
    Rule("boot.lease", "fail", "no name server", both(NO_DNS, append(DHCP, OTHER_SUBNET.format(f"option domain-name-servers {HELPER};"))), both(NO_DNS, in_group(f"option domain-name-servers helper.{DOMAIN};"))),
    Rule("boot.lease", "fail", "api-int", NO_DNS, both(NO_DNS, INCLUDING, put("hosts.conf", f"option domain-name-servers {HELPER};"))),
    Rule("boot.lease", "unknown", "ISO", both(NO_DNS, given(boot_files=[DHCP])), both(NO_DNS, edit(DHCP, "subnet", f"shared-network lab {{ option domain-name-servers {HELPER};\nsubnet"), edit(DHCP, "host bootstrap", "}\nhost bootstrap"))),
    Rule("boot.lease", "fail", "dns-server", dnsmasq("port=0"), dnsmasq("port=0", f"dhcp-option=6,{HELPER}")),
    Rule("boot.lease", "unknown", "no boot file", NO_FILE, both(NO_FILE, given(boot_files=[DHCP]))),
    Rule("boot.lease", "unknown", "proxyDHCP", both(NO_FILE, helper()), both(NO_FILE, helper(sockets(more=listeners("dnsmasq", [4011], "udp"))))),
    Rule("boot.lease", "unknown", "filename", both(NO_FILE, append(DHCP, OTHER_SUBNET.format('filename "pxelinux.0";'))), both(NO_FILE, append(DHCP, 'class "pxe" { filename "pxelinux.0"; }'))),
    Rule("boot.lease", "fail", "allow booting", append(DHCP, "deny booting;"), both(in_group("allow booting;"), append(DHCP, "deny booting;"))),
    Rule("boot.server", "fail", "no-dhcp-interface", dnsmasq("no-dhcp-interface=eth*"), dnsmasq("no-dhcp-interface=eth1")),
    Rule("boot.server", "fail", "enable-tftp", dnsmasq(tftp="enable-tftp=lo"), dnsmasq(tftp="enable-tftp=lo,eth0")),
    Rule("boot.server", "fail", "except-interface", dnsmasq("except-interface=eth0"), dnsmasq("except-interface=virbr0")),
    Rule("boot.server", "unknown", "interface=eth0", dnsmasq("interface=lo"), dnsmasq("interface=lo", f"listen-address={HELPER}")),
    Rule("boot.server", "unknown", "old.conf", both(put("old.conf", SPARE), running("old.conf", 900)), both(lambda plan: plan.files.update({"old.conf": plan.files[DHCP]}), running("old.conf", 900))),
    Rule("boot.server", "unknown", "restart dhcpd", running(DHCP, 2000), running(DHCP, 900)),
    Rule("boot.tftp", "unknown", "192.0.2.9", both(ELSEWHERE, helper()), both(ELSEWHERE, given(boot_files=[DHCP]), helper()), left_out=True),
    Rule("boot.menu", "fail", "chmod", serving({"pxelinux.cfg/01-52-54-00-00-00-21": FORBIDDEN}), serving(by_mac() | {"pxelinux.cfg/default": FORBIDDEN})),
    Rule("boot.menu", "fail", "lower case", serving(by_mac("pxelinux.cfg/{}") | NO_DEFAULT), serving(by_mac() | NO_DEFAULT)),
    Rule("boot.menu", "fail", "master1", both(edit(DHCP, "00:22", "00:2b"), serving(by_mac() | NO_DEFAULT)), serving({"pxelinux.cfg/C00002": "menu"} | NO_DEFAULT)),
    Rule("boot.menu", "unknown", "other MAC", both(ONE_MENU, helper()), both(ONE_MENU, serving(by_mac()))),
    Rule("boot.menu", "fail", "ldlinux.c32", serving({"ldlinux.c32": None}), serving({"ldlinux.c32": None, "libutil.c32": None, "pxelinux.0": {"outcome": "sent", "syslinux": 4}})),
    Rule("boot.menu", "unknown", "PXELINUX 5", serving({"ldlinux.c32": None, "pxelinux.0": "no banner"}), serving({"pxelinux.0": "no banner"})),
    Rule("boot.menu", "fail", "menu.c32", serving({"menu.c32": None}), both(edit(PXE, "DEFAULT menu.c32", "DEFAULT worker"), serving({"menu.c32": None, "libutil.c32": None}))),
    Rule("boot.menu", "unknown", "uefi/grub.cfg-01-", grub({}), grub(by_mac("uefi/grub.cfg-01-{}"))),
    Rule("boot.menu", "fail", "uefi/grub.cfg", grub({"uefi/grub.cfg": FORBIDDEN}), grub({"EFI/redhat/grub.cfg": "menu"})),
    Rule("boot.menu", "unknown", "did not answer", serving({"pxelinux.cfg/default": {"outcome": "dropped"}}), helper()),
]
# fmt: on
