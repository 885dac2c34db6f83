"""The listeners in a balancer's configuration."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import wraps

from ...knowledge.site4 import API, API_INT, APPS, SERVICES, Service
from ...model.finding import Finding, NotSeen, fault, risk
from ...model.openshift4.given import same_address
from ...model.openshift4.pools import accepts, binds_on, pools_of
from ...model.openshift4.site import Site4, not_given
from ...readers.addresses import is_address, is_loopback, is_near
from ...readers.balancer import Bind, Frontend, Pool
from ...readers.source import Line, Problem
from ...wording import listing
from ..api import Rule, check
from ..file_problems import file_faults
from ..scopes import SITE4


def _problems(site: Site4) -> list[Problem]:
    return [*site.contents.balancer_problems, *(p for balancer in site.contents.balancers for p in balancer.problems)]


def balancer_check(check_id: str, *, if_live: bool = False) -> Callable[[Rule], Rule]:
    """Declare `rule(site)` on a whole configuration. With `if_live`, a live balancer without one is `unknown`."""

    def declare(rule: Rule) -> Rule:
        @wraps(rule)
        def with_file(site: Site4) -> Iterator[Finding]:
            if not site.given.lb_config and if_live and site.network.calls:
                fix = "Set shiftready_lb_config, or on an appliance compare its pools with the list of nodes yourself."
                raise NotSeen("There is no file to read, so the balancer's pools are not known.", fix=fix)
            if not site.given.lb_config:
                raise not_given("balancer configuration was", "lb_config")
            site.require_files()
            if not site.contents.balancers or any(problem.partial for problem in _problems(site)):
                raise NotSeen("The balancer's configuration could not be read in full.", "lb.file")
            yield from rule(site)

        def applies(site: Site4) -> bool:
            is_rehearsed = if_live and site.booted and not site.given.lb_config  # lb.pool then answers
            return site.needs_balancer and not is_rehearsed

        check(check_id, SITE4, applies=applies)(with_file)
        return rule

    return declare


def pools(site: Site4, service: Service) -> list[Pool]:
    return [pool for frontend in site.frontends(service) for pool in pools_of(frontend, site.known_domain)]


def _binds(site: Site4, service: Service) -> list[Bind]:
    return [bind for frontend in site.frontends(service) for bind in binds_on(frontend, service.port)]


@check("lb.file", SITE4, applies=lambda site: site.needs_balancer or site.given.lb_config)
def file(site: Site4) -> Iterator[Finding]:
    """The balancer's configuration can be read, and has nothing that keeps HAProxy or nginx from starting."""
    if not site.given.lb_config:
        raise not_given("balancer configuration was", "lb_config")
    site.require_files()
    yield from file_faults(_problems(site))


@balancer_check("lb.listener")
def listener(site: Site4) -> Iterator[Finding]:
    """The balancer listens on 6443, 22623, 443 and 80."""
    served = {label for service in SERVICES if site.frontends(service) for label in service.entrances}
    files = [Line("no such listener", balancer.file) for balancer in site.contents.balancers]
    for service in (service for service in SERVICES if not site.frontends(service)):
        addresses, others = site.entrance_addresses(*service.entrances), site.entrance_addresses(*served)
        if others and addresses and served.isdisjoint(service.entrances) and set(addresses).isdisjoint(others):
            message = (
                f"Port {service.port} is at {listing(addresses)}, which seems to be another balancer than this file's."
            )
            yield NotSeen(message, fix="Add its configuration to shiftready_lb_config.").finding
        else:
            yield fault(
                f"The balancer has no listener on port {service.port} ({service.name}). {service.if_lost}",
                f"Add a TCP listener on {service.port} that leads to that port on {service.members}.",
                files,
                fatal=service.is_essential,
            )


@balancer_check("lb.bind")
def bind_address(site: Site4) -> Iterator[Finding]:
    """Each listener takes plain connections at the address that DNS gives for it."""
    everywhere = [bind for service in SERVICES for bind in _binds(site, service)]
    in_dns = site.entrance_addresses(API, API_INT, APPS)
    is_direct = any(same_address(bind.address) in in_dns for bind in everywhere)  # so there is no NAT in front
    for service in SERVICES:
        binds, addresses = _binds(site, service), site.entrance_addresses(*service.entrances)
        places, own = [bind.place for bind in binds], [bind.address for bind in binds if is_address(bind.address)]
        missed = [
            a
            for a in addresses
            if binds and not any(accepts(bind, a) for bind in binds) and not site.is_open(a, service)
        ]
        if missed or (binds and all(is_loopback(bind.address) for bind in binds)):
            is_sure = is_direct or all(map(is_loopback, own)) or any(is_near(a, b) for a in missed for b in own)
            yield fault(
                f"Port {service.port} is bound to {listing(own)} only, but {listing(service.entrances)} must reach it"
                f"{f' at {listing(missed)}' if missed else ''}. {service.if_lost}",
                f"Bind *:{service.port}, or correct the address or the DNS record. Behind NAT this may be right.",
                places,
                fatal=service.is_essential and is_sure,
            )
        elif binds and all(bind.wants_proxy_header for bind in binds):
            message = f"Port {service.port} expects the PROXY protocol, which the cluster's clients do not speak."
            yield risk(message, "Take the option out, unless another balancer in front sends it.", places)
    yield from _stray_internal_name(site, everywhere)
    if not in_dns and any(is_address(bind.address) for bind in everywhere):
        raise NotSeen("The addresses in DNS are not known.", fix="Set shiftready_dns_files, or run online.")


def _stray_internal_name(site: Site4, binds: list[Bind]) -> Iterator[Finding]:
    """A listener on every address does not tell which addresses the balancer has."""
    internal, others = site.entrance_addresses(API_INT), site.entrance_addresses(API, APPS)
    is_vouched = not set(internal).isdisjoint([*others, *(same_address(bind.address) for bind in binds)])
    if internal and others and not is_vouched and not site.network.calls and len(site.contents.balancers) == 1:
        yield risk(
            f"{site.entrance(API_INT)} is at {listing(internal)}, "
            f"but the balancer's other names are at {listing(others)}. "
            "If that is not the balancer too, masters never fetch their configuration.",
            "Correct the record, or run online to settle it.",
            site.files_view.addresses(site.entrance(API_INT)).lines,
        )


@balancer_check("lb.passthrough")
def passthrough(site: Site4) -> Iterator[Finding]:
    """TLS passes through the balancer untouched."""
    for service in SERVICES:
        port, members = service.port, site.members(service)
        if announcing := [member.place for member in members if member.sends_proxy_header]:
            message = f"The balancer sends a PROXY header to {service.name} on port {port}, where it is not expected."
            yield fault(
                f"{message} {service.if_lost}", "Take the option out.", announcing, fatal=service.is_control_plane
            )
        if not service.speaks_tls:
            continue
        ending = [bind.place for bind in _binds(site, service) if bind.ends_tls]
        wrapping = [member.place for member in members if member.wraps_tls]
        parts: list[Frontend | Pool] = [*site.frontends(service), *pools(site, service)]
        if ending:
            yield fault(
                f"The balancer ends TLS on port {port}. The cluster's parts trust only its own certificates. "
                f"{service.if_lost}",
                "Pass TCP through: take ssl and the certificate off the listener and its members.",
                ending,
                fatal=service.is_control_plane or not wrapping,  # early manuals allowed routers to be bridged
            )
        elif in_http := [part.place for part in parts if part.speaks_http]:
            yield fault(
                f"Port {port} is balanced as HTTP, but it carries TLS. {service.if_lost}",
                "Set `mode tcp` on the frontend and its backend. In nginx, move the server to the stream block.",
                in_http,
            )
        elif wrapping:
            yield fault(
                f"The balancer wraps port {port} in a second layer of TLS. {service.if_lost}",
                "Take ssl off the members. For health checks alone, write check-ssl.",
                wrapping,
            )
    site.require_pools(*SERVICES)
