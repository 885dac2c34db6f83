"""The machines' clocks, and what keeps them right."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.links import ADVISED_SKEW, CONTROL_PLANE
from ...knowledge.site4 import MOST_CLOCK_SKEW
from ...model import links
from ...model.clocks import Clocks, Lead, lead_over_controller, ntp_answer, ntp_servers
from ...model.connectivity import ntp_key
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ...model.host import Host
from ...model.sites import AnySite
from ..api import check
from ..hosts import gaps, on_host
from ..scopes import SITE3, SITE4
from ..wording import X509_ERROR

_SET_RIGHT = "Point chronyd at a server that the host can reach, and run: chronyc makestep"


def _limit(site: AnySite) -> float:
    return site.requirements.max_skew or MOST_CLOCK_SKEW


def _skew(site: AnySite, host: Host, lead: Lead, other: str, *, may_fail: bool = True) -> Iterator[Finding]:
    limit = _limit(site)
    advised = ADVISED_SKEW[not host.roles & CONTROL_PLANE]
    seen = [host.saw(f"{lead} {other}")]
    if lead.least > limit:
        message = f"The clock is more than {limit:g} s off. New certificates are then refused with {X509_ERROR}."
        yield fail_or_warn(message, _SET_RIGHT, seen, fatal=may_fail)
    elif lead.least > advised and not site.requirements.max_skew:
        effect = "etcd reports clock drift" if host.roles & CONTROL_PLANE else "Tokens and leases are misjudged"
        yield warn(f"The clock is more than {advised:g} s off. {effect}, and it may drift further.", _SET_RIGHT, seen)
    elif lead.most > limit:
        raise MissingEvidence(
            f"The measurement is too coarse to tell whether the clock is within {limit:g} s.", evidence=seen
        )
    else:
        yield passed(f"No clock is more than {limit:g} s off the one that it was compared with.", seen)


def _server_lead(site: AnySite, host: Host) -> tuple[Lead, str] | None:
    """Of the NTP servers that answered, the one that speaks best for the host."""
    with suppress(MissingEvidence):
        answers = ((ntp_answer(host, server), server) for server in ntp_servers(site, host))
        leads = [(found[1], server) for found, server in answers if found and found[0].is_usable]
        return min(leads, key=lambda pair: pair[0].least, default=None)
    return None


def _will_be_set(site: AnySite, host: Host) -> bool:
    """The installer of 3.x starts the daemon, which steps the clock if a server answers."""
    with suppress(MissingEvidence):
        is_started = site.generation == 3 and host.flag("openshift_clock_enabled", True)
        return is_started and not host.system.time_daemon and _server_lead(site, host) is not None
    return False


def _extremes(site: AnySite, clocks: Clocks, hosts: list[Host]) -> Iterator[Finding]:
    """Two clocks may each be near enough to the middle one, and too far from each other."""
    first, last = (pick(hosts, key=lambda host: clocks.lead(host).seconds) for pick in (min, max))
    if (gap := clocks.lead(last).plus(clocks.lead(first), -1)).least > _limit(site):
        message = f"Two clocks are more than {_limit(site):g} s apart. New certificates are refused with {X509_ERROR}."
        yield fail(message, _SET_RIGHT, [last.saw(f"{gap} {first.name}")], hosts=[first.name, last.name])


@check("time.skew", SITE3, SITE4, applies=links.members, live=True, module="check_time")
def skew(site: AnySite) -> Iterator[Finding]:
    """The clocks agree with each other, and are not all far from an NTP server's or the controller's."""
    hosts = links.members(site)
    unread = gaps(hosts, lead_over_controller)
    findings = list(unread.values())
    if not (read := [host for host in hosts if host not in unread]):
        yield from findings
        return
    clocks = Clocks(site, read)
    reference = clocks.reference
    for host in (host for host in read if host is not reference):
        lead = clocks.lead(host)
        findings += on_host(
            host, lambda h, lead: _skew(site, h, lead, reference.name, may_fail=not _will_be_set(site, h)), host, lead
        )
    if not any(clocks.lead(host).least > _limit(site) for host in read):
        findings += _extremes(site, clocks, read)
    lead, other = _server_lead(site, reference) or (lead_over_controller(reference), "the controller")
    if site.single_host or lead.least > MOST_CLOCK_SKEW:  # a cluster that is a little off as a whole works
        findings += on_host(reference, lambda: _skew(site, reference, lead, other, may_fail=bool(site.single_host)))
    yield from findings


@check("time.sync", SITE3, SITE4, each=links.members, live=True, module="check_time")
def sync(site: AnySite, host: Host) -> Iterator[Finding]:
    """chronyd or ntpd runs and is in sync with a server."""
    daemon = host.system.time_daemon
    if daemon is None and site.generation == 4 and not site.single_host:
        raise MissingEvidence("The temporary system runs no time daemon; the installed one will.", status="skipped")
    if daemon is None:
        yield warn(
            "Neither chronyd nor ntpd answers, so nothing keeps the clock right.",
            "Name your NTP servers in /etc/chrony.conf and run: systemctl enable --now chronyd",
            [host.saw("no answer to chronyc tracking or ntpq -pn")],
        )
    elif not daemon.in_sync:
        message = f"{daemon.name} runs but follows no server, so the clock drifts."
        yield warn(message, _SET_RIGHT, [host.saw(daemon.line)], caused_by="time.ntp_servers")
    elif daemon.offset > ADVISED_SKEW[0]:
        message = f"{daemon.name} knows that the clock is more than a second off, and moves it only slowly."
        yield warn(message, "Step the clock: chronyc makestep, or restart ntpd with -g.", [host.saw(daemon.line)])
    else:
        yield passed("The time daemon is in sync with a server.", [host.saw(f"{daemon.name}: {daemon.line}")])


def _state(host: Host, server: str) -> str:
    """Empty if the server serves."""
    if found := ntp_answer(host, server):
        return "" if found[0].is_usable or found[0].is_rate_limit else "it answers, but is not in sync itself"
    outcome = host.connectivity.result(ntp_key(server)).get("outcome")
    if outcome == "metadata":
        raise MissingEvidence(
            "An NTP server is, or is looked up at, a cloud metadata address, which is never contacted."
        )
    if not outcome:
        raise MissingEvidence("An NTP server was not asked in time.")
    return {"unresolved": "the name does not resolve", "open": "its answer is not NTP"}.get(outcome, f"{outcome}")


@check("time.ntp_servers", SITE3, SITE4, each=links.members, live=True, module="check_time")
def servers(site: AnySite, host: Host) -> Iterator[Finding]:
    """At least one of the NTP servers that the host is set to use answers it, and is in sync."""
    for path, reason in () if site.requirements.ntp_servers else host.system.misread_time_files.items():
        message = f"The time daemon refuses or misreads {path}: {reason}."
        yield warn(message, "Save it with Unix line ends and no byte order mark.", [host.saw(reason, path)])
    if not (names := ntp_servers(site, host)):
        raise MissingEvidence("No NTP server is set in the configuration of chronyd or ntpd.", "time.sync")
    states = {server: _state(host, server) for server in names}
    broken = {server: state for server, state in states.items() if state}
    # Pools and spare servers come and go; only one that a task names must answer.
    if len(broken) == len(names) or (broken and site.requirements.ntp_servers):
        yield fail_or_warn(
            f"{'No NTP server gives' if len(broken) == len(names) else 'Not every NTP server gives'} the time, "
            "so the clock is left to drift.",
            "Name a server that the site has, and allow 123/udp to it.",
            [host.saw(f"{server}: {state}") for server, state in broken.items()],
            fatal=bool(site.requirements.ntp_servers) and len(broken) == len(names),
        )
    serving = [host.saw(f"{server}: answers") for server in names if server not in broken]
    yield passed("An NTP server answers each host.", serving)
