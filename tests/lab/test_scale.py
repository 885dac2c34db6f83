"""What keeps a large site cheap."""

import pytest

from tests.lab.cluster import SMALL, Cluster, address_of, full, replace_program, with_nodes
from tests.support.ansible_run import names


def outcome(run):
    return sorted((finding["id"], finding["status"], finding["hosts"]) for finding in run.findings)


def test_sample_finds_one_closed_node_with_few_forks_and_with_many(lab):
    cluster = Cluster(lab, with_nodes(24))
    cluster.variables = "ansible_python_interpreter=/usr/bin/python3"
    lab.filter_between_hosts(f"ip daddr {address_of('node17')} udp dport 4789 drop")
    few, many = (cluster.preflight("--forks", forks) for forks in ("5", "50"))
    assert outcome(few) == outcome(many)
    assert few.ids("fail") == {"firewall.blocked"}
    assert names(few.findings[0], full("node17"), "4789/udp")
    assert "were sampled" in " ".join(few.output.split())
    assert cluster.leftovers() == ""


@pytest.mark.parametrize("rule", ["", "tcp dport 10250 drop"], ids=["healthy", "blocked"])
def test_each_host_runs_three_commands(lab, rule):
    cluster = Cluster(lab, SMALL)
    cluster.variables = "ansible_python_interpreter=/usr/bin/python3"
    cluster["node1"].write("/root/.bashrc", "echo >>/run/lab/logins\n")
    lab.filter_between_hosts(rule)
    assert cluster.preflight().ids("fail") == ({"firewall.blocked"} if rule else set())
    assert lab.run("cat /run/lab/logins").stdout == "\n" * 3
    assert cluster.leftovers() == ""


@pytest.mark.parametrize("has_socket", [False, True])
def test_docker_is_asked_only_where_its_daemon_listens(lab, has_socket):
    cluster = Cluster(lab, SMALL)
    replace_program(cluster["node1"], "docker", "echo 'Storage Driver: btrfs'")
    cluster["node1"].run("touch /run/docker.sock /run/docker.pid" if has_socket else ":")
    run = cluster.preflight(skip=[])
    assert ("system.container_storage" in run.ids("fail")) == has_socket
    assert "system.container_storage" not in run.ids("unknown")
