"""Latency, packet loss and MTU between the nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ...knowledge.links import MOST_LATENCY_MS, MOST_LOSS, RUINOUS_LOSS
from ...model import links
from ...model.host import Host
from ...model.links import Link
from ...model.sites import AnySite
from ..api import SITE3, SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed
from ..hosts import gaps, on_host

LinkRule = Callable[[AnySite, Link], Iterable[Finding]]
_FEWEST_PACKETS = 20
_UNFINISHED = "The measurement did not finish in time."


def _has_links(site: AnySite) -> bool:
    return not site.single_host and len(links.members(site)) > 1


def _over_links(site: AnySite, rule: LinkRule) -> Iterator[Finding]:
    yield from gaps(links.members(site), Host.require_facts).values()
    for link in links.pairs(site):
        yield from on_host(link.source, rule, site, link)


def _seen(link: Link, text: str) -> list[Line]:
    return [link.source.saw(f"to {link.target.name}: {text}")]


def _names(link: Link) -> list[str]:
    return [host.name for host in link]


@check("address.latency", SITE3, SITE4, over=_over_links, applies=_has_links, live=True, module="check_firewall")
def latency(site: AnySite, link: Link) -> Iterator[Finding]:
    """A round trip takes at most 100 ms within the control plane, and at most 1 s elsewhere."""
    milliseconds, limit = links.measure(site, link).trip * 1000, MOST_LATENCY_MS[not link.is_control_plane]
    if milliseconds > limit:
        effect = "etcd misses heartbeats and keeps electing leaders" if link.is_control_plane else "Requests time out"
        yield fail_or_warn(
            f"Even the fastest round trip takes more than {limit} ms. {effect}.",
            "Put the nodes in one data center, or remove the slow hop from the route between them.",
            _seen(link, f"{milliseconds:.0f} ms"),
            hosts=_names(link),
            fatal=link.is_control_plane and site.generation == 4,  # the etcd of 3.x waits five times as long
        )
    else:
        yield passed("The round trip is fast enough on each link measured.", _seen(link, f"{milliseconds:.1f} ms"))


@check("address.loss", SITE3, SITE4, over=_over_links, applies=_has_links, live=True, module="check_firewall")
def loss(site: AnySite, link: Link) -> Iterator[Finding]:
    """No packet is lost within the control plane, and at most one in ten elsewhere."""
    found = links.measure(site, link)
    share = 1 - found.answered / found.sent if found.sent else 0
    if share > MOST_LOSS[not link.is_control_plane]:
        yield fail_or_warn(
            "Packets are lost between the nodes. "
            + ("etcd and the API stall on retransmissions." if link.is_control_plane else "Pod traffic stalls."),
            "Look for errors in `ip -s link` and on the switch ports, a duplex mismatch, or a duplicate address.",
            _seen(link, f"{found.sent - found.answered} of {found.sent} datagrams got no answer"),
            hosts=_names(link),
            fatal=link.is_control_plane and share > RUINOUS_LOSS and found.sent >= _FEWEST_PACKETS,
        )
    elif found.sent < _FEWEST_PACKETS:
        raise MissingEvidence(_UNFINISHED)
    else:
        seen = _seen(link, f"{found.answered} of {found.sent} datagrams were answered")
        yield passed("Packet loss is within the limit on each link measured.", seen)


def _interface(site: AnySite, host: Host) -> Iterator[Finding]:
    needed, own = links.needed_mtu(site, host), links.interface_mtu(site, host)
    seen = [host.saw(f"{host.facts.device_of(links.address_of(site, host))}: mtu {own}"), *needed.location]
    if own < needed.size:
        yield fail(
            f"The overlay sends packets of {needed.size} bytes, as {needed.reason}, but the interface has a smaller "
            "MTU. Small requests work, and TLS handshakes and image pulls between pods hang.",
            f"Give every node's interface the same MTU, or {_lower(site)}.",
            seen,
        )
    else:
        yield passed("The overlay's largest packets fit each node's interface.", seen)


def _lower(site: AnySite) -> str:
    setting = links.SDN_MTU if site.generation == 3 else "the cluster network's MTU"
    return f"set {setting} to the smallest MTU minus {links.overlay_overhead(site)}"


def _path(site: AnySite, link: Link) -> Iterator[Finding]:
    found, size = links.measure(site, link), links.largest_packet(site, link)
    if size in found.sizes:
        claim = "Full-size packets get through unfragmented, in both directions of each link measured."
        yield passed(claim, _seen(link, f"{size} bytes got through"))
        return
    if not found.is_whole:
        raise MissingEvidence(_UNFINISHED)
    if found.answered * 3 < found.sent * 2:
        raise MissingEvidence("Too many packets are lost to tell whether their size matters.", "address.loss")
    yield fail(
        "Full-size packets do not get through between the nodes, though small ones do: the path has a smaller "
        "MTU than the interfaces. TLS handshakes and other large transfers hang.",
        "Raise the MTU on the switches, routers or tunnels between them. Or lower the interfaces' MTU, "
        f"or {_lower(site)}.",
        _seen(link, f"{size} bytes were lost; the largest size that got through was {max(found.sizes, default=0)}"),
        hosts=_names(link),
    )


def _both_ways(site: AnySite, link: Link) -> Iterator[Finding]:
    for way in link.both_ways:
        yield from on_host(way.source, _path, site, way)


@check("address.mtu", SITE3, SITE4, applies=_has_links, live=True, module="check_firewall")
def mtu(site: AnySite) -> Iterator[Finding]:
    """The overlay's largest packets fit every node's interface, and reach every node unfragmented."""
    for host in filter(links.carries_overlay, links.members(site)):
        yield from on_host(host, _interface, site, host)
    yield from _over_links(site, _both_ways)
