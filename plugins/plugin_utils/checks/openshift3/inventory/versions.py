"""The variables that choose what gets installed, and those that a release no longer accepts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....knowledge.releases import STATIC_PODS, Span, since, until
from ....knowledge.removed_variables import ENFORCED, IGNORED, REMOVED
from ....knowledge.variables import DEPLOYMENT_TYPES, EARLY_DEPLOYMENT_TYPES
from ....model.host import Host
from ....model.openshift3.release_choice import VERSION_VARIABLES, series_of
from ....model.openshift3.settings import deployment_type_of
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import SITE3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ...wording import suggestion
from ..repeats import if_repeated, joining
from ..sanity_checks import configured_hosts, if_sanity_skipped, sanity_failure, sanity_skipped
from .missing_variables import missing_variable

_TAG_FORMS = {
    "origin": (r"v?\d+\.\d+.*", "v3.11.0"),
    "openshift-enterprise": (r"v\d+\.\d+(\.\d+)*(-\d+(\.\d+)*)?", "v3.11.98"),
}


def _is_read_as_3_1(site: Site3, host: Host, variable: str = "openshift_release") -> bool:
    setting = host.settings.get(variable)
    if setting is None or setting.value not in (3.1, -3.1):
        return False
    return setting.typed.lstrip("-").startswith("3.10") or STATIC_PODS.covers(site.release)


@check("inventory.deployment_type", SITE3, each=configured_hosts)
def deployment_type(site: Site3, host: Host) -> Iterator[Finding]:
    """Every host has a valid deployment type."""
    is_early = until("3.5").covers(site.release)
    names = ("deployment_type",) if is_early else ("openshift_deployment_type", "deployment_type")
    given, seen = [host.text(name) for name in names if host.has(name)], host.location(*names)
    valid = DEPLOYMENT_TYPES + (EARLY_DEPLOYMENT_TYPES if until("3.6").overlaps(site.release) else ())
    fix = f"Set {names[0]} to {listing(DEPLOYMENT_TYPES, 'or')} under [OSEv3:vars]."
    if not given:
        message = f"{names[0]} is not set. The installer needs it on every host, and stops in its first checks."
        yield missing_variable(
            site, host, names, message, f"{fix} If you pass it to the installer with -e, pass it here too."
        )
    elif given[0] not in valid:
        message = f'"{given[0]}" is not a valid {names[0]}, and the installer stops in its first checks.'
        yield fail(message + suggestion(given[0], valid), fix, seen)
    elif len(set(given)) > 1:
        message = f'{listing(names)} differ. The installer stops with "this conflict is not allowed".'
        yield fail(message, "Delete deployment_type.", seen, installers=Span("3.6..3.7"))
    yield passed("Every host has a valid deployment type.", seen)


@check("inventory.release", SITE3, each=configured_hosts)
def release(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_release is a valid version, and an unquoted 3.10 is not read as the number 3.1."""
    text, seen = host.text("openshift_release"), host.location("openshift_release")
    value, fix = f'openshift_release is "{text}".', "Write two or three numbers, as in openshift_release=v3.11"
    if _is_read_as_3_1(site, host):
        message = (
            "Ansible reads an unquoted openshift_release=3.10 as the number 3.1, so the installer looks for the "
            "packages and images of 3.1."
        )
        yield fail(message, "Write openshift_release=v3.10", seen)
    elif seen and not re.fullmatch(r"v?\d+(\.\d+){1,3}", text):
        yield fail(
            f'{value} The installer stops with "not a valid version string".', fix, seen, installers=since("3.6")
        )
    elif text.count(".") == 3 and since("3.9").covers(site.release):
        stop = 'The installer stops with "openshift_release must be in the format".'
        yield sanity_failure(site, value, stop, "packages and images may not exist for a four-part version.", fix, seen)
    else:
        yield passed("The value of openshift_release is a valid version.", seen)


@check("inventory.image_tag", SITE3, each=configured_hosts, releases=since("3.6"))
def image_tag(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_image_tag has the format that the deployment type needs."""
    name = "openshift_image_tag"
    tag, seen = host.text(name), host.location(name)
    form, example = _TAG_FORMS.get(deployment_type_of(host) if tag else "", _TAG_FORMS["origin"])
    if tag not in ("", "latest") and not re.fullmatch(form, tag):
        stop = f'The installer stops with "{name} must be in the format".'
        otherwise = "only your own registry may have images with such a tag."
        yield sanity_failure(site, f'{name} is "{tag}".', stop, otherwise, f"Write it like {name}={example}", seen)
    elif tag:
        yield passed(f"The value of {name} has a format that the installer accepts.", seen)


@check("inventory.package_version", SITE3, each=configured_hosts)
def package_version(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_pkg_version starts with a dash, and an unquoted -3.10 is not read as a number."""
    name = "openshift_pkg_version"
    version, seen = host.text(name), host.location(name)
    if _is_read_as_3_1(site, host, name):
        message = (
            f"Ansible reads an unquoted {name}=-3.10 as the number -3.1, so the installer looks for the packages of "
            "3.1."
        )
        yield fail(message, f"Write the full version, as in {name}=-3.10.0, or put it in quotes.", seen)
    elif version and not version.startswith("-"):
        message = (
            f'{name} is "{version}". It is appended to package names, so without a leading dash the installer refuses '
            "it or finds no package."
        )
        yield fail(message, f"Write {name}=-{version.lstrip('v')}", seen)
    elif version:
        yield passed(f"The value of {name} starts with a dash.", seen)


@check("inventory.version_mismatch", SITE3, applies=lambda site: site.hosts)
def version_mismatch(site: Site3) -> Iterator[Finding]:
    """The release, the image tag, the package version and the installer agree."""
    master = site.first_master
    if _is_read_as_3_1(site, master):
        raise MissingEvidence("openshift_release has no usable value.", "inventory.release")
    if _is_read_as_3_1(site, master, "openshift_pkg_version"):
        raise MissingEvidence("openshift_pkg_version has no usable value.", "inventory.package_version")
    series = series_of(master.settings.get("openshift_release"))
    if series and not Span(series).overlaps(site.release):
        yield warn(
            f"The inventory specifies {series}, but the installer is {site.release}. Each openshift-ansible installs "
            "only its own release.",
            f"Use the installer of {series}, or correct openshift_release.",
            master.location("openshift_release"),
        )
    elif series and site.release_choice.source not in VERSION_VARIABLES:
        evidence = [*master.location("openshift_release"), Line(f"{site.release_choice.source}: {site.release}")]
        yield passed("The value of openshift_release is the installer's release.", evidence)
    default = "" if site.release_choice.guessed else str(site.release.series)
    wanted = master.text("openshift_release").lstrip("v") or default
    for name in ("openshift_image_tag", "openshift_pkg_version"):
        if (given := master.text(name)) and wanted not in given:
            yield fail(
                f'{name} is "{given}", which does not contain the release "{wanted}". The installer stops with "{name} '
                'must match same major version as openshift_release".',
                f"Make both name the same version, or delete {name}.",
                master.location("openshift_release", name),
                installers=STATIC_PODS,
            )
        elif given and wanted and name != site.release_choice.source:
            yield passed(
                f"The value of {name} matches the release to be installed.", master.location("openshift_release", name)
            )


@check("inventory.removed_variable", SITE3, releases=STATIC_PODS, over=joining())
def removed_variable(site: Site3) -> Iterator[Finding]:
    """No variable is set that the release has removed."""
    for setting in site.inventory.settings:
        if not (removal := REMOVED.get(setting.name)) or not removal.installers.overlaps(site.release):
            continue
        is_checked = ENFORCED.overlaps(site.release)
        skipped = sanity_skipped(site) if is_checked else []
        if skipped:
            effect = if_sanity_skipped("a removed variable has no effect.")
        elif is_checked:
            effect = (
                f'The installer stops with "Found removed variables" (openshift-ansible {ENFORCED}); earlier ones '
                "ignore them."
            )
        else:
            effect = "This installer ignores removed variables; later ones refuse them."
        finding = fail_or_warn(
            f"{setting.name} has been removed. {effect}",
            f"Delete {setting.name}. {removal.advice}",
            [setting.location, *skipped],
            hosts=setting.hosts,
            fatal=is_checked and not skipped,
            installers=removal.installers,
        )
        yield if_repeated(
            finding,
            f"Several variables have been removed. {effect}",
            "Delete each. The evidence says what replaces it.",
            Line(f"{setting.name}: {removal.advice}"),
        )
    yield passed("No variable is set that the release has removed.", site.inventory.variables_read)


@check("inventory.ignored_variable", SITE3, each=configured_hosts)
def ignored_variable(site: Site3, host: Host) -> Iterator[Finding]:
    """No variable is set that the release silently ignores."""
    for name, (installers, advice) in IGNORED.items():
        if host.has(name):
            yield warn(f"The installer ignores {name}.", advice, host.location(name), installers=installers)
    yield passed("None of the variables that this release is known to ignore is set.", site.inventory.variables_read)
