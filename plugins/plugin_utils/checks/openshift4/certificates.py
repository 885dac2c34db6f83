"""The certificates in the Ignition files, and the clocks that must agree with them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...evidence.network import Clock
from ...knowledge.site4 import ADVISED_HOURS_LEFT, CLUSTER_ISSUERS, MOST_CLOCK_SKEW, SERVICES
from ...model.host import Host
from ...model.openshift4.site import Site4
from ...readers.certificates import Certificate
from ...readers.installer.ignition import CLUSTER_TLS
from ...wording import duration, moment
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, passed, warn
from ..hosts import gaps
from ..wording import X509_ERROR
from .ignition import REGENERATE_FIX, ignitions

_CLOCK_FIX = "Correct the clock and enable NTP. Also check the hardware clocks of the hypervisors and machines."
_RUNNING_FIX = (
    "A cluster or its bootstrap machine already answers at the API's address. A cluster that has finished its install "
    "renews these certificates itself; to add nodes to it, say so (shiftready_add_nodes). If `oc get nodes` shows that "
    "the install has failed, start a new one in a new, empty directory."
)
_ROUNDING = 60  # seconds by which a clock may trail the files, since no machine boots faster


def _certificates(site: Site4) -> list[tuple[str, Certificate]]:
    return [(each.file, certificate) for each in ignitions(site) for certificate in each.cluster_certificates]


def valid_from(site: Site4) -> float:
    """The time from which every certificate is valid. 0 if there is none."""
    try:
        return max((certificate.not_before for _, certificate in _certificates(site)), default=0)
    except MissingEvidence:
        return 0


def _line(file: str, certificate: Certificate) -> Line:
    validity = f"from {moment(certificate.not_before)} to {moment(certificate.not_after)}"
    return Line(f"{certificate.path}: valid {validity}", file)


def _running_servers(site: Site4) -> list[Line]:
    """The control plane's ports that have shown a certificate from a cluster's own CA."""
    with suppress(MissingEvidence):
        site.require_network()
        return [
            Line(f'{address} port {service.port}: certificate from "{shown.issuer}"')
            for service in SERVICES
            if service.is_control_plane
            for address in site.lb.addresses(service)
            if (call := site.network.call(address, service.port))
            for shown in call.certificates[:1]
            if CLUSTER_ISSUERS.fullmatch(shown.issuer)
        ]
    return []


@check("certs.expired", SITE4, applies=lambda site: not site.has_cluster)
def expired(site: Site4) -> Iterator[Finding]:
    """Every certificate in the Ignition files has at least 12 hours left."""
    found = _certificates(site)
    if not any(certificate.path.startswith(CLUSTER_TLS) for _, certificate in found):
        from_state = [(state.file, each) for state in site.directory.states for each in state.certificates]
        found += from_state
        if not from_state and all(certificate.not_after > site.now for _, certificate in found):
            raise MissingEvidence("The certificates that last 24 hours are in bootstrap.ign, which was not found.")
    found.sort(key=lambda pair: pair[1].not_after)
    end = found[0][1].not_after
    lines = [_line(*pair) for pair in found if pair[1].not_after < site.now + ADVISED_HOURS_LEFT * 3600]
    servers = _running_servers(site) if lines else []
    fix, lines = _RUNNING_FIX if servers else REGENERATE_FIX, [*lines, *servers]
    if end < site.now:
        count = len({certificate.fingerprint for _, certificate in found if certificate.not_after < site.now})
        yield fail(
            f"The Ignition files have expired certificates ({count}). "
            f"The first expired at {moment(end)}, {duration(site.now - end)} ago. Masters fail with {X509_ERROR}.",
            fix,
            lines,
        )
    elif lines:
        yield warn(
            f"Certificates in the Ignition files expire in {duration(end - site.now)}, at {moment(end)}. An install "
            f"that starts with less than {ADVISED_HOURS_LEFT} hours left may fail during certificate rotation.",
            fix,
            lines,
        )
    else:
        claim = f"The first of the installer's certificates expires in {duration(end - site.now)}, at {moment(end)}."
        yield passed(claim, [_line(*pair) for pair in found])


@check("time.certificates", SITE4, applies=lambda site: not site.has_cluster and _certificates(site))
def not_yet_valid(site: Site4) -> Iterator[Finding]:
    """The certificates are not dated in the future."""
    file, newest = max(_certificates(site), key=lambda pair: pair[1].not_before)
    if newest.not_before > site.now + _ROUNDING:
        yield fail(
            f"The certificates are not valid until {moment(newest.not_before)}, "
            f"{duration(newest.not_before - site.now)} from now. "
            f"This host's clock is behind, or the installer host's clock was ahead. Machines fail with {X509_ERROR}.",
            f"{_CLOCK_FIX} Then generate the files again in a new directory.",
            [_line(file, newest)],
        )
    else:
        yield passed("The newest certificate is already valid by the controller's clock.", [_line(file, newest)])


def _clock_of(host: Host) -> Clock:
    reading = host.facts.clock
    if not host.evidence.collected_at:
        raise MissingEvidence("It is not known when the host's clock was read.")
    return Clock(host.name, reading, host.evidence.collected_at)


@check("time.clock", SITE4, live=True)
def clock(site: Site4) -> Iterator[Finding]:
    """The clocks of the vantage host, load balancer and web server match the controller and the certificates."""
    site.require_network()
    if not site.network.clocks:
        raise MissingEvidence("The vantage host's clock was not read.")
    clocks = site.network.clocks[0 if site.options.vantage else 1 :]  # the first is the vantage host's own
    unread = gaps(site.lb_hosts, _clock_of)
    clocks += [_clock_of(host) for host in site.lb_hosts if host not in unread]
    yield from unread.values()
    if not clocks:
        raise MissingEvidence("Only this host's clock could be read.", status="skipped")
    made = valid_from(site)
    for each in clocks:
        skew, is_too_early = each.reading - each.controller, each.reading + _ROUNDING < made <= each.controller
        line = Line(f"{each.owner}: {moment(each.reading)}; controller: {moment(each.controller)}")
        if abs(skew) > MOST_CLOCK_SKEW or is_too_early:
            yield warn(
                f"The clock of {each.owner} is {duration(abs(skew))} {'ahead of' if skew > 0 else 'behind'} the "
                f"controller's{', and before the certificates become valid' if is_too_early else ''}. "
                f"Machines with the same time may fail with {X509_ERROR}.",
                _CLOCK_FIX,
                [line],
            )
        else:
            yield passed(f"All readable clocks are within {duration(MOST_CLOCK_SKEW)} of the controller's.", [line])
