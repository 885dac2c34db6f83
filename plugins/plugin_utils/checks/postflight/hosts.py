"""What the install should have left on each OpenShift 3 host."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import cluster as knowledge
from ...knowledge.networks import CLUSTER_DOMAIN
from ...model.host import Host, listeners_on
from ...model.openshift3.ports import RequiredPort, required_ports, uses_dnsmasq
from ...model.postflight.cluster3 import Cluster3
from ...readers.addresses import is_loopback
from ...readers.host.resolv_conf import read_resolv_conf
from ...wording import listing
from ..api import CLUSTER3, Finding, MissingEvidence, check, fail, fail_or_warn, passed
from ..hosts import each_host

_SIDE_PORTS = (1936, 9000, 10256)  # statistics and health checks, which the cluster works without
_RUN_HOOK = "Let NetworkManager manage the default interface, start dnsmasq, and run: systemctl restart NetworkManager"


@check("installer.unreachable", CLUSTER3, each=each_host())
def unreachable(_cluster: Cluster3, host: Host) -> Iterator[Finding]:
    """Ansible can log in to each host, to check its ports and its resolver."""
    if reason := host.failure:
        fix = "Check that the host is up, and that ssh with the inventory's settings works without a prompt."
        has_left = host.evidence.left_play  # the play's later tasks would silently leave it out
        yield fail_or_warn(
            "Ansible cannot use the host, so it was not checked.", fix, [host.saw(reason)], fatal=has_left
        )
    else:
        yield passed("Ansible can log in to each host.", [host.saw(f"hostname: {host.facts.hostname}")])


def _is_expected(cluster: Cluster3, host: Host, need: RequiredPort) -> bool:
    """A router may have fewer pods than nodes that fit it, and one that the inventory defines has its own ports."""
    if need.service.role != "router":
        return True
    if cluster.own_routers:
        return False
    node = cluster.joined.get(cluster.machines[host])
    return any(node and pod.node == node.name and pod.is_ready for pod in cluster.pods_of(knowledge.ROUTER_3))


@check("ports.listening", CLUSTER3, each=each_host())
def listening(cluster: Cluster3, host: Host) -> Iterator[Finding]:
    """Every port of the host's roles has a listener, and not only on loopback where other hosts need it."""
    needs = required_ports(cluster.site)[host]
    yield from (gap.finding for gap in needs.gaps)
    # Those of a router come last, as only the API tells whether they are expected.
    for need in sorted(needs.known, key=lambda each: each.service.role == "router"):
        service, found = need.service, listeners_on(host, need.port)
        # The node itself holds port 53 on loopback, beside dnsmasq.
        is_local = bool(service.clients or service.feature == "dnsmasq") and all(
            is_loopback(each.address) for each in found
        )
        if found and not is_local:
            claim = "Each port of the hosts' roles has a listener, and not only on loopback where others need it."
            yield passed(claim, [host.saw(str(found[0]))])
        elif _is_expected(cluster, host, need):
            yield fail_or_warn(
                f"{'Nothing but a loopback socket listens' if found else 'Nothing listens'} on port {need.port}, "
                f"which is for {service.name}.",
                "On the host, run: systemctl --failed; ss -lntup",
                [host.saw(str(each)) for each in found],
                fatal=service.essential and service.port not in _SIDE_PORTS,
            )


@check("resolver.node_setup", CLUSTER3, each=each_host("node"), releases=knowledge.SETS_UP_NODE_RESOLVER)
def node_setup(cluster: Cluster3, host: Host) -> Iterator[Finding]:
    """A node queries its own dnsmasq, searches cluster.local, and has kept its upstream name servers."""
    if not uses_dnsmasq(cluster.site, host):
        return
    conf, own = host.facts.resolv_conf, host.facts.addresses
    servers = [host.saw(f"nameserver {each}", "/etc/resolv.conf", line) for each, line in conf.nameservers.items()]
    first = next(iter(conf.nameservers), "")
    is_recent = knowledge.SEARCHES_CLUSTER_DOMAIN.covers_newest(cluster.site.release)
    if first not in (*own, *host.known_texts("openshift_dns_ip")):
        yield fail(
            "The node does not query its own dnsmasq first, so it cannot resolve services such as the registry.",
            f"Find what rewrites /etc/resolv.conf, such as cloud-init or dhclient. {_RUN_HOOK}",
            servers or [host.saw("no nameserver", "/etc/resolv.conf")],
        )
    elif is_recent and CLUSTER_DOMAIN not in conf.search:
        yield fail(
            "The node does not search cluster.local, so it cannot pull from docker-registry.default.svc.",
            _RUN_HOOK,
            [host.saw(f"search {' '.join(conf.search)}".strip(), "/etc/resolv.conf", conf.search_line)],
        )
    yield passed("Each node has its own address as its first name server.", servers[:1])
    if is_recent:
        search = host.saw(f"search {' '.join(conf.search)}", "/etc/resolv.conf", conf.search_line)
        yield passed("Each node searches cluster.local.", [search])
        yield from _upstreams(host)


def _upstreams(host: Host) -> Iterator[Finding]:
    path = knowledge.NODE_RESOLV_CONF
    file = host.require_connectivity().get(path, {})
    if "text" not in file and not file.get("missing"):
        raise MissingEvidence(f"Could not read {path}: {file.get('error', 'no answer in time')}.")
    servers = list(read_resolv_conf(file.get("text", "")).nameservers)
    if not [each for each in servers if each not in host.facts.addresses and not is_loopback(each)]:
        yield fail_or_warn(
            f"{path} {'is missing, so the node cannot start' if file.get('missing') else 'has no upstream server'}. "
            "Pods resolve external names with it.",
            _RUN_HOOK,
            [host.saw(f"nameserver {listing(servers)}" if servers else "no nameserver", path)],
            # The node may be the site's name server itself.
            fatal=not servers,
        )
    else:
        yield passed("Each node has kept an upstream name server.", [host.saw(f"nameserver {listing(servers)}", path)])
