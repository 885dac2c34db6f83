"""Whether preflight could reach its hosts and read its input files."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.derived import grouped
from ...model.host import Host
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail, passed, unknown, warn
from ..hosts import on_host
from ..wording import LOGIN_FIX


def _logged_in(host: Host, which: str) -> Iterator[Finding]:
    yield passed(f"Ansible can log in to {which}.", [host.saw(f"hostname: {host.facts.hostname}")])


@check(
    "installer.unreachable",
    SITE4,
    live=True,
    offline_too=lambda site: site.vantage_failure or any(host.failure for host in site.lb_hosts),
    applies=lambda site: site.options.vantage or site.lb_hosts or site.booted,
)
def unreachable(site: Site4) -> Iterator[Finding]:
    """Ansible can log in to the vantage host, to each host in the lb group, and to each booted node."""
    if site.vantage_failure:
        name = site.options.vantage
        message = "Ansible cannot use the vantage host, so the site could not be checked from there."
        yield fail(message, LOGIN_FIX, [Line(site.vantage_failure, host=name)], hosts=[name])
    elif site.options.vantage and not site.offline:
        site.require_network()
        line = Line("ran the probe, and read the site's files", host=site.options.vantage)
        yield passed("Ansible can use the vantage host.", [line])
    for host in site.lb_hosts:
        if (reason := host.evidence.unreachable) and host.evidence.left_play:
            message = "The load balancer host was removed from the play, so the checks and later tasks skip it."
            yield fail(message, LOGIN_FIX, [host.saw(reason)], hosts=[host.name])
        elif reason:  # the install needs the load balancer, but not SSH access to it
            message = "Ansible cannot log in to the load balancer host."
            yield unknown(message, LOGIN_FIX, [host.saw(reason)], hosts=[host.name])
        elif not site.offline:
            yield from on_host(host, _logged_in, host, "each host in the lb group")
    for host in site.booted:
        if reason := host.failure:
            message = "The node is listed as booted, but Ansible cannot use it, so it was not checked."
            yield fail(message, LOGIN_FIX, [host.saw(reason)], hosts=[host.name])
        else:
            yield from on_host(host, _logged_in, host, "each booted node")
    if site.booted and (absent := [str(node) for node in site.options.nodes if node not in site.booted.values()]):
        message = "The inventory has no host for these nodes, so they were left out of the connectivity test."
        yield unknown(message, "Add them to the inventory.", hosts=absent)


@check("installer.discovery", SITE4, applies=lambda site: site.files.found.gaps)
def discovery(site: Site4) -> Iterator[Finding]:
    """The search for the site's files came to its end, and could read and place each file that it found."""
    for fix, gaps in grouped((each.fix, each) for each in site.files.found.gaps).items():
        message = f"The search for the site's files is incomplete, because of {listing(each.file for each in gaps)}."
        yield unknown(message, fix, [Line(each.reason, each.file) for each in gaps])


@check("installer.stray_file", SITE4, applies=lambda site: site.files.found.suspects)
def stray_file(site: Site4) -> Iterator[Finding]:
    """No file that seems meant for this cluster has a misspelt domain, or lies unloaded in a server's folder."""
    for each in site.files.found.suspects:
        yield warn(f"{each.file}: {each.reason}.", each.fix, [Line(each.reason, each.file)])


@check("installer.unsupported_file", SITE4, applies=lambda site: any(each.is_unsupported for each in site.files.inputs))
def unsupported_file(site: Site4) -> Iterator[Finding]:
    """No input file is of a type that these checks recognise but cannot read, such as Kea's configuration."""
    for each in (each for each in site.files.inputs if each.is_unsupported):
        message = f"{each.file} is a {each.kind}, which these checks cannot read. Errors in it are not detected."
        yield unknown(message, "Check that file yourself.", [Line(each.kind, each.file)])
