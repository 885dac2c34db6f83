"""Everything that the checks for OpenShift 4 may look at, built from evidence."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from ...evidence.document import Evidence
from ...evidence.host import HostEvidence
from ...evidence.network import Network
from ...evidence.site_files import SiteFiles
from ...evidence.site_options import Node
from ...knowledge.releases4 import Release4
from ...knowledge.site4 import API, API_INT, MACHINE_CONFIG, SERVICES, Service
from ...readers.addresses import is_address
from ...readers.boot.kernel_ip import KernelIp
from ...readers.boot.menu import BootEntry
from ...readers.installer.ignition import Ignition
from ...readers.installer.install_config import InstallConfig
from ...readers.load_balancer.config import BackendServer, Frontend
from ..derived import Index, once_per_site
from ..finding import MissingEvidence
from ..host import Host
from ..names import is_dns_name, short, url_host
from ..openshift4.site_options import same_address
from ..requirements import Requirements
from . import boot, pools
from . import config as meaning
from .discovery import Discovery
from .dns_offers import offered_addresses
from .release_choice import choose_release
from .views import FilesView, ServerView, View


def not_given(what: str, option: str) -> MissingEvidence:
    return MissingEvidence(f"No {what} given.", fix=f"Set shiftready_{option} to have this checked.", status="skipped")


class Site4:
    generation = 4

    def __init__(self, evidence: Evidence, requirements: Requirements | None = None) -> None:
        section = evidence.require_openshift4()
        self.offline = evidence.offline
        self.check_mode = evidence.check_mode
        self.token = evidence.token
        self.single_host = evidence.single_host
        self.run_options = evidence.run_options
        self.requirements = requirements or Requirements()
        self.made_up_label = f"shiftready-{evidence.token[:8]}"  # only a wildcard answers for it
        self.now = evidence.timestamp
        names = {name: list(addresses) for name, addresses in self.requirements.names.items()}
        self.options = replace(section.options, names=section.options.names | names)
        self.files, self.has_read_files = section.files or SiteFiles(), section.files is not None
        self.network, self.has_probed = section.network or Network(), section.network is not None
        self.vantage_failure = section.failure
        self.directory = self.files.directory
        visits, booted = evidence.hosts, self.options.booted
        self.lb_hosts = [Host(name, 0, {"lb"}, visit) for name, visit in visits.items() if name not in booted]
        # The machine that looked at the network. None offline, and in evidence that has no survey of it.
        survey, name = self.network.survey, self.options.vantage or "localhost"
        self.helper = Host(name, 0, {"helper"}, HostEvidence(survey)) if survey else None
        # The nodes that run a temporary system.
        self.booted = {
            Host(
                name, number, {self.options.nodes[number].role}, visits.get(name) or HostEvidence()
            ): self.options.nodes[number]
            for name, number in booted.items()
        }
        self.subjects = list(self.booted)
        self._version = evidence.version
        self.derived: dict[object, Any] = {}

    @property
    def surveyed(self) -> list[Host]:
        return [host for host in self.subjects if host.surveyed]

    def helper_holds(self, address: str) -> bool:
        """Then a call to the address never left the machine. Raises if its addresses could not be listed."""
        return self.helper is not None and self.helper.survey.holds(address)

    def require_files(self) -> None:
        if self.has_read_files:
            return
        if self.offline:
            raise MissingEvidence("The files are on the vantage host, which an offline run does not contact.")
        raise MissingEvidence("The vantage host could not be reached.", "installer.unreachable")

    def require_network(self) -> None:
        if not self.has_probed:
            raise MissingEvidence("The vantage host could not be reached.", "installer.unreachable")

    @cached_property
    def known_config(self) -> InstallConfig | None:
        return next((config for config in self.directory.configs if config.values), None)

    @property
    def config(self) -> InstallConfig:
        if self.known_config:
            return self.known_config
        if not self.options.install_dir:
            raise not_given("install directory was", "install_dir")
        self.require_files()
        if not self.directory.configs and not any(problem.fatal for problem in self.directory.config_problems):
            raise MissingEvidence("There is no install-config.yaml yet.", status="skipped")
        raise MissingEvidence("There is no install-config that can be read.", "install_config.file")

    @cached_property
    def known_domain(self) -> str:
        """Empty if nothing tells."""
        pointed = (url_host(source) for each in self.directory.ignitions for source in each.sources)
        recorded = {record.name for source in self.files.dns for record in source.records}
        served = [name for name in recorded if name.startswith(f"{API_INT}.")]
        candidates = [
            meaning.cluster_domain(self.known_config) if self.known_config else "",
            self.options.cluster_domain,
            self.options.logged_domain,
            *(name.partition(".")[2] for name in pointed if name.startswith(f"{API_INT}.")),
            served[0].partition(".")[2] if len(served) == 1 else "",
        ]
        return next(filter(is_dns_name, candidates), "")

    @property
    def domain(self) -> str:
        if self.known_domain:
            return self.known_domain
        if not self.options.install_dir:
            raise not_given("cluster domain was", "cluster_domain")
        self.require_files()
        raise MissingEvidence(
            "The cluster's domain is not known.", "install_config.file", fix="Set shiftready_cluster_domain."
        )

    def endpoint(self, label: str) -> str:
        """The name to ask for. For the wildcard, one that no other record answers."""
        return f"{label.replace('*', self.made_up_label)}.{self.domain}"

    @property
    def stated_version(self) -> str:
        return self._version or self.directory.version

    @cached_property
    def release(self) -> Release4:
        return choose_release(self._version, self.directory, self.known_config, self.boot_entries)

    @cached_property
    def boot_entries(self) -> list[BootEntry]:
        return list(filter(boot.is_coreos, self.files.boot_entries))

    @cached_property
    def static_entries(self) -> list[tuple[BootEntry, KernelIp]]:
        return [(entry, ip) for entry in self.boot_entries if (ip := boot.static_ip(entry)).address]

    @cached_property
    def served_ignitions(self) -> list[Ignition]:
        return [each for fetched in self.network.fetched.values() for each in fetched.ignitions if each.version]

    @cached_property
    def files_view(self) -> FilesView:
        problems = [*self.files.dns_problems, *(p for source in self.files.dns for p in source.problems)]
        return FilesView(self.files.dns, self.known_domain, is_whole=not any(p.partial for p in problems))

    @cached_property
    def boot_nameservers(self) -> list[str]:
        static = [server for entry in self.boot_entries for server in boot.nameservers(entry)]
        found = [
            *static,
            *([] if static else offered_addresses(self.helper, self.files.leased_by_name_server, self.known_config)),
            *(server for dhcp in self.files.dhcp for server in dhcp.nameservers),
        ]
        return list(dict.fromkeys(filter(is_address, found)))

    @property
    def stated_nameservers(self) -> list[str]:
        """Those that the nodes are known to get."""
        return self.options.nameservers or self.boot_nameservers

    @property
    def nameservers(self) -> list[str]:
        return self.stated_nameservers or self.network.own_nameservers

    @cached_property
    def server_views(self) -> list[ServerView]:
        running = self.network.name_servers  # a given file may not be the one in use
        other = {a: zones for each in running or self.files.name_servers for a, zones in each.seen_otherwise.items()}
        return [
            ServerView(server, answers, self.known_domain, other.get(server, ()))
            for server, answers in self.network.answers.items()
        ]

    @cached_property
    def views(self) -> list[View]:
        """The servers that answer this host as they do the nodes, then the files."""
        servers = (view for view in self.server_views if view.is_serving and not view.other_zones)
        return [*servers, *[self.files_view][: len(self.files.dns)]]

    def resolve(self, name: str) -> list[str]:
        """Every address that the name servers give, or else the files."""
        if is_address(name):
            return [same_address(name)]
        live = [address for view in self.server_views if view.is_serving for address in view.addresses(name).values]
        return list(dict.fromkeys(live or self.files_view.addresses(name).values))

    def full_names(self, name: str) -> list[str]:
        """What a short name may stand for."""
        if not name:
            return []
        if "." in name or not self.known_domain:
            return [name]
        domains = [self.known_domain, *self.search_domains, self.known_domain.partition(".")[2]]
        return list(dict.fromkeys(f"{name}.{domain}" for domain in domains))

    @cached_property
    def search_domains(self) -> list[str]:
        from_dhcp = [domain.strip('".') for dhcp in self.files.dhcp for domain in dhcp.search]
        return list(dict.fromkeys(from_dhcp or ([] if self.stated_nameservers else self.network.own_search)))

    @once_per_site
    def addresses_of(self, host: str) -> list[str]:
        """For an address, a full name or a short one."""
        return next(filter(None, map(self.resolve, [host] if is_address(host) else self.full_names(host))), [])

    def is_unresolved(self, host: str) -> bool:
        """It is a name, and the name servers or the files are known not to have it."""
        if is_address(host) or "$" in host or self.addresses_of(host):
            return False
        return any(view.addresses(name).is_missing for view in self.views for name in self.full_names(host))

    def node_addresses(self, node: Node) -> list[str]:
        stated = [node.address] if node.address else []
        if node.is_login_address:
            return self.addresses_of(node.name) or stated
        return stated or self.addresses_of(node.name)

    def endpoint_addresses(self, *labels: str) -> list[str]:
        names = map(self.endpoint, labels) if self.known_domain else ()
        return self.options.lb_addresses or list(dict.fromkeys(a for name in names for a in self.resolve(name)))

    def is_open(self, address: str, service: Service) -> bool:
        call = self.network.call(address, service.port)
        return call is not None and call.outcome == "open"

    def frontends(self, service: Service) -> list[Frontend]:
        return pools.frontends_on(self.files.load_balancers, service.port, self.endpoint_addresses(*service.endpoints))

    def require_pools(self, *services: Service) -> None:
        for service in services:
            if any(frontend.has_unread_route for frontend in self.frontends(service)):
                reason = f"The pool for port {service.port} is chosen by a map or a variable, which is not followed."
                raise MissingEvidence(reason)

    def members(self, service: Service) -> list[BackendServer]:
        domain = self.known_domain
        chosen = (
            pool
            for each in self.frontends(service)
            for pool in pools.pools_of(each, domain, pools.stated_sources(self.options, self.files, domain))
        )
        return [member for pool in chosen for member in pool.members if member.active]

    @cached_property
    def nodes(self) -> list[Node]:
        if self.options.nodes:
            return self.options.nodes
        # Workers never belong in this pool, so it comes first and says who is a master.
        services = sorted(SERVICES, key=lambda service: service != MACHINE_CONFIG)
        return Discovery(self.files, self.known_domain, self.files_view).nodes(
            [(service, member) for service in services for member in self.members(service)],
            meaning.master_count(self.known_config) if self.known_config else 0,
            self.endpoint_addresses(API),
        )

    @cached_property
    def node_names(self) -> set[str]:
        spellings = ((node.name, node.label, short(node.name), *self.full_names(node.name)) for node in self.nodes)
        return {name for names in spellings for name in names if name}

    def is_sure_to_boot(self, node: Node) -> bool:
        """A worker that only one line of one file mentions may be a spare, or long gone."""
        return bool(self.options.nodes) or node.role != "worker" or len(node.locations) > 1

    @once_per_site
    def with_role(self, *roles: str) -> list[Node]:
        return [node for node in self.nodes if node.role in roles]

    def nodes_at(self, host: str) -> list[Node]:
        """Those that an address or a name leads to."""
        by_address = [node for address in self.addresses_of(host) for node in self._by_address.get(address, [])]
        return by_address or self._by_name.find([host, *self.full_names(host)])

    @cached_property
    def _by_name(self) -> Index[Node]:
        return Index(self.nodes, lambda node: [node.name, *self.full_names(node.name)])

    @cached_property
    def _by_address(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for node in self.nodes:
            for address in dict.fromkeys([*self.node_addresses(node), *self._further_addresses(node)]):
                found.setdefault(address, []).append(node)
        return found

    def _further_addresses(self, node: Node) -> list[str]:
        in_dns = self.addresses_of(node.name)
        return [address for address in in_dns if node.is_login_address or (":" in address) != (":" in node.address)]

    @property
    def master_count(self) -> int:
        """0 if it is not known."""
        if self.known_config:
            return meaning.master_count(self.known_config)
        return sum(node.role == "master" for node in self.options.nodes)

    @property
    def masters_schedulable(self) -> bool | None:
        """None where it is open: the installer sets it for 0 workers, and admins who have workers then unset it."""
        if self.directory.masters_schedulable:
            return bool(self.directory.masters_schedulable[0])
        return False if self.known_config and meaning.worker_count(self.known_config) else None

    @property
    def is_single_node(self) -> bool:
        """One master that bootstraps itself, and so needs no balancer."""
        in_place = self.known_config and self.known_config.get("bootstrapInPlace")
        return self.master_count == 1 and bool(in_place or not self.with_role("bootstrap"))

    @property
    def installer_makes_dns(self) -> bool:
        return bool(self.known_config and meaning.installer_makes_dns(self.known_config))

    @property
    def has_vips(self) -> bool:
        return bool(self.known_config and meaning.has_vips(self.known_config))

    @property
    def is_private(self) -> bool:
        return bool(self.known_config and self.known_config.get("publish") == "Internal")

    @property
    def needs_lb(self) -> bool:
        if self.known_config and meaning.brings_its_lb(self.known_config):
            return False
        return not self.is_single_node or bool(self.options.lb_config or self.options.lb_addresses)
