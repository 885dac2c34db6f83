"""Evidence of an OpenShift 4 site: real files, and a stand-in for the network that answers the real requests."""

import base64
import json
import os
import ssl
import time
from collections import Counter
from dataclasses import replace
from email.utils import formatdate
from urllib.parse import urlsplit

import dns.message
import dns.rcode
import dns.reversename
import dns.rrset
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.module_action import validated
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.facts import (
    HELPER_FACTS,
    LB_FACTS,
    VANTAGE_FACTS,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.installer_call import (
    installer_call,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.site import (
    collect_site,
    new_site_evidence,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.vantage import Controller, LocalPaths
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.host import HostEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.context import NoInventory, run_options_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.site_options import site_options_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.requirements import parse_record
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import OPTIONS, Options, argument_spec
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe import base, host, permissions, search

from tests.support import fake_machine
from tests.support.fake_cluster import Machine
from tests.support.fake_nodes import add_nodes
from tests.support.installer_output import DOMAIN
from tests.support.saved import as_saved
from tests.support.site4 import HELPER, NODES, both, generated, given, published

RECORDS = {
    **{f"{name}.{DOMAIN}": HELPER for name in ("api", "api-int", "*.apps")},
    **dict.fromkeys(("quay.io", "mirror.example.test"), "198.51.100.7"),
    **{f"{node['name']}.{DOMAIN}": node["address"] for node in NODES},
}


def network(**state):
    """Online. `servers` maps each address to its records or its failure, `ports` and `shown` go by (address, port)."""
    return both(given(offline=False), lambda plan: plan.network.update(state))


def live(**state):
    return both(generated(), published, network(**state))


def on_helper(output=None, **state):
    """Online, on the machine that has the address HELPER, or `own_addresses`. `output` replaces parts of its facts."""
    return network(helper=output or {}, **state)


def listeners(process="haproxy", ports=(6443, 22623, 443, 80), protocol="tcp", address="*"):
    start = "tcp LISTEN" if protocol == "tcp" else "udp UNCONN"
    return "".join(f'{start} 0 128 {address}:{port} *:* users:(("{process}",pid=7,fd=3))\n' for port in ports)


CONTROLLER = "192.0.2.1"
HELPER_LISTENERS = (
    listeners()
    + listeners("httpd", [8080])
    + listeners("named", [53])
    + listeners("named", [53], "udp")
    + listeners("dhcpd", [67], "udp")
    + listeners("in.tftpd", [69], "udp")
)


HOST = ".host"  # a folder that stands for the root of the vantage host, whose real servers must not count


def _in_fake_root(request):
    def moved(path):
        is_system = path.startswith(("/etc/", "/var/", "/usr/", "/srv/", "/tftpboot"))
        return os.path.abspath(HOST) * (is_system and not path.startswith(os.getcwd())) + path

    paths = {key: moved(request[key]) for key in ("path", "pattern", "root") if key in request}
    return request | paths | ({"patterns": list(map(moved, request["patterns"]))} if "patterns" in request else {})


class FakeVantage(LocalPaths):
    name = "the controller"

    def __init__(self, plan):
        self.files, self.state, self._queries = plan.files, plan.network, Counter()

    def run(self, requests, _seconds):
        own = self._facts()
        return fake_machine.changed(
            {
                key: own.get(key) or fake_machine.answer(key, request) or self._answer(request)
                for key, request in requests.items()
            },
            self.state.get("results", {}),
        )

    def _facts(self):
        addresses = self.state.get("own_addresses", [HELPER if "helper" in self.state else CONTROLLER])
        rows = (f"2: eth0    inet6 {a}/64" if ":" in a else f"2: eth0    inet {a}/24" for a in addresses)
        texts = {
            **{key: "" for key, request in (VANTAGE_FACTS | HELPER_FACTS).items() if request["op"] == "run"},
            "ip addr": "\n".join(["1: lo    inet 127.0.0.1/8", *rows]),
            "ss": HELPER_LISTENERS,
            "name server processes": "",
            "load balancer processes": "",
            "web server processes": "",
            "dhcpd processes": "",
            "server processes": "",
            "programs": {"paths": ["/usr/sbin/dhcpd"]},
            **self.state.get("helper", {}),
        }
        return {key: {"text": value} if isinstance(value, str) else value for key, value in texts.items()}

    def _answer(self, request):
        if request.get("path") == "/etc/resolv.conf":
            return {"text": f"nameserver {HELPER}\n"}
        if request["op"] in ("read", "files", "find", "identify", "search", "permissions"):
            result, part = {}, {"search": search, "permissions": permissions}.get(request["op"], host)
            base.guarded(getattr(part, request["op"]), _in_fake_root(request), result)
            result = json.loads(json.dumps(result).replace(json.dumps(f"{os.path.abspath(HOST)}/")[:-1], '"/'))
            if "steps" in result:  # the folders above the fake root are private
                result["steps"] = [e for e in result["steps"] if not os.path.abspath(HOST).startswith(e["path"])]
            return result | {"proxies": self.state.get("proxies", {}), "uid": self.state.get("uid", 0)}
        return getattr(self, "_query" if request.get("port") == 53 else f"_{request['op']}")(request)

    def _which(self, request):
        return Controller().run({"": request}, 60)[""]

    def _run_privately(self, request):
        """A stand-in contacts nothing, and the machine's resolver must not be asked for what a real one would."""
        self.state.setdefault("contacts", []).extend(request["contacts"])
        return self._which(request | {"contacts": []})

    def _query(self, request):
        records = self.state.get("servers", {HELPER: RECORDS}).get(request["address"], "dropped")
        if isinstance(records, str) and records.islower():
            return {"outcome": records}
        reply = dns.message.make_response(dns.message.from_wire(base64.b64decode(request["send"])))
        name, kind = str(reply.question[0].name).rstrip("."), reply.question[0].rdtype.name
        self._queries[name, kind] += 1
        if self._queries[name, kind] <= self.state.get("lost_queries", {}).get(name, 0):
            return {"outcome": "dropped"}
        if isinstance(records, str):
            reply.set_rcode(dns.rcode.from_text(records))
        elif (values := _values(records, name, kind)) is None:
            reply.set_rcode(dns.rcode.NXDOMAIN)
        elif values:
            reply.answer.append(dns.rrset.from_text(f"{name}.", 60, "IN", kind, *values))
        return {"outcome": "open", "reply": base64.b64encode(reply.to_wire()).decode()}

    def _tftp(self, request):
        """Serves the folder of the web server, and PXELINUX 6 with a default menu."""
        path = request["path"].lstrip("/")
        usual = dict.fromkeys(("ldlinux.c32", "menu.c32", "libutil.c32", "pxelinux.cfg/default"), "content")
        usual["pxelinux.0"] = {"outcome": "sent", "syslinux": 6}
        text = {**usual, **self.state.get("tftp", {})}.get(path, self.files.get(f"www/{path}"))
        if text is None:
            return {"outcome": "refused", "code": 1, "said": "File not found"}
        return text if isinstance(text, dict) else {"outcome": "sent" if text else "empty"}

    def _presence(self, request):
        """`present` maps addresses, or "*" for all others, to a MAC address or to part of a result."""
        present, found = self.state.get("present", {}), {}
        for address in request["addresses"]:
            seen = present.get(address, present.get("*", {}))
            seen = {"outcome": "answered", "macs": [seen]} if isinstance(seen, str) else seen
            found[address] = {"outcome": "silent", "source": CONTROLLER, "macs": [], "open": [], "refused": []} | seen
        return {"found": found}

    def _lookup(self, _request):
        return {"addresses": self.state.get("own_lookup", [HELPER])}

    def _exchange(self, request):
        target = request["address"], request["port"]
        outcome = self.state.get("ports", {}).get(target, "open" if target[0] == HELPER else "unreachable")
        reply = b"HTTP/1.1" if self.state.get("shown", {}).get(target) == "http" else b""
        return {"outcome": outcome, "source": self.state.get("source", "192.0.2.1"), "reply": base64.b64encode(reply)}

    def _run(self, request):
        """Only for the namespaces of processes, of which it shows none."""
        assert "/proc/self/net/dev" in request["argv"], request
        return {}

    def _certificate(self, request):
        pem = self.state.get("shown", {}).get((request["address"], request["port"]), "http")
        return {} if pem == "http" else {"der": base64.b64encode(ssl.PEM_cert_to_DER_cert(pem))}

    def _machine_config(self, request):
        """`machine_config` changes the healthy answer. tests/lab/test_add_nodes.py has a real server."""
        shown = self.state.get("server_ca") or request["trust"]["pem"]
        result = {"outcome": self._exchange(request | {"port": 22623})["outcome"]}
        if result["outcome"] != "open":
            return result
        result["der"] = base64.b64encode(ssl.PEM_cert_to_DER_cert(shown.strip())).decode()
        if shown.strip() not in request["trust"]["pem"]:
            return result | {"outcome": "untrusted", "reason": "unable to get local issuer certificate"}
        asked = request["accept"].partition("version=")[2][:5]
        return result | {"trusted_by": "pem", "status": 200, "version": asked, **self.state.get("machine_config", {})}

    def _fetch(self, request):
        text = self.files.get(f"www{urlsplit(request['url']).path}")
        if outcome := self.state.get("web"):
            return {"outcome": outcome, "status": 0}
        headers = {
            "date": formatdate(time.time() + self.state.get("web_clock", 0)),
            "content-length": str(len(text or "")),
        }
        result = {"outcome": "open", "address": HELPER, "status": 404 if text is None else 200, "headers": headers}
        return {**result, "text": text} if request["body"] and text is not None else result


def _values(records, name, kind):
    if kind == "PTR":
        owners = [n for n, address in records.items() if str(dns.reversename.from_address(address)) == f"{name}."]
        return [f"{owner}." for owner in owners] or None
    covering = (address for owner, address in records.items() if owner.startswith("*.") and name.endswith(owner[1:]))
    address = records.get(name) or next(covering, None)
    return address and [address][: kind == "A"]


def options_of(values):
    """As a role reads its variables, but under the names that the modules have."""
    spec = {option.name_in_modules or name: argument_spec(name) for name, option in OPTIONS.items()}
    return Options.of(validated(spec, values))


def evidence_of(plan):
    """The plan's files must be in the current folder."""
    options = options_of({name: value for name, value in plan.options.items() if name != "names"})
    # FakeVantage reads the current folder, so paths need not be absolute.
    site = replace(site_options_of(replace(options, vantage=""), NoInventory()), vantage=options.vantage)
    site.names = {name: list(addresses) for name, addresses in map(parse_record, plan.options.get("names", []))}
    if options.installer_command:
        site.installer = installer_call(options.installer_command, options.installer_environment)
    if options.nodes_booted:
        site.booted = {node.name: number for number, node in enumerate(site.nodes)}
    evidence = Evidence(
        version=options.version or None,
        offline=options.offline,
        check_mode=plan.network.get("check_mode", False),
        run_options=replace(run_options_of(options), proxies=plan.network.get("proxies", {})),
        openshift4=new_site_evidence(site),
    )
    if reason := plan.network.get("vantage_failure"):
        evidence.openshift4.failure = reason
    else:
        collect_site(evidence, site, FakeVantage(plan))
    if site.booted:
        add_nodes(evidence, plan.network)
    if (output := plan.network.get("lb_host")) is not None:
        quiet = {key: {"text": ""} for key in LB_FACTS}
        facts = (
            quiet | Machine("helper", (HELPER,), "1", output={"ss": listeners(), "getenforce": "", **output}).facts()
        )
        facts["identity"]["time"] = time.time() + plan.network.get("lb_clock", 0)
        evidence.hosts["helper"] = HostEvidence(facts, collected_at=time.time())
    return as_saved(evidence)
