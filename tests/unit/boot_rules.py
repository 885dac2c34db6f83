"""Faults and healthy look-alikes for boot entries and DHCP, on OpenShift 4."""

from tests.support.installer_output import DOMAIN
from tests.support.site4 import (
    HELPER,
    NODES,
    append,
    both,
    edit,
    given,
    put,
    remove,
    without,
)
from tests.unit.fake_site import live, network
from tests.unit.site_changes import (
    DHCP,
    IPXE,
    OLD_BOOT,
    PXE,
    SECOND,
    STATIC,
    ZERO_WORKERS,
    Rule,
)

INCLUDING = append(DHCP, 'include "hosts.conf";')
SPARE = "host worker9 { hardware ethernet 52:54:00:00:00:39; fixed-address 192.0.2.39; }\n"
FOLDER = given(boot_files=[PXE, DHCP, "boot"])
BROKEN = "LABEL master\nKERNEL live-kernel\ncoreos.inst.install_dev=/dev/sda\n"


def pool(permit):
    return edit(DHCP, "range 192.0.2.100 192.0.2.199;", f"pool {{ {permit} range 192.0.2.10 192.0.2.40; }}")


def twice(first, second, role):
    arguments = f"ip=192.0.2.21::192.0.2.1:24:::none coreos.inst.ignition_url=http://{HELPER}:8080/{role}.ign"
    return put(PXE, "".join(f"LABEL {label}\nKERNEL live-kernel\nAPPEND {arguments}\n" for label in (first, second)))


# fmt: off
RULES = [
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
    Rule("boot.dhcp", "warn", "master1", pool('allow members of "pxe";'), pool("allow known-clients;")),
    Rule("boot.dhcp", "warn", "master2", pool(""), both(pool(""), edit(DHCP, "subnet", "deny unknown-clients;\nsubnet"))),
    Rule("boot.dhcp", "warn", "worker0", both(pool("deny unknown-clients;"), append(DHCP, "host laptop { hardware ethernet 52:54:00:00:00:99; }")), pool("deny unknown clients;")),
    Rule("boot.dhcp", "fail", "outside", both(INCLUDING, put("hosts.conf", SPARE.replace("2.39", "3.39"))), both(INCLUDING, put("hosts.conf", SPARE), given(nodes=NODES))),
    Rule("boot.file", "fail", "no statement", edit(DHCP, "option domain", "$ cat dhcpd.conf\noption domain")),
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
    Rule("boot.download", "warn", "until the files are generated", network(), live()),
    Rule("boot.url", "fail", "that machine", edit(PXE, HELPER, "localhost.localdomain"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.url", "unknown", "web.other.test", edit(PXE, HELPER, "web.other.test"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.download", "unknown", "in time", live(results={"fetch": lambda _: {"outcome": "", "late": True}}), live()),
]
# fmt: on
