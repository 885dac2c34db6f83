"""The load balancer in front of the API, tested by connecting to the cluster hostname."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...model.connectivity import LOAD_BALANCER, Attempt
from ...model.flow_tokens import doubt_about_pool, lb_connected, lb_contact, lb_reached, listener_token, open_listener
from ...model.host import Host
from ...model.openshift3 import flows
from ...model.openshift3.records import CLUSTER_NAME, configured_name
from ...model.openshift3.site import Site3
from ...wording import listing
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail_or_warn, passed, unknown
from ..hosts import gaps
from ..wording import CONNECT_FAILURES

_TLS_HANDSHAKE = b"\x16\x03"


def _may_have_lb(site: Site3) -> bool:
    return site.is_whole_cluster() and any(master.has(CLUSTER_NAME) for master in site.with_role("master")[:1])


def _listeners(site: Site3, role: str = "master") -> dict[Host, Attempt]:
    """The test listeners that opened on the API port."""
    return {host: found for host in site.with_role(role) if (found := open_listener(host, flows.api_port(site)))}


def _lb_attempts(site: Site3) -> dict[Host, Attempt]:
    """Empty if the cluster hostname is a master's own name, which firewall.blocked covers."""
    if site.check_mode:
        raise MissingEvidence("Check mode opens no listener, so the load balancer was not tested.", status="skipped")
    for host in site.with_role("master", "lb"):
        host.require_connectivity()
    planned = {client: client.connectivity.attempt(LOAD_BALANCER) for client in flows.lb_clients(site)}
    attempts = {client: attempt for client, attempt in planned.items() if attempt}
    if attempts and not all(attempt and attempt.outcome for attempt in planned.values()):
        raise MissingEvidence("Not every node tested the load balancer within the time limit.")
    resolved = {
        client: attempt for client, attempt in attempts.items() if attempt.outcome in ("open", *CONNECT_FAILURES)
    }
    if attempts and not resolved:
        raise MissingEvidence(
            "The cluster hostname did not resolve, so the load balancer was not tested.", "dns.cluster_name"
        )
    return resolved


def _may_be_running(site: Site3) -> bool:
    """False if the test showed that there is no load balancer: the name led to a master or a test listener."""
    if not _may_have_lb(site):
        return False
    with suppress(MissingEvidence):
        masters = site.with_role("master")
        outside = [a for a in _lb_attempts(site).values() if not any(a.address in m.facts.addresses for m in masters)]
        return bool(outside) and not _listeners(site, "lb")
    return True


def _lb_failure(site: Site3, message: str, fix: str, evidence: list[Line]) -> Finding:
    """Only a warning with an lb host, as the installer replaces the configuration that runs there now."""
    hosts = [line.host for line in evidence if line.host]
    return fail_or_warn(message, fix, evidence, hosts=hosts, fatal=not site.with_role("lb"))


@check("lb.unreachable", SITE3, live=True, applies=_may_have_lb)
def unreachable(site: Site3) -> Iterator[Finding]:
    """The nodes can connect to the API port at the cluster hostname."""
    name, port = configured_name(site, CLUSTER_NAME), flows.api_port(site)
    if attempts := _lb_attempts(site):
        yield from gaps(site.with_role("node"), Host.require_facts).values()
    forwards = any(attempt.heard for attempt in attempts.values())
    for client, attempt in attempts.items():
        seen, hosts = [client.saw(f"to {attempt.address} port {port}: {attempt.outcome}")], [client.name]
        if attempt.outcome == "open" and forwards and not attempt.heard:
            message = f"{name} accepts these nodes on port {port}, but forwarded only the connections of others."
            yield unknown(message, "Check that none of its ACLs denies these nodes.", seen, hosts=hosts)
        elif attempt.outcome == "open":
            yield passed("The nodes can connect to the API port at the cluster hostname.", seen)
        elif any(host.reached and host.owns(attempt.address) for host in site.hosts):
            continue  # firewall.blocked covers connections to a cluster host
        elif attempt.outcome == "refused" and any(each.health_checks for each in _listeners(site).values()):
            message = (
                f"{name} refuses port {port} while the masters receive health checks. Some load balancers do that "
                "until a backend server passes a real health check."
            )
            yield unknown(message, hosts=hosts)
        else:
            yield fail_or_warn(
                f"Connections to {name} port {port} are {CONNECT_FAILURES[attempt.outcome]}. Nodes connect to the API "
                "there, so they never join.",
                f"Make the load balancer listen on {port}, with the masters as its pool, and allow the nodes to reach "
                "it.",
                seen,
                hosts=hosts,
                fatal=len(site.with_role("lb")) < 2,
                caused_by="dns.cluster_name" if site.with_role("lb") else None,
            )


@check("lb.ends_tls", SITE3, live=True, applies=_may_be_running)
def terminates_tls(site: Site3) -> Iterator[Finding]:
    """The load balancer passes TLS through to the masters."""
    attempts = _lb_attempts(site)
    if not any(attempt.outcome == "open" for attempt in attempts.values()):
        raise MissingEvidence("No connection to the load balancer was made.", "lb.unreachable")
    if len(_listeners(site)) < len(site.with_role("master")):
        raise MissingEvidence("A master's API port is in use, so a TLS answer from the load balancer proves nothing.")
    # The test listeners do not speak TLS, and always answer 200.
    conclusive = {host: a for host, a in attempts.items() if a.heard or a.reply.startswith((_TLS_HANDSHAKE, b"HTTP/"))}
    if not conclusive:
        raise MissingEvidence("The load balancer neither answered nor forwarded a TLS handshake.", "lb.pool")
    for client, attempt in conclusive.items():
        if attempt.heard:
            seen = client.saw(f"a TLS handshake sent to {attempt.address} reached a master")
            yield passed("The load balancer passes TLS through to the masters.", [seen])
        else:
            does = "terminates TLS" if attempt.reply.startswith(_TLS_HANDSHAKE) else "answers in plain HTTP"
            message = (
                f"The load balancer at {configured_name(site, CLUSTER_NAME)} {does}. Nodes authenticate to the API "
                "with client certificates, which then never arrive, so no node joins."
            )
            fix = "Use TCP passthrough (HAProxy: mode tcp, no ssl on the bind line)."
            yield _lb_failure(site, message, fix, [client.saw(f"{attempt.address} {does}")])


@check("lb.proxy_protocol", SITE3, live=True, applies=_may_be_running)
def proxy_protocol(site: Site3) -> Iterator[Finding]:
    """The load balancer sends no PROXY protocol header to the masters."""
    _lb_attempts(site)
    if not any(lb_connected(site, listener) for listener in _listeners(site).values()):
        raise MissingEvidence("The masters received nothing from the load balancer.", "lb.unreachable")
    for master, listener in _listeners(site).items():
        if listener.got_proxy_header:
            message = (
                "The load balancer starts each connection with a PROXY protocol header. The API treats it as a broken "
                "TLS handshake, so no node joins."
            )
            fix = "Turn the PROXY protocol off for the API pool (HAProxy: delete send-proxy)."
            yield _lb_failure(site, message, fix, [master.saw("got a PROXY header")])
        elif lb_connected(site, listener):
            claim = "The connections from the load balancer had no PROXY protocol header."
            yield passed(claim, [master.saw(f"port {flows.api_port(site)}: no PROXY header")])


@check("lb.pool", SITE3, live=True, applies=_may_be_running)
def pool(site: Site3) -> Iterator[Finding]:
    """An existing load balancer sends connections or health checks to each master."""
    attempts, masters = _lb_attempts(site), site.with_role("master")
    listeners, port = _listeners(site), flows.api_port(site)
    reached = [m for m in masters if any(listener_token(site, m) in attempt.heard for attempt in attempts.values())]
    if len(listeners) < len(masters):
        raise MissingEvidence("A master's API port is in use, so the load balancer's pool was not tested.")
    if not reached:
        raise MissingEvidence(
            "No connection through the load balancer reached a master. Its health check may be slow, or need a real "
            "API.",
            "lb.unreachable",
            fix=f"Confirm that its pool has every master on port {port}.",
        )
    absent = [master for master in masters if master not in reached and not lb_reached(site, listeners[master])]
    if not absent:
        came = {m: "a connection" if m in reached else lb_contact(site, listeners[m]) for m in masters}
        lines = [master.saw(f"port {port}: got {what}") for master, what in came.items()]
        yield passed("The load balancer sent each master a connection or a health check.", lines)
        return
    if doubt := doubt_about_pool(listeners.values(), attempts.values(), absent, port):
        yield unknown(f"{doubt}, so the other masters may or may not be in its pool.", hosts=[m.name for m in absent])
        return
    ending = (
        "The installer will replace this load balancer's configuration."
        if site.with_role("lb")
        else "The API is lost whenever the others are down or restarting, as they are during the install."
    )
    yield _lb_failure(
        site,
        f"The load balancer at {configured_name(site, CLUSTER_NAME)} reaches {listing(m.name for m in reached)}, but "
        f"sent {listing(m.name for m in absent)} neither a connection nor a health check. {ending}",
        f"Add each master to the pool on port {port}, allow the load balancer to reach it, and run a health check at "
        "least every 30 seconds.",
        [master.saw("nothing arrived from the load balancer") for master in absent],
    )
