"""Hardware, clocks and links of 3.x hosts."""

import json
import sys
from pathlib import Path

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program

from tests.lab.clocks import chronyd, follow, shift_clock
from tests.lab.cluster import MASTERS, SMALL, Cluster, full
from tests.lab.content import as_centos
from tests.lab.network import wait_until
from tests.lab.tasks import examples_of, results_of
from tests.support.ansible_run import names

SMALL_LIMITS = "openshift_check_min_host_memory_gb=1\nopenshift_check_min_host_disk_gb=0.1"
LINKS = {"address.latency", "address.loss", "address.mtu"}


def test_healthy_hosts(lab, old_pythons):
    cluster = Cluster(lab, SMALL, master1={"python": "2.7"})
    chronyd(lab.controller, "local stratum 8", "allow")
    for name in SMALL:
        as_centos(cluster[name])
        follow(cluster[name])
    cluster.variables = SMALL_LIMITS
    run = cluster.preflight(skip="registry", etcd_disk_test=True)
    quiet = {*LINKS, "time.skew", "time.sync", "time.ntp_servers", "etcd.slow_disk"}
    quiet |= {f"system.{name}" for name in ("os", "init", "memory", "disk", "leftovers")}
    assert run.ids("pass") >= quiet, run.output
    assert cluster["master1"].run("find /run/up/var/lib -newer /etc/hostname -type f").stdout == ""

    tasks = [*examples_of("check_time"), *examples_of("check_system")]
    tasks += [
        {"shiftready.openshift.check_time": {"ntp_servers": "192.0.2.11"}},
        {"shiftready.openshift.check_system": {"min_cpus": 9999}},
        {"shiftready.openshift.check_system": {"version": "4.16", "role": "worker", "install_disk": "/dev/nosuch"}},
    ]
    results = results_of(cluster, tasks)
    worst = [result["findings"][0]["id"] if result["failed"] else "" for result in results]
    assert worst == ["", "", "time.ntp_servers", "system.cpu", "system.disk"], results


def test_sizes_are_those_that_the_system_s_own_tools_show(lab):
    cluster = Cluster(lab, SMALL)
    host = cluster["node1"]
    cpus = int(host.run("getconf _NPROCESSORS_ONLN").stdout)
    memory = int(host.run("free -b").stdout.splitlines()[1].split()[1]) / 2**30
    devices = json.loads(host.run("lsblk --json --bytes --nodeps -o NAME,SIZE,RO,TYPE").stdout)["blockdevices"]
    disks = [each["size"] / 1e9 for each in devices if each["type"] == "disk" and not each["ro"]]
    disk = max(disks, default=0)
    # A failure needs a limit past the installer's tolerance.
    enough = {"min_cpus": cpus, "min_memory_gb": memory, "min_disk_gb": disk * 0.9}
    too_much = {"min_cpus": cpus + 1, "min_memory_gb": memory + 1.2, "min_disk_gb": disk * 1.1}
    worker = {"version": "4.16", "role": "worker"}
    tasks = [{"shiftready.openshift.check_system": worker | limits} for limits in (enough, too_much)]
    fits, lacks = ({each["id"]: each["status"] for each in ran["findings"]} for ran in results_of(cluster, tasks))
    sizes = ("system.cpu", "system.memory", "system.disk")
    assert [fits[each] for each in sizes] == ["pass", "pass", "pass" if disk else "fail"]
    assert [lacks[each] for each in sizes] == ["fail"] * 3


def test_small_old_and_slow_hosts(lab):
    cluster = Cluster(lab, (*MASTERS, "node1"))
    for name in MASTERS:
        as_centos(cluster[name])
    cluster.variables = SMALL_LIMITS
    cluster.host_variables["master1"] = "openshift_check_min_host_memory_gb=99999"
    cluster.host_variables["master3"] = (
        "openshift_check_min_host_memory_gb=99999 openshift_disable_check=memory_availability"
    )
    cluster["master2"].run("mkdir -p /var/lib/etcd/member")
    cluster["node1"].run("mount -t tmpfs -o size=50m none /var")
    # Past the worst limit, so that a busy machine, which only adds to the delay, cannot change the result.
    cluster["master3"].trace_sshd("--output /dev/null --trace=fdatasync --inject=fdatasync:delay_enter=150ms")
    run = cluster.preflight(skip=["registry", "time"], etcd_disk_test=True)
    for check_id, status, host in (
        ("system.memory", "fail", "master1"),
        ("system.memory", "skipped", "master3"),
        ("system.leftovers", "fail", "master2"),
        ("system.disk", "fail", "node1"),
        ("system.os", "fail", "node1"),
        ("system.init", "fail", "node1"),
        ("etcd.slow_disk", "fail", "master3"),
    ):
        assert run.only(check_id, status)["hosts"] == [full(host)]


def test_clocks(lab):
    cluster = Cluster(lab, (*MASTERS, "infra1", "node1"))
    chronyd(lab.controller, "local stratum 8", "allow")
    follow(cluster["master1"])
    cluster["master2"].run("sysctl -qw net.ipv4.icmp_ratelimit=0")  # or infra1's chronyd uses up the refusals
    follow(cluster["infra1"], "192.0.2.12")
    shift_clock(cluster["master3"], 3)
    shift_clock(cluster["node1"], -600)
    run = cluster.preflight(skip=["registry", "system"])
    assert run.only("time.skew", "fail")["hosts"] == [full("node1")]
    assert run.only("time.skew", "warn")["hosts"] == [full("master3")]
    servers = run.only("time.ntp_servers", "warn")["evidence"]
    assert [line["host"] for line in servers if line["text"] == "192.0.2.12: refused"] == [full("infra1")]
    adrift = (each for each in run.with_status("warn") if each["id"] == "time.sync" and names(each, "with any server"))
    assert [each["hosts"] for each in adrift] == [[full("infra1")]], run.output


REORDERING_ECHO = """
import socket, time
server, held = socket.socket(type=socket.SOCK_DGRAM), []
server.bind(("", 4789))
print("echoing", flush=True)
while True:
    data, peer = server.recvfrom(4096)
    reply = b" ".join([*data.split()[:2], b"%f" % time.time()])
    if len(data) == 100 and not held:
        held.append(reply)
        continue
    server.sendto(reply, peer)
    if len(data) < 100 and held:
        server.sendto(held.pop(), peer)
"""


def test_datagram_that_is_overtaken_is_not_lost(lab):
    host = lab.add_host("far", "192.0.2.11")
    host.spawn(["python3", "-c", REORDERING_ECHO], says="echoing")
    echo = {"op": "echo", "address": host.ip, "port": 4789, "echo_prefix": "hello", "token": "done", "sizes": [1500]}
    program = probe_program(requests={"echo": echo | {"small": 128, "rounds": 3}}, seconds=30)
    result = json.loads(lab.controller.run("python3 -", stdin=program).stdout)["results_by_key"]["echo"]
    assert (result["sent"], result["answered"]) == (30, 30)


def test_small_mtu_loss_and_delay(lab):
    cluster = Cluster(lab, (*MASTERS, "infra1", "node1"))
    lab.run("ip link set v5 mtu 1400")  # the switch's port to node1
    cluster["infra1"].run("ip link set eth0 mtu 1450")
    lab.filter_between_hosts("ip saddr 192.0.2.12 udp dport 4789 numgen inc mod 5 0 drop")
    lab.controller.spawn([sys.executable, str(Path(__file__).with_name("delay_line.py")), "v3", "0.06"])
    wait_until(lambda: "master slow" in lab.run("ip link show v3").stdout, lab.controller)
    run = cluster.preflight()
    mtus = {each["hosts"][0]: each for each in run.with_status("fail") if each["id"] == "address.mtu"}
    assert mtus.keys() == {full("node1"), full("infra1")}, run.output
    assert names(mtus[full("node1")], "1500 bytes", "was 1400")
    assert names(mtus[full("infra1")], "mtu 1450")
    assert set(run.only("address.loss", "fail")["hosts"]) == {full("master1"), full("master2")}
    assert {line["host"] for line in run.only("address.latency", "warn")["evidence"]} == {full("master3")}
    assert cluster.leftovers() == ""


def test_large_packets_that_vanish_only_on_the_way_to_a_node(lab):
    cluster = Cluster(lab, (*MASTERS, "node1"))
    assert "address.mtu" in cluster.preflight().ids("pass")
    victims = ("master3", "node1")  # neither is called by any node for latency or loss
    lab.filter_between_hosts("\n".join(f"ip daddr {cluster[name].ip} udp length > 1380 drop" for name in victims))
    run = cluster.preflight()
    lines = {line["text"] for line in run.only("address.mtu", "fail")["evidence"]}
    ending = "1500 bytes were lost; the largest size that got through was 1400"
    assert lines == {f"to {full(name)}: {ending}" for name in victims}
    assert run.ids("pass") >= {"address.latency", "address.loss"}
