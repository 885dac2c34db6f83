"""What openshift-install says about its release, and about a copy of the configuration."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.installer_program import Reason
from ...knowledge.installer_program import KNOWS_RELEASE_ARCHITECTURE, RELEASE_OVERRIDE
from ...knowledge.releases4 import parse_release4
from ...model.openshift4.site import Site4
from ...wording import listing, release_origin
from ..api import SITE4, Finding, Line, check, fail, fail_or_warn, passed, unknown, warn
from ..severity import softened
from ..wording import installer_name

_FOR_AGENT = ("check_agent_config",)
_NAME_IT = "name the one that you will use (shiftready_installer_command)"


def _name(site: Site4) -> str:
    return installer_name(site.files.installer.version)


def _lines(reason: Reason) -> list[Line]:
    return [Line(reason.text, reason.file or None, reason.line or None)]


def _place(reason: Reason) -> str:
    return f"{reason.file}, line {reason.line}" if reason.line else reason.file or "the configuration"


@check("installer.release", SITE4, applies=lambda site: site.files.installer.version)
def release(site: Site4) -> Iterator[Finding]:
    """The installer is of the release that is stated or that wrote the directory, and fits the nodes' architecture."""
    program, choice = site.files.installer, site.installer_choice
    said = [Line(f"{program.path}: {program.version} {program.architecture}".strip())]
    if choice.other_version:
        yield warn(
            f"The installer is {program.version}, but the site's release is {choice.other_version}, "
            f"{release_origin(choice.other_source)}. An installer installs only its own release.",
            f"Use the installer of {choice.other_version}, or {_NAME_IT}. "
            "If the release is meant to change, state the new one (shiftready_version) and start in a new directory.",
            said,
        )
    if choice.other_image:
        own = " for ".join(filter(None, (program.version, program.architecture)))
        yield warn(
            f"The installer is {own}, but the stated release image is another one: {choice.other_image}. "
            "Stating an image does not change what the installer installs.",
            f"Use the installer of that image, or {_NAME_IT}. Otherwise correct the image (shiftready_release_image), "
            f"or set {RELEASE_OVERRIDE} (shiftready_installer_environment).",
            [*said, Line(f"release image {program.release_image}")],
        )
    wanted, config = site.setting("controlPlane.architecture"), site.known_config
    if config and wanted and choice.is_of_site and program.architecture not in ("", "multi", wanted):
        stated = f", and it is used in place of {choice.other_image}" if choice.other_image else ""
        yield fail_or_warn(
            f"The control plane is {wanted}, but the installer's release image is for {program.architecture}{stated}. "
            "The machines cannot run its images.",
            f"Use the installer of the {wanted} or the multi-architecture release, or correct the architecture.",
            [*config.location("controlPlane.architecture"), *said],
            fatal=KNOWS_RELEASE_ARCHITECTURE.covers(parse_release4(program.version, "").minors),
        )
    if choice.is_of_site:
        fits = " It fits the control plane's architecture." if wanted and program.architecture else ""
        image = [Line(f"release image {program.release_image}")] if program.release_image else []
        yield passed(f"The installer is {program.version}, and no input names another release.{fits}", [*said, *image])


@check("installer.validation", SITE4, also_in=_FOR_AGENT, applies=lambda site: site.files.installer.verdict)
def validation(site: Site4) -> Iterator[Finding]:
    """openshift-install, if there is one, accepts a copy of the configuration."""
    program = site.files.installer
    if program.obstacle:
        message = f"The installer has not validated the configuration: {program.obstacle}."
        yield Finding("unknown" if program.verdict == "failed" else "skipped", message, program.fix)
    for reason in program.errors:
        text = f"{reason.text.rstrip('.')}."
        if reason.kind == "machine":
            message = f"{_name(site)} does not create a FIPS cluster on this machine: {text}"
            fix = "Run openshift-install-fips on a machine that is in FIPS mode. The file need not change."
            yield fail_or_warn(message, fix, _lines(reason), fatal=program.is_named)
            continue
        fix = f"Correct {reason.field or 'it'}, and run preflight again: the installer may then find more."
        finding = fail(f"{_name(site)} refuses {_place(reason)}: {text}", fix, _lines(reason))
        doubt = "That installer was only found on the PATH, and is of another release than the site."
        yield finding if site.installer_choice.has_authority else softened(finding, doubt)
    for reason in (each for each in program.warnings if each.kind == "gap"):
        message = f"{_name(site)} left out a part of its validation: {reason.text.rstrip('.')}."
        yield unknown(message, "Check that part yourself, or run preflight where the installer can.", _lines(reason))
    if program.verdict == "accepted" and not site.installer_choice.has_authority:
        message = f"{_name(site)} accepts the configuration, but is of another release than the site."
        yield unknown(message, f"Put the right installer on the PATH, or {_NAME_IT}.", caused_by="installer.release")
    elif program.verdict == "accepted":
        claim = f"{_name(site)} accepts a copy of the configuration. That does not test the machines or any login."
        yield passed(claim, [Line(f"copied for `{program.command}`", file) for file in program.files])


@check("installer.warnings", SITE4, also_in=_FOR_AGENT, applies=lambda site: site.files.installer.warnings)
def warnings(site: Site4) -> Iterator[Finding]:
    """openshift-install warns of nothing in the configuration but deprecated keys."""
    found = site.files.installer.warnings
    notices = [line for each in found if each.kind == "notice" for line in _lines(each)]
    if ignored := [each for each in found if not each.kind and each.text.endswith(" is ignored") and each.field]:
        message = f"{_name(site)} ignores {listing(each.field for each in ignored)} in an agent-based install."
        yield warn(message, "Delete what you do not need.", [line for each in ignored for line in _lines(each)])
    others = [each for each in found if not each.kind and each not in ignored]
    for reason in others:
        message = f"{_name(site)} warns about {_place(reason)}: {reason.text.rstrip('.')}."
        yield warn(message, "Correct it, unless it is intended.", [*_lines(reason), *notices * (reason is others[-1])])
    yield passed("The installer's notices about deprecated or overridden settings do not stop an install.", notices)


@check(
    "installer.tools", SITE4, also_in=_FOR_AGENT, applies=lambda site: site.files.installer.command.startswith("agent")
)
def tools(site: Site4) -> Iterator[Finding]:
    """For an agent-based install, oc is on the PATH beside the installer."""
    program = site.files.installer
    if program.missing_tools:
        yield warn(
            f"{listing(program.missing_tools)} is not on the PATH, or only inside the checked folder. "
            "`agent create image` needs it to extract files from the release image.",
            "Install the OpenShift client of the same release.",
        )
    else:
        yield passed("The installer finds oc on the PATH.", [Line(f"oc, for {program.path}")])
