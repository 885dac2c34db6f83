"""Evidence from made-up hosts: a stand-in for the probe answers the requests that the real planner makes."""

import base64
import time
from dataclasses import dataclass, field, replace

import dns.message
import dns.rcode
import dns.rrset
from ansible_collections.shiftready.openshift.plugins.plugin_utils.codec import from_data
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.facts import HOST_FACTS, NODE_FACTS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift3.connectivity import (
    plan_connectivity_test,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.pull_tests import with_parsed_certificates
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.targets import target_requests
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.host import Access, HostEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.inventory import InstallerCommand
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.run_options import RunOptions
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift3.site import Site3
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.hosts_file import read_hosts_file
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.resolv_conf import read_resolv_conf

from tests.support import fake_machine
from tests.support.saved import as_saved

ADDRESSES = {
    "m1": "10.0.0.11",
    "m2": "10.0.0.12",
    "m3": "10.0.0.13",
    "lb": "10.0.0.9",
    "i1": "10.0.0.21",
    "n1": "10.0.0.22",
}
SERVER = "10.0.0.1"
RECORDS = {f"{name}.example.com": address for name, address in ADDRESSES.items()}


@dataclass(frozen=True)
class Machine:
    hostname: str
    addresses: tuple  # the first has the default route
    machine_id: str
    resolv_conf: str = f"search example.com\nnameserver {SERVER}\n"
    hosts_file: str = "127.0.0.1 localhost\n"
    routes: str = ""
    has_default_route: bool = True
    uid: int = 0
    output: dict = field(default_factory=dict)  # probe results that replace the healthy ones
    results: dict = field(default_factory=dict)  # changes to those of the rehearsal, by the start of their keys
    identity: dict = field(default_factory=dict)
    clock: tuple = (-0.1, 0.5)  # the least and the most by which it is ahead of the controller's

    def visit(self):
        return HostEvidence(self.facts(), access=Access(), clock_offset=list(self.clock))

    def _own_routes(self):
        networks = [address.rpartition(".")[0] for address in self.addresses]
        routes = [f"{net}.0/24 dev eth{n} scope link src {self.addresses[n]}" for n, net in enumerate(networks)]
        return "\n".join([f"default via {networks[0]}.1 dev eth0"] * self.has_default_route + routes)

    def facts(self):
        source = f"8.8.8.8 dev eth0 src {self.addresses[0]}" if self.has_default_route else ""
        texts = {
            "/etc/hostname": self.hostname,
            "/etc/machine-id": self.machine_id,
            "/etc/hosts": self.hosts_file,
            "/etc/resolv.conf": self.resolv_conf,
            "ip addr": "\n".join(f"{n}: eth{n}    inet {ip}/24 scope global" for n, ip in enumerate(self.addresses)),
            "ip route": self.routes or self._own_routes(),
            "ip route get": source,
            "systemctl show NetworkManager": "LoadState=loaded\nActiveState=active\nUnitFileState=enabled",
            "nmcli": "GENERAL.DEVICE:eth0\nGENERAL.STATE:100 (connected)",
        }
        requests = HOST_FACTS | NODE_FACTS
        results = {key: {"files": {}} if request["op"] == "files" else "" for key, request in requests.items()}
        identity = {"hostname": self.hostname, "uid": self.uid, "python": "python", "time": time.time(), "proxies": {}}
        results["identity"] = identity | {"kernel": "3.10.0-1160.el7.x86_64", "architecture": "x86_64", **self.identity}
        results |= fake_machine.system_facts() | texts | self.output
        return {key: {"text": value} if isinstance(value, str) else value for key, value in results.items()}


def _record(zone, name):
    name = name.lower().rstrip(".")
    return zone.get(name) or zone.get(f"*.{name.partition('.')[2]}")


class FakeCluster:
    """Further keywords are hosts' names, each with the fields in which that machine is not healthy."""

    def __init__(
        self,
        *,
        records=None,
        zones=None,
        blocked=(),
        down=(),
        load_balancer=None,
        everywhere=None,
        listeners=None,
        asked=None,
        **changes,
    ):
        self.listeners, self.run_options = listeners or {}, asked or {}
        self.zones = {SERVER: RECORDS | (records or {})} | (zones or {})
        self.blocked, self.down, self.load_balancer = blocked, down, load_balancer
        self.machines = {}
        for name, address in ADDRESSES.items():
            healthy = Machine(f"{name}.example.com", (address,), name * 16)
            self.machines[healthy.hostname] = replace(healthy, **(everywhere or {}) | changes.get(name, {}))

    def evidence(self, inventory, wanted=None, *, installer=None, **details):
        evidence = Evidence(
            inventory=inventory,
            installer=InstallerCommand(**installer or {}),
            run_options=from_data(RunOptions, self.run_options),
            **details,
        )
        visits = evidence.hosts
        for name, machine in self.machines.items():
            is_down = name.partition(".")[0] in self.down
            visits[name] = HostEvidence(unreachable="timed out") if is_down else machine.visit()
        site = Site3(evidence, wanted)
        for name, requests in plan_connectivity_test(site).items():
            requests |= target_requests(site.requirements)
            machine = self.machines[name]
            results = {key: self._answer(machine, key, job) for key, job in requests.items()}
            visits[name].connectivity = with_parsed_certificates(fake_machine.changed(results, machine.results))
        return as_saved(evidence)

    def _resolve(self, machine, name):
        """The canonical name and the address, as the C library finds them."""
        for entry in read_hosts_file(machine.hosts_file):
            if name.lower() in entry.names:
                return entry.names[0], entry.address
        conf = read_resolv_conf(machine.resolv_conf)
        zone = next((self.zones[server] for server in conf.nameservers if server in self.zones), {})
        tried = [name] if "." in name else [f"{name}.{domain}" for domain in conf.search]
        return next(((full, _record(zone, full)) for full in tried if _record(zone, full)), ("", None))

    def _answer(self, machine, key, request):
        if (result := fake_machine.answer(key, request)) is not None:
            return result
        if request["op"] == "run":
            return {"text": self._resolve(machine, machine.hostname)[0]}
        if request["op"] == "lookup":
            return {"addresses": list(filter(None, self._resolve(machine, request["name"])[1:]))}
        if request["op"] == "listen":
            return {"outcome": "listening"} | self.listeners.get(machine.hostname.partition(".")[0], {})
        if key.startswith("query"):
            return self._query(request)
        address = request.get("address") or self._resolve(machine, request["names"][0])[1]
        result = {"address": address, "source": machine.addresses[-1]}
        if address is None or (address, request["port"]) in self.blocked:
            return result | {"outcome": "dropped" if address else "unresolved"}
        marks = request.get("tokens", [])
        if key == "balancer" and address not in RECORDS.values():
            return result | (self.load_balancer(marks) if self.load_balancer else {"outcome": "refused"})
        return result | {"outcome": "open", "heard": marks[:1]}

    def _query(self, request):
        if request["address"] not in self.zones:
            return {"outcome": "dropped"}
        reply = dns.message.make_response(dns.message.from_wire(base64.b64decode(request["send"])))
        name = reply.question[0].name
        if address := _record(self.zones[request["address"]], str(name)):
            reply.answer.append(dns.rrset.from_text(name, 60, "IN", "A", address))
        else:
            reply.set_rcode(dns.rcode.NXDOMAIN)
        return {"outcome": "open", "reply": base64.b64encode(reply.to_wire()).decode()}
