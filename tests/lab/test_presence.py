"""The probe for taken addresses, as a user without rights, against the kernel's own ARP and neighbour discovery."""

import json
from functools import partial

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program

from tests.lab.network import PATH
from tests.support.agent_example import API_VIP, RECORDS, agent_example
from tests.support.ansible_run import BIN, names
from tests.support.command import run_command
from tests.support.site4 import planned

DROPS, FREE, LEFT, MOVED, STATIC, OWN = (f"192.0.2.{last}" for last in (21, 22, 23, 24, 25, 11))
MAC, OLD_MAC = "52:54:00:99:99:99", "52:54:00:00:00:07"
FAR, FAR_FREE = "198.51.100.7", "198.51.100.8"


def test_each_kind_of_address(lab, old_pythons):
    other = lab.add_host("other", DROPS)
    other.run(f"ip link set eth0 address {MAC}; ip addr add {MOVED}/24 dev eth0")
    other.run("ip addr add 2001:db8::21/64 dev eth0 nodad")
    other.nft("icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert } accept\ndrop")
    lab.controller.add_nic("far0", f"{FAR}/24")
    caller = lab.add_host("caller", OWN, python="2.7")
    caller.run(
        "ip addr add 2001:db8::11/64 dev eth0 nodad; sysctl -q net.ipv4.neigh.eth0.delay_first_probe_time=1\n"
        "sysctl -q net.ipv4.neigh.eth0.retrans_time_ms=300 net.ipv6.neigh.eth0.retrans_time_ms=300\n"
        f"for each in {LEFT} {MOVED}; do ip neigh add $each lladdr {OLD_MAC} dev eth0 nud stale; done\n"
        f"ip neigh add {STATIC} lladdr {OLD_MAC} dev eth0 nud permanent"
    )
    expected = {
        DROPS: ("answered", [MAC]),
        "2001:db8::21": ("answered", [MAC]),
        MOVED: ("answered", [MAC]),
        FREE: ("silent", []),
        "2001:db8::22": ("silent", []),
        LEFT: ("silent", []),
        STATIC: ("routed", []),
        FAR: ("routed", []),
        FAR_FREE: ("routed", []),
        "2001:db8:1::1": ("routed", []),
        "192.0.2.255": ("broadcast", []),
        OWN: ("own", [caller.run("cat /sys/class/net/eth0/address").stdout.strip()]),
    }
    request = {"op": "presence", "addresses": list(expected), "ports": [22]}
    program = probe_program(requests={"test": request}, seconds=30)
    done = caller.run("setpriv --reuid 65534 --regid 65534 --clear-groups python2 -", stdin=program)
    found = json.loads(done.stdout)["results_by_key"]["test"]["found"]
    assert {address: (each["outcome"], each["macs"]) for address, each in found.items()} == expected
    assert [address for address, each in found.items() if each["open"] or each["refused"]] == [FAR]
    assert found[FREE]["source"] == OWN


def test_proxy_arp_is_no_conflict(lab):
    router = lab.add_host("router", "192.0.2.2")
    router.add_nic("behind", "10.0.0.1/24")
    router.run("ip route add 192.0.2.1 dev eth0; ip route replace 192.0.2.0/24 dev behind")
    router.run("sysctl -q net.ipv4.ip_forward=1 net.ipv4.conf.eth0.proxy_arp=1")
    planned(agent_example).write(lab.dir)
    lab.controller.dnsmasq(RECORDS)
    execute = partial(lab.run, cwd=lab.dir, env={"PATH": f"{BIN}:{PATH}"}, check=False)
    run = run_command(
        execute, lab.dir, "preflight", "install", "--nameservers=192.0.2.1", "--skip=registry", "--skip=time"
    )
    assert "address.taken" not in run.ids("fail", "warn", "pass")
    assert any(names(each, API_VIP, "proxy ARP") for each in run.with_status("unknown")), run.output
