"""The nodes of an OpenShift 4 site: those that the user listed, or else those found in its files."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...evidence.site_options import Node
from ...knowledge.agent_config import WORKERS_FOR_ROUTERS
from ...knowledge.site4 import MACHINE_CONFIG, SERVICES
from ...readers.addresses import of_version
from ...readers.installer.agent_config import AgentHost
from ..derived import Index, once_per_site
from ..names import short
from . import agent_hosts, install_config
from .dns.resolver import Dns
from .inputs import SiteInputs
from .load_balancer.services import LoadBalancing
from .node_sources import NodeSources


class Nodes:
    def __init__(self, site: SiteInputs, dns: Dns, lb: LoadBalancing) -> None:
        self._site, self._dns, self._lb = site, dns, lb
        self.derived: dict[object, Any] = {}

    def __iter__(self) -> Iterator[Node]:
        return iter(self._to_install)

    def __len__(self) -> int:
        return len(self._to_install)

    @cached_property
    def _to_install(self) -> list[Node]:
        site = self._site
        if not site.is_installed:
            return self._all
        return list(self.of_agent.values()) if site.agent and not site.options.nodes else self.with_role("worker")

    @cached_property
    def running(self) -> list[Node]:
        """The other nodes of an installed cluster. A list may name only the new ones, so the files count too."""
        if not self._site.is_installed:
            return []
        new = set(self._to_install)
        by_mac = Index(self._to_install, lambda node: node.macs)
        nodes = [old for old in self.first if not any(self.may_replace(each, old) for each in by_mac.find(old.macs))]
        first, names = agent_hosts.SameMachines(nodes), {short(node.name): node for node in self._all}
        others = [node for node in self._all if node not in new]
        for node in (node for node in self.sources.nodes if node.name):
            namesake = names.get(short(node.name))
            others += [node] if not namesake or (namesake in new and self._is_another(namesake, node)) else []
        nodes = [*nodes, *(node for node in others if not first.find(node))]
        return [node for node in nodes if node.role != "bootstrap"]

    def _is_another(self, new: Node, found: Node) -> bool:
        """What the files have under a new node's name is usually that node, entered ahead of its boot."""
        if new.role != "worker" or found.role == "worker":
            return False
        is_elsewhere = new.address and found.address and new.address not in (found.address, *found.other_addresses)
        return self.sources.is_control_plane(found) or bool(is_elsewhere)

    @cached_property
    def first(self) -> dict[Node, AgentHost]:
        """Those that an installed cluster began with, by their hosts in agent-config.yaml."""
        config = self._site.directory.agent_config if self._site.is_installed else None
        return dict(zip(agent_hosts.first_nodes(self._site), config.hosts)) if config else {}

    @cached_property
    def _may_be_workers(self) -> set[Node]:
        """The installer chose among the hosts without a role, and no file shows how."""
        undecided = {node for node, host in self.first.items() if agent_hosts.has_open_role(host)}
        return undecided if any(node.role == "worker" for node in undecided) else set()

    def may_replace(self, new: Node, old: Node) -> bool:
        """A replacement takes the old node's name, address or machine. No worker replaces a master."""
        return old.role in ("worker", new.role) or old in self._may_be_workers

    def namesakes(self, node: Node, name: str = "") -> list[Node]:
        """The running nodes with its name, or with `name`, in the short or the full form."""
        name = (name or node.name).lower()
        same = self._running_by_name.find([short(name)]) if name else []
        return [old for old in same if old.name in self._spellings(name) or name in self._spellings(old.name)]

    def has_taken_name(self, node: Node) -> bool:
        """The records and the pools under that name are then another machine's, and must stay as they are."""
        same = self.namesakes(node)
        return node not in same and not all(self.may_replace(node, old) for old in same)

    def _spellings(self, name: str) -> list[str]:
        return [name, *self._dns.full_names(name)]

    @cached_property
    def _running_by_name(self) -> Index[Node]:
        return Index(self.running, lambda node: [short(node.name)])

    def resolves(self, name: str) -> bool:
        return bool(self._dns.resolve(name))

    @cached_property
    def _all(self) -> list[Node]:
        if self._site.options.nodes or not self._site.agent:
            return self._site.options.nodes or self.sources.nodes
        return agent_hosts.with_unlisted(self._site, list(self.of_agent.values()), self.sources.nodes)

    @cached_property
    def of_agent(self) -> dict[AgentHost, Node]:
        """The agent's hosts. They are the site's nodes, unless the user has listed those."""
        site = self._site
        if not site.agent:
            return {}
        others = site.options.nodes or [
            node for node in self.sources.nodes if not (site.is_installed and self.sources.is_control_plane(node))
        ]
        return agent_hosts.as_nodes(site, others)

    @once_per_site
    def agent_host(self, node: Node) -> AgentHost | None:
        hosts = self._agent_hosts
        return hosts.get(node) or hosts.get(self._same_machines.find(node) or node)

    @cached_property
    def _same_machines(self) -> agent_hosts.SameMachines:
        return agent_hosts.SameMachines(self._agent_hosts)

    @cached_property
    def _agent_hosts(self) -> dict[Node, AgentHost]:
        return {node: host for host, node in self.of_agent.items()}

    @cached_property
    def are_listed(self) -> bool:
        """Whether the user or the agent's configuration states them, so that none is only inferred."""
        return bool(self._site.options.nodes or (self.of_agent and all(map(self._agent_hosts.get, self._all))))

    @cached_property
    def sources(self) -> NodeSources:
        # Workers never belong in this pool, so it is read first and identifies the masters.
        services = sorted(SERVICES, key=lambda service: service != MACHINE_CONFIG)
        backends = [(service, server) for service in services for server in self._lb.backend_servers(service)]
        vips = set(agent_hosts.hosted_vips(self._site))  # a load balancer may stand in front of them
        backends = [each for each in backends if not vips or vips.isdisjoint(self._dns.addresses_of(each[1].host))]
        return NodeSources(self._site, self._dns, backends, self.master_count, self._stated_arbiters)

    @cached_property
    def names(self) -> set[str]:
        spellings = ((node.name, node.label, short(node.name), *self._dns.full_names(node.name)) for node in self._all)
        return {name for names in spellings for name in names if name}

    def is_sure_to_boot(self, node: Node) -> bool:
        """A worker that appears in only one line of one file may be a spare, or no longer exist."""
        is_listed = bool(self._site.options.nodes) or node in self._agent_hosts
        return is_listed or node.role != "worker" or len(node.locations) > 1

    @once_per_site
    def with_role(self, *roles: str) -> list[Node]:
        return [node for node in self._all if node.role in roles]

    def addresses(self, node: Node) -> list[str]:
        stated = [node.address, *node.other_addresses] if node.address else []
        if node.is_login_address and not self.has_taken_name(node):
            return self._dns.addresses_of(node.name) or stated
        return stated or ([] if self.has_taken_name(node) else self._dns.addresses_of(node.name))

    def has_only(self, version: int) -> bool:
        """Whether a node is known to have no address of the other family."""
        return any(own == of_version(version, own) for own in filter(None, map(self.addresses, self._all)))

    @cached_property
    def all_addresses(self) -> list[str]:
        """Every address of every node, listed or in DNS."""
        found = (a for node in self._all for a in (*self.addresses(node), *self._dns.addresses_of(node.name)))
        return list(dict.fromkeys(found))

    def at(self, host: str) -> list[Node]:
        """The nodes that an address or a name refers to."""
        by_address = [node for address in self._dns.addresses_of(host) for node in self._by_address.find([address])]
        return by_address or self._by_name.find([host, *self._dns.full_names(host)])

    @cached_property
    def _by_name(self) -> Index[Node]:
        return Index(self._all, lambda node: [node.name, *self._dns.full_names(node.name)])

    @cached_property
    def _by_address(self) -> Index[Node]:
        return Index(self._all, lambda node: [*self.addresses(node), *self._further_addresses(node)])

    def _further_addresses(self, node: Node) -> list[str]:
        in_dns = self._dns.addresses_of(node.name)
        return [address for address in in_dns if node.is_login_address or (":" in address) != (":" in node.address)]

    @property
    def master_count(self) -> int:
        """0 if it is not known."""
        if self._site.known_config:
            return install_config.master_count(self._site.known_config)
        return sum(node.role == "master" for node in self._site.options.nodes)

    @property
    def _stated_arbiters(self) -> int | None:
        return install_config.arbiter_count(self._site.known_config) if self._site.known_config else None

    @property
    def arbiter_count(self) -> int:
        return len(self.with_role("arbiter")) if self._stated_arbiters is None else self._stated_arbiters

    @property
    def masters_schedulable(self) -> bool | None:
        """None if undecided: the installer sets it for 0 workers, and admins who add workers then unset it."""
        if self.must_schedule_masters:
            return True
        if self._site.directory.masters_schedulable:
            return bool(self._site.directory.masters_schedulable[0])
        return False if self._site.known_config and install_config.worker_count(self._site.known_config) else None

    @property
    def must_schedule_masters(self) -> bool:
        """Whether assisted-service makes them schedulable, whatever the manifests say."""
        config = self._site.known_config if self._site.directory.is_for_agent else None
        return bool(config and install_config.worker_count(config) < WORKERS_FOR_ROUTERS)

    @property
    def all_masters(self) -> list[Node]:
        """Also those of a running cluster that only its old agent-config.yaml shows."""
        return self.with_role("master") or [node for node in self.running if node.role == "master"]

    @property
    def router_roles(self) -> tuple[str, ...]:
        """The roles on which a router may run."""
        return ("worker",) if self.masters_schedulable is False else ("worker", "master")
