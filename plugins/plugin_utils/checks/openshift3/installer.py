"""Whether the installer can run: its access to the hosts, its Ansible and its version."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import ansible_versions
from ...knowledge.releases import Release, by_version
from ...knowledge.variables import OLD_BECOME_SPELLINGS
from ...model.host import Host
from ...model.openshift3.site import Site3
from ...wording import release_origin
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ..hosts import each_host


def _ansible_version(site: Site3) -> tuple[int, ...]:
    installer = site.installer
    if not installer.program:
        raise MissingEvidence(
            "The Ansible version that will run the installer is not known.",
            fix="State the ansible-playbook command that will run it (shiftready_installer_command).",
        )
    if not installer.ansible:
        reason = installer.error or "it was not found"
        raise MissingEvidence(f"The installer command starts {installer.program}: {reason}.", "installer.command")
    return tuple(map(int, installer.ansible.split(".")))


def _version_line(site: Site3) -> Line:
    return Line(f"{site.installer.program} --version: {site.installer.ansible}")


@check(
    "installer.unreachable",
    SITE3,
    each=each_host(),
    live=True,
    offline_too=lambda site: any(host.failure for host in site.subjects),
)
def unreachable(site: Site3, host: Host) -> Iterator[Finding]:
    """Ansible can log in to every host and run Python there."""
    if host.failure and host.evidence.connected:
        message = "Ansible can log in but cannot run Python on the host, so the installer cannot either."
        fix = "Install Python 2.7 or newer there, or correct ansible_python_interpreter."
        yield fail(message, fix, [host.saw(host.failure)])
    elif host.failure:
        message = "Ansible cannot reach the host. The installer needs every host, and stops in its first play."
        fix = "Check that the host is up, and that ssh with the inventory's user, address and key needs no prompt."
        yield fail(message, fix, [host.saw(host.failure)])
    elif not site.offline:
        yield passed("Ansible logs in to every host and runs Python there.", [host.saw(f"is {host.facts.hostname}")])


@check("installer.become", SITE3, each=each_host(), live=True)
def become(site: Site3, host: Host) -> Iterator[Finding]:
    """Ansible gets root on every host."""
    host.require_facts()
    if (access := host.evidence.access) is None:
        raise MissingEvidence("The evidence does not say how Ansible logged in.")
    if access.become_error is not None:
        yield fail(
            "Ansible logs in but cannot become root, so the installer fails in its first task.",
            "Give the login user passwordless sudo, or supply the password (-K or ansible_become_password).",
            [host.saw(access.become_error)],
        )
    elif not host.facts.is_root:
        yield fail(
            "Tasks do not run as root, so the installer fails as soon as it changes anything.",
            "Set ansible_become=true under [OSEv3:vars], or log in as root. If you start the installer with -b, pass "
            "-b here too.",
            [host.saw("not root"), *host.location("ansible_become")],
        )
    elif access.needs_tty:
        yield warn(
            "sudo needs a terminal. The installer's ansible.cfg turns pipelining on, which then fails with \"you must "
            'have a tty to run sudo".',
            "Delete `Defaults requiretty` with visudo.",
            [host.saw("sudo: you must have a tty to run sudo")],
        )
    else:
        yield passed("Tasks run as root on every host.", [host.saw("uid 0")])


@check("installer.version", SITE3, needs_whole_inventory=False)
def version(site: Site3) -> Iterator[Finding]:
    """The release to be installed is known."""
    release, source, guessed = site.release_choice
    if guessed:
        message = (
            f"No setting names the release. It is assumed to be {release}, from {source}. A check that applies to only "
            "part of that range gives a warning."
        )
        yield unknown(message, "State the exact release (shiftready_version).")
    elif site.hosts:
        yield passed("The release to be installed is known.", [Line(f"{release}, {release_origin(source)}")])


@check("installer.command", SITE3, needs_whole_inventory=False, applies=lambda site: site.installer.program)
def command(site: Site3) -> Iterator[Finding]:
    """The installer command exists."""
    if site.installer.missing:
        message = f"The installer command starts {site.installer.program}, which is not an executable program here."
        yield fail(message, "Correct the command (shiftready_installer_command).")
    elif site.installer.program and site.installer.ansible:
        yield passed("The installer command's program runs.", [_version_line(site)])


@check("installer.ansible_version", SITE3, needs_whole_inventory=False)
def ansible_version(site: Site3) -> Iterator[Finding]:
    """The installer's Ansible version works with its release."""
    used = _ansible_version(site)
    hits = [rule for rule in ansible_versions.MISMATCHES if rule.oldest <= used < rule.below]
    good = next(number for installers, number in ansible_versions.KNOWN_GOOD if installers.covers_newest(site.release))

    def worst(release: Release) -> ansible_versions.Mismatch | None:
        found = (rule for rule in hits if rule.installers.covers(release))
        return max(found, key=lambda rule: rule.fatal, default=None)

    outcomes = by_version(site.release, worst, *(rule.installers for rule in hits))
    always_fatal = all(rule and rule.fatal for rule in outcomes)
    for rule, installers in outcomes.items():
        if rule:
            yield fail_or_warn(
                f"The installer command uses Ansible {site.installer.ansible}, which does not work with "
                f"openshift-ansible {installers}: {rule.reason}.",
                f"Run the installer from a virtual environment: pip install ansible=={good}",
                [_version_line(site)],
                fatal=rule.fatal,
                installers=None if always_fatal else installers,
            )
    yield passed("The installer's release has no known problem with its Ansible version.", [_version_line(site)])


@check(
    "installer.old_become",
    SITE3,
    each=each_host(),
    applies=lambda site: any(s.name in OLD_BECOME_SPELLINGS for s in site.inventory.settings),
)
def old_become(site: Site3, host: Host) -> Iterator[Finding]:
    """The installer's Ansible still supports ansible_sudo and ansible_su, where the inventory relies on them."""
    for name in OLD_BECOME_SPELLINGS:
        relied_on = host.flag(name) and not host.has("ansible_become")
        if relied_on and _ansible_version(site) >= ansible_versions.DROPS_OLD_BECOME_SPELLINGS:
            yield warn(
                f"The installer's Ansible {site.installer.ansible} ignores {name}, so its tasks run as the login user.",
                f"Replace {name} with ansible_become=true.",
                host.location(name),
            )
        elif relied_on:
            yield passed(f"The installer's Ansible still supports {name}.", [*host.location(name), _version_line(site)])
