"""The load balancer's access rules. A connection from its own host cannot show that they allow the nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ....evidence.site_options import Node
from ....knowledge.site4 import NEEDED_ROUTES, SERVICES, Service
from ....model.openshift4.load_balancer.pools import accepts, binds_on, frontends_on
from ....model.openshift4.load_balancer.source_rules import (
    Client,
    Outcome,
    combined,
    depends_on_source,
    first_denial,
    outcomes,
    routes,
)
from ....model.openshift4.site import Site4
from ....readers.addresses import parse_address
from ....readers.load_balancer.config import Bind, Frontend, Pool
from ....readers.load_balancer.source_rules import ALLOW, DENY, REQUEST, UNREAD, SourceRule
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail_or_warn, passed, unknown
from ..shared import GIVE_ADDRESSES, needs_lb, rule_lines
from .frontends import leads_to_nodes, on_config, pools_in
from .ports import IF_LOST, PORTS, PortRule

_ALLOW_FIX = (
    "Add the nodes' network to the allowed addresses, or delete the rule. "
    "In nginx, put `allow NETWORK;` before the deny. Then reload the load balancer."
)


def _on_config_or_own_host(site: Site4, rule: PortRule) -> Iterator[Finding]:
    if not site.options.lb_config and not site.booted:  # booted nodes test it themselves
        addresses = (address for service in SERVICES for address in site.lb.addresses(service))
        if own := [address for address in dict.fromkeys(addresses) if site.helper_has(address)]:
            raise MissingEvidence(
                "The load balancer runs on the host that tested it, and its configuration was not given. "
                "A local connection does not show whether it allows the nodes.",
                evidence=[Line(f"{address} is a local address", host=site.options.vantage or None) for address in own],
                fix="Provide its configuration, such as /etc/haproxy/haproxy.cfg (shiftready_lb_config).",
            )
    yield from on_config(site, rule)


@check("lb.access", SITE4, over=_on_config_or_own_host, applies=needs_lb)
def access(site: Site4, service: Service) -> Iterator[Finding]:
    """No access rule or interface binding in the load balancer's configuration blocks the nodes."""
    if not all(load_balancer.has_source_rules_read for load_balancer in site.files.load_balancers):
        raise MissingEvidence("This evidence lacks the load balancer's access rules.", fix="Run preflight again.")
    # The nodes connect to api-int. Who may connect to api is the site's own choice.
    addresses = site.dns.endpoint_addresses(service.endpoints[-1])
    if frontends := frontends_on(site.files.load_balancers, service.port, addresses):
        yield from _PortAccess(site, service, frontends, addresses).findings()
    site.lb.require_pools(service)


def _is_public(address: str) -> bool:
    parsed = parse_address(address)
    return parsed is not None and parsed.version == 4 and parsed.is_global


class _PortAccess:
    def __init__(self, site: Site4, service: Service, frontends: list[Frontend], addresses: list[str]) -> None:
        self._site, self._service, self._frontends, self._addresses = site, service, frontends, addresses
        self._pools = {id(frontend): pools_in(site, frontend) for frontend in frontends}
        self._is_ours = {id(pool): leads_to_nodes(site, pool) for pools in self._pools.values() for pool in pools}
        label = service.endpoints[-1].replace("*", NEEDED_ROUTES[0])
        self._server_name = f"{label}.{site.known_domain}" if site.known_domain and service.speaks_tls else ""

    def findings(self) -> Iterator[Finding]:
        site, binds = self._site, [bind for each in self._frontends for bind in binds_on(each, self._service.port)]
        rules = [rule for frontend in self._frontends for rule in self._rules(frontend)]
        devices = [bind.location for bind in binds if bind.interface]
        if not rules and not devices:
            yield passed(
                f"The load balancer's configuration has no access rule on {PORTS}.", [bind.location for bind in binds]
            )
            return
        # The bootstrap machine serves Ignition files and never fetches one.
        nodes = [node for node in site.nodes if node.role != "bootstrap" or self._service == SERVICES[0]]
        results = {node: self._of_node(node) for node in nodes} or {Node(label="the nodes"): self._of_node(Node())}
        if refused := {node: outcome for node, outcome in results.items() if outcome.action == DENY}:
            yield self._refusal(refused)
        elif undecided := {node: outcome for node, outcome in results.items() if outcome.action != ALLOW}:
            yield self._undecided(undecided)
        else:
            examined = [*devices, *rule_lines(rules), *self._address_lines(nodes)]
            yield passed(f"The load balancer's access rules allow the nodes on {PORTS}.", examined)

    def _rules(self, frontend: Frontend) -> list[SourceRule]:
        stages = [*frontend.stages, *(stage for pool in self._pools[id(frontend)] for stage in pool.stages)]
        # Rules that only allow, or that only match on the request, block no node.
        guards = [s for s in stages if any(r.action != ALLOW and r.condition.subjects != {REQUEST} for r in s)]
        chosen = [pool.route for pool in frontend.pools if depends_on_source(pool.route.condition)]
        return [*(rule for stage in guards for rule in stage), *chosen]

    def _address_lines(self, nodes: Iterable[Node]) -> list[Line]:
        return [Line(f"{node} is {listing(own)}") for node in nodes if (own := self._site.nodes.addresses(node))]

    def _refusal(self, refused: dict[Node, Outcome]) -> Finding:
        site, service = self._site, self._service
        # Of the nodes, only the operators on the masters need the routers.
        idle = () if service.is_control_plane else ("worker", "arbiter")
        needed = [node for node in refused if site.nodes.is_sure_to_boot(node) and node.role not in idle]
        is_bound = all(each.rule and each.rule.location.text.startswith("bind ") for each in refused.values())
        return fail_or_warn(
            f"The load balancer's configuration denies nodes access to {PORTS}. {IF_LOST}",
            "Remove `interface` from the bind line, or set it to the nodes' interface." if is_bound else _ALLOW_FIX,
            [*rule_lines(each.rule for each in refused.values()), *self._address_lines(refused)],
            fatal=service.is_essential and bool(needed),
            hosts=[str(node) for node in refused if node in site.nodes],
        )

    def _undecided(self, undecided: dict[Node, Outcome]) -> Finding:
        lines = rule_lines(each.rule for each in undecided.values())
        if not any(map(self._site.nodes.addresses, undecided)):
            message = f"The load balancer has access rules on {PORTS}, and not every node's address is known."
            return unknown(message, GIVE_ADDRESSES, lines)
        return unknown(
            f"It is not known whether the load balancer allows the nodes on {PORTS}. That depends on an ACL file that "
            "was not read, a host name, an interface, NAT, a PROXY header or a similar condition.",
            "Provide the ACL files (shiftready_lb_config), run preflight on the load balancer, or test from a node.",
            lines,
        )

    def _of_node(self, node: Node) -> Outcome:
        sources = self._site.nodes.addresses(node)
        pairs = [(s, d) for s in sources for d in self._addresses if (":" in s) == (":" in d)]
        pairs = pairs or [(source, "") for source in sources] or [("", "".join(self._addresses[:1]))]
        return combined(outcome for pair in pairs for outcome in self._of_connection(*pair))

    def _of_connection(self, source: str, destination: str) -> Iterator[Outcome]:
        service = self._service
        is_translated = _is_public(destination) and not _is_public(source)
        for frontend in self._frontends:
            binds = binds_on(frontend, service.port)
            binds = [bind for bind in binds if not destination or accepts(bind, destination)] or binds
            is_relayed = all(bind.expects_proxy_protocol for bind in binds)
            client = Client(
                "" if is_translated or is_relayed else source,
                "" if is_translated or is_relayed else destination,
                service.port,
                self._server_name,
                service.speaks_tls,
            )
            steps = (combined(outcomes(stage, client)) for stage in frontend.stages)
            yield first_denial([self._on_interface(binds, source), *steps, combined(self._in_pool(frontend, client))])

    def _on_interface(self, binds: list[Bind], source: str) -> Outcome:
        if not all(bind.interface for bind in binds):
            return Outcome(ALLOW)
        site, names, rule = self._site, {bind.interface for bind in binds}, SourceRule(DENY, binds[0].location)
        if names == {"lo"}:
            return Outcome(DENY, rule)
        hosts = [host for host in (site.helper, *site.lb_hosts) if host and host.reached]
        owner = next((host for host in hosts if any(map(host.facts.holds, self._addresses))), None)
        if owner and source and (device := owner.facts.device_towards(source)):
            return Outcome(ALLOW) if device in names else Outcome(DENY, rule)
        return Outcome(UNREAD, rule)

    def _in_pool(self, frontend: Frontend, client: Client) -> Iterator[Outcome]:
        """A pool that is wrong for every client is left to the pool checks."""
        chosen = self._pools[id(frontend)]
        by_source = [pool.route for pool in frontend.pools if depends_on_source(pool.route.condition)]
        # A route by another name or path is not one that the nodes take.
        ours = {id(pool) for pool in chosen}
        open_to_nodes = [p for p in frontend.pools if id(p) in ours or p.route.condition.subjects != {REQUEST}]
        reached = routes(replace(frontend, pools=open_to_nodes), client) if by_source else chosen
        for pool in reached:
            if pool and (not by_source or self._serves(pool, chosen)):
                yield first_denial(combined(outcomes(stage, client)) for stage in pool.stages)
            else:
                yield Outcome(DENY, pool.route if pool and pool.route in by_source else by_source[0])

    def _serves(self, pool: Pool, chosen: list[Pool]) -> bool:
        return any(pool.name == each.name and self._is_ours[id(each)] for each in chosen)
