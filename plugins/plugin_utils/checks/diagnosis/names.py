"""Look-ups that failed, or gave the wrong address."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case, is_cluster_name
from ...model.names import short
from ...readers.addresses import is_address, is_loopback
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, grouped, verdict

_NO_NAME = r"no such host|nxdomain|(?:could.* )?resolve|name or service not known|no address associated"
_SERVER_ERROR = r"server misbehaving|servfail|refused|no answer from dns server|temporary failure.*"
_NO_ANSWER = r"connection refused|no route to host|i/o timeout|.*timed out"
_IN_CLUSTER = re.compile(r".*\.(?:svc|cluster\.local)(?:\..*)?|kubernetes(?:\.default)?")
MADE_UP = re.compile(
    r"no-?such|non-?exist|not-?exist|random|bogus|made-?up|whatever|anything|garbage|asdf|xyz|foo|blah"
)
_PERSISTENT = 3  # tries, of which the first may have run before the network was up


def _lookups(case: Case, why: str) -> list[Fact]:
    found = (fact for fact in case.calls("lookup", why=why) if case.is_needed(fact) or case.is_machine(fact["name"]))
    return [fact for fact in found if not _IN_CLUSTER.fullmatch(fact["name"]) and not _is_idle_question(case, fact)]


def _is_idle_question(case: Case, lookup: Fact) -> bool:
    """An admin's tool also asks for other record types, and an admin also asks for names that need not exist."""
    name = lookup["name"].lower()
    if lookup.program or "lookup " in lookup.location.text:
        return False
    is_outdated = "etcd" in short(name) and case.all("installer_run", version=r"4\.(?![123]\b).*|[5-9].*")
    return bool(case.addresses_of(name) or MADE_UP.search(name) or is_outdated)


@check("resolver.no_nameserver", LOGS)
def no_nameserver(case: Case) -> Iterator[RankedFinding]:
    """A machine has no name server, and asks itself."""
    missing = case.all("no_resolv_conf")
    asked = [fact for fact in _lookups(case, "connection refused") if is_loopback(fact["server"])]
    if asked := asked or [fact for fact in _lookups(case, ".*") if missing and not fact["server"]]:
        is_lasting = missing or sum(fact.count for fact in asked) >= _PERSISTENT or asked[0].program != "ignition"
        yield verdict(
            Rank.PROVEN if missing else Rank.LIKELY if is_lasting else Rank.POSSIBLE,
            f"The machine asks itself ({asked[0]['server'] or 'loopback'}) for {asked[0]['name']}, "
            "as it has no name server"
            f"{'' if is_lasting else ' yet. That is harmless for the first tries after boot'}. "
            "The name itself may be fine.",
            "Give it one: nameserver=ADDRESS beside a static ip=, or DHCP's domain-name-servers. "
            "Check /etc/resolv.conf there.",
            asked,
            missing,
        )


@check("dns.missing_record", LOGS)
def missing_record(case: Case) -> Iterator[RankedFinding]:
    """A name that the install needs does not exist."""
    for name, facts in grouped(_lookups(case, _NO_NAME), lambda fact: fact["name"].lower()):
        servers = [fact["server"] for fact in facts if fact["server"]]
        asked = f" at the name server {listing(servers)}" if servers else ""
        record = f"*.apps.{name.partition('.apps.')[2]}" if ".apps." in name else name
        fix = f"Add the record {record}, or point the machine at a name server that has it."
        if name.startswith("_etcd"):
            fix = f"Add an SRV record {name} for each master: 0 10 2380 etcd-N, with an A record for each etcd-N."
        elif re.search(r"(\.[\w-]+\.[\w.-]+)\1$", name):
            fix = "The domain is in the name twice: a full name in a zone file lacks its final dot."
        elif any("pull" in fact.context for fact in facts) and "mirror" not in facts[0].context:
            fix = (
                "Let the name server resolve it. A site without internet needs a mirror, or a proxy, "
                "in the install's configuration."
            )
        elsewhere = case.addresses_of(name)
        if elsewhere:
            fix = f"It resolves elsewhere, so the machines use different name servers or views. {fix}"
        is_own_name = (
            name
            and not is_cluster_name(name)
            and facts[0].program in ("hyperkube", "kubelet")
            and "pull" not in facts[0].context
        )
        message = f"{name or 'A name'} does not resolve{asked}, and the install cannot go on without it."
        yield verdict(Rank.POSSIBLE if is_own_name else Rank.LIKELY, message, fix, facts, elsewhere)


@check("dns.server", LOGS)
def server(case: Case) -> Iterator[RankedFinding]:
    """A name server does not answer, or answers with an error."""
    silent = [fact for fact in _lookups(case, _NO_ANSWER) if not is_loopback(fact["server"])]
    for address, facts in grouped([*silent, *_lookups(case, _SERVER_ERROR)], lambda fact: fact["server"]):
        names, is_outside = listing(fact["name"] for fact in facts if fact["name"]), "pull" in facts[0].context
        is_clusters = bool(re.fullmatch(r"172\.30\.0\.10|fd02::a", address))
        fix = (
            "Give the server a forwarder that works. A site without internet needs a mirror or a proxy."
            if is_outside and facts[0] not in silent
            else f"From the nodes' network run: dig {f'@{address} ' if address else ''}{facts[0]['name']}. "
            "Start the server, open port 53, mend its zone, or take it off the machines' list."
        )
        message = f"The name server {address} fails to answer for {names or 'a name'}: {facts[0]['why']}.".replace(
            "  ", " "
        )
        if is_clusters:
            message += " It is the cluster's own, which fails when the pod network or the nodes' name servers do."
        yield verdict(Rank.POSSIBLE if is_clusters else Rank.LIKELY, message, fix, facts)


@check("resolver.cluster_dns", LOGS)
def cluster_dns(case: Case) -> Iterator[RankedFinding]:
    """A 3.x host cannot resolve the cluster's service names."""
    found = [fact for fact in case.calls("lookup") if _IN_CLUSTER.fullmatch(fact["name"]) and case.is_needed(fact)]
    if found and case.generation != 4 and ".openshift-" not in found[0]["name"]:
        yield verdict(
            Rank.LIKELY,
            f"The host cannot resolve the service name {found[0]['name']}. "
            "Its resolv.conf must point at its own dnsmasq "
            "and search cluster.local, which a hook of NetworkManager sees to.",
            "Let NetworkManager manage the interface and resolv.conf, and restart NetworkManager and dnsmasq.",
            found,
            case.all("nameserver", "search"),
        )


@check("resolver.node_resolv_conf", LOGS)
def node_resolv_conf(case: Case) -> Iterator[RankedFinding]:
    """The 3.x node's resolv.conf was never written."""
    if missing := case.all("no_node_resolv_conf"):
        unmanaged = case.all("unmanaged")
        yield verdict(
            Rank.PROVEN if unmanaged else Rank.NAMED,
            "The node exits because /etc/origin/node/resolv.conf was never written. "
            "A hook of NetworkManager writes it, "
            f"and only for an interface that it manages{', which here it does not' if unmanaged else ''}.",
            "Set NM_CONTROLLED=yes for the interface with the default route, and restart NetworkManager.",
            missing,
            unmanaged,
        )


@check("resolver.own_name_on_loopback", LOGS)
def own_name_on_loopback(case: Case) -> Iterator[RankedFinding]:
    """A host's name leads to loopback, where its services do not listen."""
    mapped = [fact for fact in case.all("resolves") if is_loopback(fact["address"]) and "localhost" not in fact["name"]]
    dialled = [fact for fact in case.calls("dial", port="2379|2380|8443|4001") if is_loopback(fact["address"])]
    by_name = [fact for fact in dialled if not is_address(fact.target) and "localhost" not in fact.target]
    etcd = [fact for fact in case.listeners("2379") if fact["address"] != "*" and not is_loopback(fact["address"])]
    own = [fact for fact in mapped if case.is_machine(fact["name"])]
    if by_name or (own and case.has_failed and case.generation != 4):
        name = by_name[0].target if by_name else max((fact["name"] for fact in own), key=len)
        address = (by_name or own)[0]["address"]
        is_sure = by_name or dialled or (etcd and case.said("cluster.control_plane"))
        yield verdict(
            Rank.PROVEN if is_sure else Rank.POSSIBLE,
            f"{name} resolves to {address} on that host, but etcd listens only on the host's real address. "
            "The API cannot reach it, and exits.",
            f"Take {name} off the loopback lines of /etc/hosts, and keep cloud-init from putting it back.",
            by_name or dialled or own,
            own,
            etcd,
        )
