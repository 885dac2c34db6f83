"""The load balancer of an OpenShift 4 site, by service."""

from __future__ import annotations

from ....knowledge.site4 import SERVICES, Service
from ....readers.load_balancer.config import BackendServer, Frontend
from ....readers.source import Line
from ...finding import MissingEvidence
from ..dns.resolver import Dns
from ..inputs import SiteInputs
from . import pools

_PLAIN_HTTP = 80


class LoadBalancing:
    def __init__(self, site: SiteInputs, dns: Dns) -> None:
        self._site, self._dns = site, dns

    def addresses(self, service: Service) -> list[str]:
        return self._dns.endpoint_addresses(*service.endpoints)

    def is_open(self, address: str, service: Service) -> bool:
        call = self._site.network.call(address, service.port)
        return call is not None and call.outcome == "open"

    def frontends(self, service: Service) -> list[Frontend]:
        return pools.frontends_on(self._site.files.load_balancers, service.port, self.addresses(service))

    def unforwarded_ports(self, label: str, address: str, targets: list[str]) -> list[int]:
        """Of the ports behind the name, those that no configuration passes from the address to just the targets."""
        ports = (service.port for service in SERVICES if label in service.endpoints)
        return [port for port in ports if not self._forwards(address, port, targets)]

    def _forwards(self, address: str, port: int, targets: list[str]) -> bool:
        frontends = pools.frontends_on(self._site.files.load_balancers, port, [address])
        binds = [bind for each in frontends for bind in pools.binds_on(each, port) if pools.accepts(bind, address)]
        chosen = [pool for each in frontends for pool in pools.pools_of(each, self._site.known_domain)]
        servers = [server for pool in chosen for server in pool.servers if server.active]
        is_altered = (
            any(each.is_http_mode for each in frontends)
            or any(each.is_http_mode for each in chosen)
            or any(each.terminates_tls for each in binds)
            or any(each.uses_tls for each in servers)
        )
        if not binds or not servers or (is_altered and port != _PLAIN_HTTP):
            return False
        return all(
            each.port in (0, port)
            and not each.sends_proxy_protocol
            and not set(targets).isdisjoint(self._dns.addresses_of(each.host))
            for each in servers
        )

    def require_pools(self, service: Service) -> None:
        if any(frontend.has_unread_route for frontend in self.frontends(service)):
            reason = "A map or a variable selects a pool of the load balancer, which the checks cannot evaluate."
            raise MissingEvidence(reason, evidence=[Line(f"the pool for port {service.port}")])

    def backend_servers(self, service: Service) -> list[BackendServer]:
        site, domain = self._site, self._site.known_domain
        chosen = (
            pool
            for frontend in self.frontends(service)
            for pool in pools.pools_of(frontend, domain, pools.known_node_addresses(site.options, site.files, domain))
        )
        return [server for pool in chosen for server in pool.servers if server.active]
