"""Collecting the evidence of an OpenShift 4 site. The files come first, since they decide the network tests."""

from __future__ import annotations

import time
from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace

from ...activity import ACTIVITY
from ...evidence.document import DiagnosisEvidence, Evidence, Site4Evidence
from ...evidence.installer_program import InstallerProgram
from ...evidence.network import Clock, Network
from ...evidence.site_files import SiteFiles
from ...evidence.site_options import SiteOptions
from ...knowledge.networks import MAX_NAMESERVERS
from ...knowledge.site4 import API
from ...model.clocks import site_time_servers
from ...model.connectivity import ntp_key
from ...model.names import url_host
from ...model.openshift4.inputs import SiteInputs
from ...model.openshift4.site import Site4
from ...readers.host.resolv_conf import read_resolv_conf
from ...readers.text import without_secrets
from ..facts import FACTS_SECONDS, VANTAGE_FACTS, Requests
from ..plan import NTP_REQUEST
from ..pull_tests import PAYLOAD_WINDOW, with_parsed_certificates
from ..secrets import Secrets
from ..vantage import Vantage
from . import connections, presence, queries
from .connectivity import pull_test_requests
from .dns_files import select_views
from .dns_running import running_name_servers
from .helper import collect_helper
from .installer_program import ask_installer
from .machine_config import ask_machine_config
from .running import running_servers
from .site_files import SiteReader

DNS, LOAD_BALANCER, WEB, REGISTRY = "dns", "balancer", "web", "registry"
_QUERY_ROUNDS = 3  # a name, the PTR record of its address, and the name in that


def new_site_evidence(options: SiteOptions) -> Site4Evidence:
    return Site4Evidence(replace(options, ignition_url=without_secrets(options.ignition_url)))


def collect_site(
    evidence: Evidence,
    given: SiteOptions,
    vantage: Vantage,
    parts: Collection[str] = (DNS, LOAD_BALANCER, WEB, REGISTRY),
    *,
    only_for_nodes: bool = False,
) -> Secrets:
    """Adds to the evidence step by step, so that nothing is lost if the vantage host becomes unreachable.

    With `only_for_nodes`, the network is left alone if neither the options nor the files name any node.
    """
    section, secrets = evidence.require_openshift4(), Secrets()
    is_live = bool(parts) and not evidence.offline
    reader = SiteReader(vantage, given, secrets, is_live=is_live)
    earlier = section.files.installer if section.files else InstallerProgram()
    section.files = reader.read()
    is_preflight = evidence.KIND == Evidence.KIND
    if is_preflight and section.files.directory.only_adds_nodes and not (given.add_nodes or given.booted):
        given, section.options = replace(given, add_nodes=True), replace(section.options, add_nodes=True)
        reader = SiteReader(vantage, given, secrets, is_live=is_live)
        section.files = reader.read()
    # Files that are read again as root are no reason to run the installer as root.
    program = earlier if earlier.verdict else ask_installer(SiteInputs(evidence), vantage, given, is_live=is_live)
    section.files.installer = program
    if only_for_nodes:
        inputs = SiteInputs(evidence)
        options = inputs.options
        is_live = is_live and bool(options.nodes or options.lb_config or options.boot_files or inputs.agent)
    network = _vantage_facts(vantage) if is_live else Network()

    def site() -> Site4:
        return Site4(replace(evidence, openshift4=replace(section, network=network)))

    def resolve(files: SiteFiles) -> None:
        if any(config.has_views for config in files.name_servers):
            select_views(deepcopy(site()), files)  # a site must not see its files change
        for number in range(_QUERY_ROUNDS if is_live else 0):
            # The first round is a burst, and a rate-limited server drops some of it.
            if requests := queries.query_requests(site(), retry_lost=number == 1):
                queries.note_answers(network, vantage.run(requests, queries.QUERY_SECONDS))

    resolve(section.files)
    if not is_live:
        return secrets
    if reader.finds_more(site()):
        section.files = replace(reader.read(), installer=program)
        resolve(section.files)
    resolved = site()
    if LOAD_BALANCER in parts or WEB in parts:
        collect_helper(resolved, network, vantage)
        network.running = running_servers(site(), vantage)
    if DNS in parts:
        network.name_servers = running_name_servers(resolved, vantage)
    requests = _own_lookup(resolved) if DNS in parts else {}
    if LOAD_BALANCER in parts:
        requests |= connections.lb_requests(resolved)
        if not isinstance(evidence, DiagnosisEvidence):  # by then the cluster's own machines have the addresses
            requests |= presence.presence_requests(resolved)
    time_queries = _time_queries(resolved) if WEB in parts else {}
    requests |= time_queries
    if WEB in parts:
        secrets.add_url(given.ignition_url)
        requests |= connections.fetch_requests(resolved, secrets.urls)
    pull_tests = _pull_tests(resolved) if REGISTRY in parts and not given.booted else {}
    requests |= secrets.filled(pull_tests)
    has_payload = any("payload" in request for request in pull_tests.values())
    with ACTIVITY.doing("Checking the release's images in the mirror" * has_payload):
        results = vantage.run(requests, connections.CONNECT_SECONDS)
    network.own_lookups = {key: result["addresses"] for key, result in results.items() if "addresses" in result}
    network.pull_tests = with_parsed_certificates({key: results[key] for key in pull_tests})
    connections.record_port_tests(network, results)
    connections.note_fetches(network, results)
    network.time_queries = {key: results[key] for key in time_queries}
    presence.note_presence(network, results)
    if requests := connections.backend_requests(site()) | presence.control_requests(resolved, network):
        results = vantage.run(requests, connections.CONNECT_SECONDS)
        connections.record_port_tests(network, results)
        presence.note_presence(network, results)
    if WEB in parts and given.add_nodes:
        resolve(section.files)  # a served worker.ign may have named another server
        network.machine_configs = ask_machine_config(site(), vantage)
    section.network = network
    return secrets


def _pull_tests(site: Site4) -> Requests:
    """The vantage host tests for the nodes, so it uses the addresses that their name servers return."""
    requests = pull_test_requests(site, logs_in=True, payload_window=PAYLOAD_WINDOW) if site.tests_pulls else {}
    for request in requests.values():
        if "registry" in request:
            request["addresses"] = site.dns.resolve(url_host(f"https://{request['registry']}"))
        elif found := site.dns.resolve(request.get("address") or request["names"][0]):
            request |= {"address": found[0], "names": []}
    return requests


def _time_queries(site: Site4) -> Requests:
    servers = site_time_servers(site) if site.run_options.wants("time.ntp_sources") else []
    found = {server: site.dns.addresses_of(server) for server in servers}
    return {ntp_key(server): NTP_REQUEST | {"address": each[0]} for server, each in found.items() if each}


def _vantage_facts(vantage: Vantage) -> Network:
    results = vantage.run(VANTAGE_FACTS, FACTS_SECONDS)
    conf = read_resolv_conf(results["/etc/resolv.conf"].get("text", ""))
    clock = Clock(vantage.name, results["identity"]["time"], time.time())
    return Network(
        list(conf.nameservers)[:MAX_NAMESERVERS],
        list(conf.search),
        clocks=[clock],
        own_proxies=results["identity"]["proxies"],
        facts={key: result for key, result in results.items() if key != "/etc/resolv.conf"},
    )


def _own_lookup(site: Site4) -> Requests:
    """Look up the API with this host's resolver, but only if the nodes' name servers have the name or need not."""
    name = site.endpoint(API) if site.known_domain else ""
    if not name or not (site.dns.resolve(name) or site.topology.resolves_endpoints):
        return {}
    return {name: {"op": "lookup", "name": name, "any_family": True, "window": 2.5}}
