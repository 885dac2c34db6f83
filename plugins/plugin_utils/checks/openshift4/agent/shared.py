"""What the checks of agent-config.yaml share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....knowledge.agent_config import NEVER_STARTS as NEVER_STARTS
from ....model.finding import Finding, MissingEvidence
from ....model.openshift4.site import Site4
from ....readers.installer.agent_config import AgentConfig, AgentHost
from ....readers.installer.nmstate import NetworkState


def whole_config(site: Site4) -> AgentConfig:
    if not site.agent or not site.agent.is_readable:
        raise MissingEvidence("The agent's configuration could not be read completely.", "agent.file")
    return site.agent


def hosts(site: Site4) -> list[AgentHost]:
    return site.agent.hosts if site.agent else []


def with_nmstate(site: Site4) -> list[AgentHost]:
    return [host for host in hosts(site) if host.network]


def whole_network(host: AgentHost) -> NetworkState:
    if not host.network or not host.network.is_complete:
        raise MissingEvidence("A host's networkConfig could not be read completely.", "agent.file")
    return host.network


def require_nmstate(site: Site4) -> None:
    for host in with_nmstate(site):
        whole_network(host)


def installs(site: Site4) -> bool:
    return bool(site.agent and not site.agent.adds_nodes)


def about(host: AgentHost, findings: Iterator[Finding]) -> Iterator[Finding]:
    """The messages name no host, so that a mistake that was copied to each becomes one finding."""
    return (replace(each, hosts=(str(host),)) if each.is_fault else each for each in findings)
