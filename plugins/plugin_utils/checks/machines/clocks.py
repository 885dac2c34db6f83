"""Clock skew and time synchronization."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.links import ADVISED_SKEW, CONTROL_PLANE
from ...knowledge.site4 import MOST_CLOCK_SKEW
from ...model import links
from ...model.clocks import Clocks, Offset, ntp_answer, ntp_servers, ntp_state, offset_from_controller
from ...model.connectivity import ntp_key
from ...model.host import Host
from ...model.sites import AnySite
from ..api import SITE3, SITE4, Finding, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..hosts import gaps, on_host
from ..wording import X509_ERROR

_SYNC_FIX = "Point chronyd at a server that the host can reach, and run: chronyc makestep"


def _limit(site: AnySite) -> float:
    return site.requirements.max_skew or MOST_CLOCK_SKEW


def _skew(site: AnySite, host: Host, offset: Offset, other: str, *, may_fail: bool = True) -> Iterator[Finding]:
    limit = _limit(site)
    advised = ADVISED_SKEW[not host.roles & CONTROL_PLANE]
    seen = [host.saw(f"{offset} {other}")]
    if offset.least > limit:
        message = f"The clock is more than {limit:g} s off. New certificates are then rejected with {X509_ERROR}."
        yield fail_or_warn(message, _SYNC_FIX, seen, fatal=may_fail)
    elif offset.least > advised and not site.requirements.max_skew:
        effect = (
            "etcd reports clock drift" if host.roles & CONTROL_PLANE else "Tokens and leases expire at the wrong time"
        )
        yield warn(f"The clock is more than {advised:g} s off. {effect}, and it may drift further.", _SYNC_FIX, seen)
    elif offset.most > limit:
        raise MissingEvidence(
            f"The measurement is not precise enough to show whether the clock is within {limit:g} s.", evidence=seen
        )
    else:
        yield passed(f"No clock is more than {limit:g} s off the reference clock.", seen)


def _ntp_offset(site: AnySite, host: Host) -> tuple[Offset, str] | None:
    """Of the NTP servers that answered, the one closest to the host's clock."""
    with suppress(MissingEvidence):
        answers = ((ntp_answer(host, server), server) for server in ntp_servers(site, host))
        offsets = [(found[1], server) for found, server in answers if found and found[0].is_usable]
        return min(offsets, key=lambda pair: pair[0].least, default=None)
    return None


def _installer_will_sync(site: AnySite, host: Host) -> bool:
    """The installer of 3.x starts the daemon, which steps the clock if a server answers."""
    with suppress(MissingEvidence):
        is_started = site.generation == 3 and host.flag("openshift_clock_enabled", True)
        return is_started and not host.system.time_daemon and _ntp_offset(site, host) is not None
    return False


def _extremes(site: AnySite, clocks: Clocks, hosts: list[Host]) -> Iterator[Finding]:
    """Two clocks may each be close to the median, and too far from each other."""
    first, last = (pick(hosts, key=lambda host: clocks.offset(host).seconds) for pick in (min, max))
    if (gap := clocks.offset(last).plus(clocks.offset(first), -1)).least > _limit(site):
        message = f"Two clocks are more than {_limit(site):g} s apart. New certificates are rejected with {X509_ERROR}."
        yield fail(message, _SYNC_FIX, [last.saw(f"{gap} {first.name}")], hosts=[first.name, last.name])


@check("time.skew", SITE3, SITE4, applies=links.members, live=True, module="check_time")
def skew(site: AnySite) -> Iterator[Finding]:
    """The nodes' clocks agree with each other, and with an NTP server or the controller."""
    hosts = links.members(site)
    unread = gaps(hosts, offset_from_controller)
    findings = list(unread.values())
    if not (read := [host for host in hosts if host not in unread]):
        yield from findings
        return
    clocks = Clocks(site, read)
    reference = clocks.reference
    for host in (host for host in read if host is not reference):
        offset = clocks.offset(host)
        findings += on_host(
            host,
            lambda h, offset: _skew(site, h, offset, reference.name, may_fail=not _installer_will_sync(site, h)),
            host,
            offset,
        )
    if not any(clocks.offset(host).least > _limit(site) for host in read):
        findings += _extremes(site, clocks, read)
    offset, other = _ntp_offset(site, reference) or (offset_from_controller(reference), "the controller")
    if site.single_host or offset.least > MOST_CLOCK_SKEW:  # a cluster that is a little off as a whole works
        findings += on_host(reference, lambda: _skew(site, reference, offset, other, may_fail=bool(site.single_host)))
    yield from findings


@check("time.sync", SITE3, SITE4, each=links.members, live=True, module="check_time")
def sync(site: AnySite, host: Host) -> Iterator[Finding]:
    """chronyd or ntpd runs and is in sync with a server."""
    daemon = host.system.time_daemon
    if daemon is None and site.generation == 4 and not site.single_host:
        raise MissingEvidence("The temporary system runs no time daemon; the installed one will.", status="skipped")
    if daemon is None:
        yield warn(
            "Neither chronyd nor ntpd answers, so the clock is not synchronized.",
            "Add your NTP servers to /etc/chrony.conf and run: systemctl enable --now chronyd",
            [host.saw("no answer to chronyc tracking or ntpq -pn")],
        )
    elif not daemon.in_sync:
        message = f"{daemon.name} runs but is not synchronized with any server, so the clock drifts."
        yield warn(message, _SYNC_FIX, [host.saw(daemon.line)], caused_by="time.ntp_servers")
    elif daemon.offset > ADVISED_SKEW[0]:
        message = f"{daemon.name} reports an offset of more than a second, and corrects it only slowly."
        yield warn(message, "Step the clock: chronyc makestep, or restart ntpd with -g.", [host.saw(daemon.line)])
    else:
        yield passed("The time daemon is in sync with a server.", [host.saw(f"{daemon.name}: {daemon.line}")])


@check("time.ntp_servers", SITE3, SITE4, each=links.members, live=True, module="check_time")
def servers(site: AnySite, host: Host) -> Iterator[Finding]:
    """At least one of the NTP servers that the host is configured with answers, and is in sync."""
    for path, reason in () if site.requirements.ntp_servers else host.system.misread_time_files.items():
        message = f"The time daemon rejects or misreads {path}: {reason}."
        yield warn(message, "Save it with Unix line endings and no byte order mark.", [host.saw(reason, path)])
    if not (names := ntp_servers(site, host)):
        raise MissingEvidence("No NTP server is set in the configuration of chronyd or ntpd.", "time.sync")
    states = {server: ntp_state(host.connectivity.result(ntp_key(server))) for server in names}
    broken = {server: state for server, state in states.items() if state}
    # Pools and spare servers come and go; only one that a task names must answer.
    if len(broken) == len(names) or (broken and site.requirements.ntp_servers):
        yield fail_or_warn(
            f"{'No NTP server' if len(broken) == len(names) else 'Not every NTP server'} provides the time, "
            "so the clock drifts.",
            "Configure a working NTP server, and allow 123/udp to it.",
            [host.saw(f"{server}: {state}") for server, state in broken.items()],
            fatal=bool(site.requirements.ntp_servers) and len(broken) == len(names),
        )
    serving = [host.saw(f"{server}: answers") for server in names if server not in broken]
    yield passed("An NTP server answers each host.", serving)
