"""A healthy 3.x site in the lab, for tests to break."""

import shlex
from string import digits

from tests.support.ansible_run import run_playbook

DOMAIN = "example.test"
ADDRESSES = {
    "lb": "192.0.2.10",
    "master1": "192.0.2.11",
    "master2": "192.0.2.12",
    "master3": "192.0.2.13",
    "infra1": "192.0.2.21",
    "node1": "192.0.2.22",
}
MASTERS = ("master1", "master2", "master3")
SMALL = ("master1", "node1")
OUTSIDE_LB = "192.0.2.9"
# The lab's hosts are Debian with no way out. The tests of these topics dress them up.
NOT_MODELLED = ["system", "time", "registry"]
_NODE_GROUPS = {"master": "master-infra", "infra": "infra", "node": "compute"}


def full(name):
    return f"{name}.{DOMAIN}"


def with_nodes(count):
    """The names of a cluster of `count` hosts."""
    return (*ADDRESSES, *(f"node{number}" for number in range(2, count - len(ADDRESSES) + 2)))


def address_of(name):
    return ADDRESSES.get(name) or f"192.0.2.{50 + int(name.removeprefix('node'))}"


class Cluster:
    """Further keywords are hosts' names, each with that host's options for Lab.add_host."""

    def __init__(self, lab, names=tuple(ADDRESSES), *, records=None, dnsmasq="", **options):
        self.lab, self.names = lab, names
        endpoint = "lb" if "lb" in names else "master1"
        standard = {full(name): address_of(name) for name in (*ADDRESSES, *names)}
        standard |= {full("cluster"): ADDRESSES[endpoint], full("*.apps"): ADDRESSES["master1"]}
        self.records = {name: address for name, address in (standard | (records or {})).items() if address}
        lab.controller.dnsmasq(self.records, extra=dnsmasq)
        resolv_conf = f"search {DOMAIN}\nnameserver {lab.controller.ip}\n"
        for name in names:
            healthy = {"hostname": full(name), "resolv_conf": resolv_conf}
            lab.add_host(name, address_of(name), **(healthy | options.get(name, {})))
        self.host_variables = dict.fromkeys(names, "")
        self.variables = ""
        self.children = ["masters", "etcd", "nodes", "lb"]

    def __getitem__(self, name):
        return self.lab.hosts[name]

    def write_inventory(self):
        masters = [full(name) for name in self.names if name in MASTERS]
        nodes = [
            f"{full(name)} openshift_node_group_name=node-config-{_NODE_GROUPS[name.rstrip(digits)]}"
            for name in self.names
            if name != "lb"
        ]
        sections = {
            "all": [f"{full(n)} ansible_host={address_of(n)} {self.host_variables[n]}" for n in self.names],
            "OSEv3:children": self.children,
            "masters": masters,
            "etcd": masters,
            "lb": [full("lb")] if "lb" in self.names else [],
            "nodes": nodes,
            "OSEv3:vars": [
                f"ansible_ssh_common_args={shlex.join(self.lab.ssh_args)}",
                "openshift_deployment_type=origin",
                f"openshift_master_cluster_hostname={full('cluster')}",
                f"openshift_master_default_subdomain={full('apps')}",
                self.variables,
            ],
        }
        text = "".join(f"[{name}]\n" + "".join(f"{line}\n" for line in lines) for name, lines in sections.items())
        (self.lab.dir / "hosts").write_text(text)

    def preflight(self, *arguments, version="3.11.570", **options):
        self.write_inventory()
        folder = self.lab.dir

        def execute(argv):
            return self.lab.run(argv, cwd=folder, check=False)

        return run_playbook(
            execute, folder, "-i", "hosts", *arguments, version=version, **{"skip": NOT_MODELLED, **options}
        )

    def play(self, text, *arguments, **options):
        (self.lab.dir / "play.yml").write_text(text)
        return self.preflight(*arguments, playbook="play.yml", **options)

    def leftovers(self):
        """Listeners besides sshd's, Python processes and Ansible's temporary files, on any host."""
        script = "ss -Hlntu 'sport != :22'; pgrep -a 'python|shiftready' || :"
        script += "; find /root /home /tmp -type f ! -name '.*'"
        return "".join(self[name].run(script).stdout for name in self.names)


def replace_program(host, name, script):
    host.write(f"/usr/local/bin/{name}", f"#!/bin/sh\n{script}\n")
    host.run(f"chmod +x /usr/local/bin/{name}; ln -sf /usr/local/bin/{name} /usr/bin/{name}")


def haproxy_config(members, *, bind="*:8443", options="balance roundrobin", check="check inter 1s rise 1"):
    servers = "".join(f"  server {name} {ADDRESSES[name]}:8443 {check}\n" for name in members)
    timeouts = "".join(f"  timeout {kind} 5s\n" for kind in ("connect", "client", "server"))
    return f"defaults\n  mode tcp\n{timeouts}listen api\n  bind {bind}\n  {options}\n{servers}"
