"""Preflight: all that the controller collects by itself. The caller adds the evidence of the hosts."""

from __future__ import annotations

from collections.abc import Iterable
from glob import escape

from ..collect.diagnosis.paths import probe_paths
from ..collect.diagnosis.reading import LogReader
from ..collect.openshift3.installer import describe_installer
from ..collect.openshift4.discovery.install_dirs import install_dir_of
from ..collect.openshift4.installer_call import installer_call
from ..collect.openshift4.site import DNS, LOAD_BALANCER, collect_site, new_site_evidence
from ..collect.secrets import Secrets
from ..collect.vantage import Controller, Vantage
from ..evidence.document import DiagnosisEvidence, Evidence
from ..evidence.host import HostEvidence
from ..evidence.site_options import SiteOptions
from ..model.openshift3.site import cluster_roles
from ..options import Options
from ..readers.installer.state import LOG_FILE
from .clusters import refuse_several_clusters
from .context import NOT_STARTED, Context, Inventory, run_options_of
from .site_options import booted_nodes, has_openshift4_groups, selects_openshift4, site_options_of, version_option


def start(options: Options, context: Context) -> Evidence:
    inventory = context.inventory
    evidence = Evidence(run_options=run_options_of(options, context.host_skips), check_mode=context.check_mode)

    def pending(hosts: Iterable[str]) -> dict[str, HostEvidence]:
        found = inventory.pending_hosts(hosts)
        return {name: host for name, host in found.items() if host.left_play or not options.offline}

    if selects_openshift4(options) or has_openshift4_groups(inventory.groups):
        site = site_options_of(options, inventory)
        site.installer = installer_call(options.installer_command, options.installer_environment)
        if options.nodes_booted and not options.offline:
            site.booted = booted_nodes(site.nodes, inventory)
        if options.add_nodes:  # no login to the control plane of a running cluster
            site.booted = {host: number for host, number in site.booted.items() if site.nodes[number].role == "worker"}
        context.secrets = add_site4(evidence, site, options, inventory)
        evidence.hosts |= pending(evidence.hosts)
        return evidence
    evidence.hosts = pending(add_site3(evidence, options, inventory))
    refuse_several_clusters(evidence.require_inventory(), inventory.sources)
    return evidence


def add_site3(evidence: Evidence, options: Options, inventory: Inventory) -> list[str]:
    """Returns the hosts of the cluster, unless the inventory is only named by its path."""
    evidence.inventory = inventory.read(options.inventory)
    evidence.version, evidence.offline = version_option(options.version), options.offline or bool(options.inventory)
    evidence.installer = describe_installer(options.installer_command)
    return [] if options.inventory else list(cluster_roles(evidence.inventory.groups))


def add_site4(evidence: Evidence, site: SiteOptions, options: Options, inventory: Inventory) -> Secrets:
    """If the site has a vantage host, the caller must call `collect_from` for it."""
    evidence.version, evidence.offline = version_option(options.version, 4), options.offline
    evidence.openshift4 = new_site_evidence(site)
    evidence.hosts = {host: HostEvidence() for host in (*inventory.groups.get("lb", []), *site.booted)}
    if not site.vantage:
        return collect_from(Controller(), evidence, site)
    evidence.openshift4.failure = "" if options.offline and site.vantage != "localhost" else NOT_STARTED
    return Secrets()


def collect_from(vantage: Vantage, evidence: Evidence, site: SiteOptions) -> Secrets:
    if isinstance(evidence, DiagnosisEvidence) and site.vantage and site.install_dir:
        reader = LogReader()
        reader.read_remote(vantage, [f"{escape(install_dir_of(vantage, site))}/{LOG_FILE}"])
        evidence.diagnosis.logs.add(reader.result())
    if isinstance(evidence, DiagnosisEvidence) and evidence.diagnosis.is_round:
        secrets = collect_site(evidence, site, vantage, (DNS, LOAD_BALANCER))  # a registry limits the rate of logins
    else:
        secrets = collect_site(evidence, site, vantage)
    if isinstance(evidence, DiagnosisEvidence):
        probe_paths(evidence, vantage)
    return secrets
