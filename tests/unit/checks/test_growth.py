"""The work of judging a site and writing its files grows in step with the number of hosts.

Lines that ran are counted, since seconds depend on the machine.
"""

import sys
from collections import Counter

import pytest

from tests.rules.sites import of_hosts, of_inventory, of_site
from tests.support import fake_cluster
from tests.support.agent_site import AGENT, agent, host
from tests.support.inventories import HEALTHY
from tests.support.reporting import write
from tests.support.site4 import CONFIG, NODES, append, edit, given

FEW, MANY = 40, 120  # both above the size from which flows are sampled
MOST_GROWTH = 6  # between 3 and its square


def address(number):
    return f"192.0.3.{number + 1}"


def inventory_with_a_fault_on_each_host(count, _monkeypatch):
    lines = (f"w{n}.example.com openshift_node_group_name=group{n} openshift_hostname=w{n}\n" for n in range(count))
    return of_inventory(f"{HEALTHY}[nodes]\n{''.join(lines)}")


def hosts_without_records(count, monkeypatch):
    for number in range(count):
        monkeypatch.setitem(fake_cluster.ADDRESSES, f"w{number}", address(number))
    workers = f"[nodes]\nw[0:{count - 1}].example.com openshift_node_group_name=node-config-compute"
    return of_hosts(inventory=f"openshift_master_default_subdomain=apps.example.com\n{workers}")


def nodes_in_every_file(count, _monkeypatch):
    workers = {f"worker{number + 2}": address(number) for number in range(count)}
    pool = "".join(f"  server {name} {ip}:443 check\n" for name, ip in workers.items())
    return of_site(
        given(nodes=[*NODES, *({"name": name, "role": "worker", "address": ip} for name, ip in workers.items())]),
        edit(CONFIG, "192.0.2.0/24", "192.0.2.0/23"),
        edit("haproxy.cfg", "\nlisten http\n", f"{pool}\nlisten http\n"),
        append("forward.zone", *(f"{name} IN A {ip}" for name, ip in workers.items())),
        append("dhcpd.conf", *(f"host {name} {{ fixed-address {ip}; }}" for name, ip in workers.items())),
    )


def agent_hosts_in_dns(count, _monkeypatch):
    workers = {f"worker{number + 2}": address(number) for number in range(count)}
    hosts = (
        host(99, name, "worker").replace("192.0.2.99", ip).replace("ab:99", f"ac:{number:02x}")
        for number, (name, ip) in enumerate(workers.items())
    )
    records = append("forward.zone", *(f"{name} IN A {ip}" for name, ip in workers.items()))
    files = "lb_config", "dns_files"
    return of_site(agent(append(AGENT, *hosts), records, workers=2, platform={"none": {}}, files=files))


def lines_run(work):
    counts = Counter()

    def trace(frame, _event, _argument):
        if "plugin_utils" not in frame.f_code.co_filename:
            return None
        counts[frame.f_code.co_filename, frame.f_lineno] += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(earlier)
    return counts


@pytest.mark.parametrize(
    "site", [inventory_with_a_fault_on_each_host, hosts_without_records, nodes_in_every_file, agent_hosts_in_dns]
)
def test_no_line_runs_for_each_pair_of_hosts(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def work_for(count):
        evidence = site(count, monkeypatch)
        return lines_run(lambda: write(tmp_path / str(count), evidence))

    few, many = work_for(FEW), work_for(MANY)
    assert few
    assert [line for line, count in many.items() if count > max(MOST_GROWTH * few[line], MANY**2 / 2)] == []
