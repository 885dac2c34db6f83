"""The variables that choose what gets installed, and those that a release no longer takes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....knowledge import overrides
from ....knowledge.releases import STATIC_PODS, Span, since, until
from ....knowledge.removed_variables import ENFORCED, REMOVED
from ....knowledge.variables import DEPLOYMENT_TYPES, EARLY_DEPLOYMENT_TYPES
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.host import Host
from ....model.openshift3.content import deployment_type_of
from ....model.openshift3.release_choice import VERSION_VARIABLES, series_of
from ....model.openshift3.site import Site3
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...hosts import each_host
from ...scopes import SITE3
from ...wording import suggestion
from ..repeats import if_repeated, joining
from ..sanity import let_through, refusal, sanity_skipped
from ..subjects import CONFIGURED
from .absence import missing

_TAG_FORMS = {
    "origin": (r"v?\d+\.\d+.*", "v3.11.0"),
    "openshift-enterprise": (r"v\d+\.\d+(\.\d+)*(-\d+(\.\d+)*)?", "v3.11.98"),
}


def _lost_its_zero(site: Site3, host: Host, variable: str = "openshift_release") -> bool:
    setting = host.settings.get(variable)
    if setting is None or setting.value not in (3.1, -3.1):
        return False
    return setting.typed.lstrip("-").startswith("3.10") or STATIC_PODS.covers(site.release)


@check("inventory.deployment_type", SITE3, each=each_host(*CONFIGURED))
def deployment_type(site: Site3, host: Host) -> Iterator[Finding]:
    """Every host has a valid deployment type."""
    names = (
        ("deployment_type",) if until("3.5").covers(site.release) else ("openshift_deployment_type", "deployment_type")
    )
    given = [host.text(name) for name in names if host.has(name)]
    valid = DEPLOYMENT_TYPES + (EARLY_DEPLOYMENT_TYPES if until("3.6").touches(site.release) else ())
    fix = f"Set {names[0]} to {listing(DEPLOYMENT_TYPES, 'or')} under [OSEv3:vars]."
    if not given:
        yield missing(
            site,
            host,
            names,
            f"{names[0]} is not set. The installer needs it on every host, and stops in its first checks.",
            f"{fix} If you pass it to the installer with -e, pass it here too.",
        )
    elif given[0] not in valid:
        yield fail(
            f'"{given[0]}" is not a valid {names[0]}, and the installer stops in its first checks.'
            f"{suggestion(given[0], valid)}",
            fix,
            host.location(*names),
        )
    elif len(set(given)) > 1:
        yield fail(
            f'{listing(names)} differ. The installer stops with "this conflict is not allowed".',
            "Delete deployment_type.",
            host.location(*names),
            installers=Span("3.6..3.7"),
        )
    yield passed("Every host has a valid deployment type.", host.location(*names))


@check("inventory.release", SITE3, each=each_host(*CONFIGURED))
def release(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_release is a version, and 3.10 has not become the number 3.1."""
    text = host.text("openshift_release")
    is_version = re.fullmatch(r"v?\d+(\.\d+){1,3}", text)
    fix = "Write two or three numbers, as in openshift_release=v3.11"
    if _lost_its_zero(site, host):
        yield fail(
            "Ansible reads an unquoted openshift_release=3.10 as the number 3.1, so the installer looks for "
            "the packages and images of 3.1.",
            "Write openshift_release=v3.10",
            host.location("openshift_release"),
        )
    elif host.has("openshift_release") and not is_version:
        yield fail(
            f'openshift_release is "{text}". The installer stops with "not a valid version string".',
            fix,
            host.location("openshift_release"),
            installers=since("3.6"),
        )
    elif text.count(".") == 3 and since("3.9").covers(site.release):
        yield refusal(
            site,
            f'openshift_release is "{text}".',
            'The installer stops with "openshift_release must be in the format".',
            "packages and images may not exist under four numbers.",
            fix,
            host.location("openshift_release"),
        )
    else:
        yield passed("openshift_release is a version.", host.location("openshift_release"))


@check("inventory.image_tag", SITE3, each=each_host(*CONFIGURED), releases=since("3.6"))
def image_tag(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_image_tag has the form that the deployment type needs."""
    tag = host.text("openshift_image_tag")
    form, example = _TAG_FORMS.get(deployment_type_of(host) if tag else "", _TAG_FORMS["origin"])
    if tag not in ("", "latest") and not re.fullmatch(form, tag):
        yield refusal(
            site,
            f'openshift_image_tag is "{tag}".',
            'The installer stops with "openshift_image_tag must be in the format".',
            "only a registry of your own may have images with such a tag.",
            f"Write it like openshift_image_tag={example}",
            host.location("openshift_image_tag"),
        )
    elif tag:
        yield passed("openshift_image_tag has a form that the installer accepts.", host.location("openshift_image_tag"))


@check("inventory.package_version", SITE3, each=each_host(*CONFIGURED))
def package_version(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_pkg_version starts with a dash, and -3.10 has not become a number."""
    version = host.text("openshift_pkg_version")
    if _lost_its_zero(site, host, "openshift_pkg_version"):
        yield fail(
            "Ansible reads an unquoted openshift_pkg_version=-3.10 as the number -3.1, so the installer looks for "
            "the packages of 3.1.",
            "Write the whole version, as in openshift_pkg_version=-3.10.0, or put it in quotes.",
            host.location("openshift_pkg_version"),
        )
    elif version and not version.startswith("-"):
        yield fail(
            f'openshift_pkg_version is "{version}". It is appended to package names, so without a leading '
            "dash the installer refuses it or finds no package.",
            f"Write openshift_pkg_version=-{version.lstrip('v')}",
            host.location("openshift_pkg_version"),
        )
    elif version:
        yield passed("openshift_pkg_version starts with a dash.", host.location("openshift_pkg_version"))


@check("inventory.version_mismatch", SITE3, applies=lambda site: site.hosts)
def version_mismatch(site: Site3) -> Iterator[Finding]:
    """The release, the image tag, the package version and the installer agree."""
    master = site.first_master
    if _lost_its_zero(site, master):
        raise MissingEvidence("openshift_release has no usable value.", "inventory.release")
    if _lost_its_zero(site, master, "openshift_pkg_version"):
        raise MissingEvidence("openshift_pkg_version has no usable value.", "inventory.package_version")
    series = series_of(master.settings.get("openshift_release"))
    if series and not Span(series).touches(site.release):
        yield warn(
            f"The inventory asks for {series}, but the installer is {site.release}. Each openshift-ansible is "
            "made for its own release only.",
            f"Use the installer of {series}, or correct openshift_release.",
            master.location("openshift_release"),
        )
    elif series and site.release_choice.source not in VERSION_VARIABLES:
        evidence = [*master.location("openshift_release"), Line(f"{site.release_choice.source}: {site.release}")]
        yield passed("openshift_release is the installer's release.", evidence)
    wanted = master.text("openshift_release").lstrip("v") or (
        "" if site.release_choice.guessed else str(site.release.series)
    )
    for name in ("openshift_image_tag", "openshift_pkg_version"):
        if (given := master.text(name)) and wanted not in given:
            yield fail(
                f'{name} is "{given}", which does not contain the release "{wanted}". The installer stops '
                f'with "{name} must match same major version as openshift_release".',
                f"Make both name the same version, or delete {name}.",
                master.location("openshift_release", name),
                installers=STATIC_PODS,
            )
        elif given and wanted and name != site.release_choice.source:
            yield passed(f"{name} is of the release to be installed.", master.location("openshift_release", name))


@check("inventory.removed_variable", SITE3, releases=STATIC_PODS, over=joining())
def removed_variable(site: Site3) -> Iterator[Finding]:
    """No variable is set that the release has removed."""
    for setting in site.inventory.settings:
        if not (removal := REMOVED.get(setting.name)) or not removal.installers.touches(site.release):
            continue
        is_checked = ENFORCED.touches(site.release)
        skipped = sanity_skipped(site) if is_checked else []
        if skipped:
            effect = let_through("a removed variable has no effect.")
        elif is_checked:
            effect = (
                f'The installer stops with "Found removed variables" (openshift-ansible {ENFORCED}); earlier '
                "ones ignore them."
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
            "Delete each. The evidence says what takes its place.",
            Line(f"{setting.name}: {removal.advice}"),
        )
    yield passed("No variable is set that the release has removed.", site.inventory.variables_read)


@check("inventory.ignored_variable", SITE3, each=each_host(*CONFIGURED))
def ignored_variable(site: Site3, host: Host) -> Iterator[Finding]:
    """No variable is set that the release silently ignores."""
    for name, installers, advice in (
        (
            "openshift_ip",
            overrides.IGNORES_OPENSHIFT_IP,
            "Move the default route to that address. For etcd alone, set etcd_ip.",
        ),
        ("etcd_ip", until("3.9"), "Set openshift_ip instead."),
        ("openshift_node_labels", Span("3.10"), "Put the labels into a group of openshift_node_groups."),
        ("openshift_node_kubelet_args", Span("3.10"), "Put them into the edits of a group of openshift_node_groups."),
        ("openshift_node_group_name", until("3.9"), "Use openshift_node_labels; node groups came with 3.10."),
    ):
        if host.has(name):
            yield warn(f"The installer ignores {name}.", advice, host.location(name), installers=installers)
    yield passed("None of the variables that this release is known to ignore is set.", site.inventory.variables_read)
