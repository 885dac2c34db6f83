"""Settings that the installer refuses together, or that never reach the hosts that read them."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge import variables
from ....knowledge.releases import Span, since
from ....knowledge.spelling import did_you_mean
from ....model.finding import Finding, fail, passed, warn
from ....model.host import Host
from ....model.openshift3.content import listed
from ....model.openshift3.site import Site3
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...hosts import each_host
from ...scopes import SITE3
from ...wording import suggestion
from ..repeats import if_repeated, joining
from ..sanity import refusal
from ..subjects import CONFIGURED
from .absence import missing
from .storage import UNSUPPORTED

_HOSTS = each_host(*CONFIGURED)
_PROVIDER = "openshift_cloudprovider_kind"
_CONSOLE_EXTENSIONS = (
    "openshift_master_extension_scripts",
    "openshift_master_extension_stylesheets",
    "openshift_master_extensions",
)


@check("inventory.network_plugin", SITE3, each=each_host(*CONFIGURED))
def network_plugin(site: Site3, host: Host) -> Iterator[Finding]:
    """At most one network plugin is on."""
    names = [f"openshift_use_{plugin}" for plugin in variables.NETWORK_PLUGINS]
    enabled = [name for name in names if host.flag(name, default=name == names[0])]
    if len(enabled) > 1:
        by_default = "" if host.has(names[0]) else f" ({names[0]} is true unless it is set)"
        yield refusal(
            site,
            f"{listing(enabled)} are true together{by_default}.",
            "The installer stops, as only one network plugin may be on.",
            "it sets up each of these network plugins on the same nodes.",
            f"Set {enabled[0]}=false, or keep only that one.",
            host.location(*enabled),
        )
    else:
        yield passed("At most one network plugin is on.", host.location(*names))


@check("inventory.cloud_provider", SITE3, each=each_host(*CONFIGURED))
def cloud_provider(site: Site3, host: Host) -> Iterator[Finding]:
    """A cloud provider is a known one and has the variables that it needs."""
    kind = host.text(_PROVIDER)
    if kind and kind not in variables.CLOUD_PROVIDERS:
        yield warn(
            f'{_PROVIDER} is "{kind}", for which the installer has no configuration.'
            f"{suggestion(kind, variables.CLOUD_PROVIDERS)}",
            f"Use {listing(variables.CLOUD_PROVIDERS, 'or')}; or delete the variable.",
            host.location(_PROVIDER),
        )
    installers, needed = variables.CLOUD_VARIABLES.get(kind, (None, ()))
    if absent := tuple(name for name in needed if not host.has(name)):
        yield missing(
            site,
            host,
            absent,
            f"{_PROVIDER} is {kind}, and the installer stops without {', '.join(absent)}.",
            "Set what is missing under [OSEv3:vars].",
            installers=installers,
        )
    elif kind:
        yield passed("The installer knows the cloud provider.", host.location(_PROVIDER))
        yield passed("The variables that it demands for that provider are set.", host.location(*needed))


@check("inventory.service_broker", SITE3, each=each_host(*CONFIGURED), releases=since("3.7"))
def service_broker(site: Site3, host: Host) -> Iterator[Finding]:
    """No service broker is to be both installed and removed."""
    for broker in ("ansible_service_broker", "template_service_broker"):
        if host.flag(f"{broker}_remove") and host.flag(f"{broker}_install", True):
            yield fail(
                f"{broker}_remove is true, and so is {broker}_install (its default). The installer stops, as "
                "they are mutually exclusive.",
                f"Set {broker}_install=false, or delete {broker}_remove.",
                host.location(f"{broker}_remove", f"{broker}_install"),
            )
        else:
            evidence = host.location(f"{broker}_remove", f"{broker}_install")
            yield passed("No service broker is to be both installed and removed.", evidence)


@check("inventory.dropped_feature", SITE3, each=each_host(*CONFIGURED), releases=since("3.6"))
def dropped_feature(site: Site3, host: Host) -> Iterator[Finding]:
    """No feature is asked for that the release has dropped."""
    for name in filter(host.has, _CONSOLE_EXTENSIONS):
        yield fail(
            f"{name} is set. The installer stops, as console extensions must now be served from URLs.",
            "Use openshift_web_console_extension_script_urls and ..._stylesheet_urls instead.",
            host.location(name),
            installers=since("3.9"),
        )
    for name in ("openshift_hosted_prometheus_deploy", "openshift_hosted_grafana_deploy"):
        if host.flag(name) and not host.flag(UNSUPPORTED):
            yield fail(
                f"{name} is true. The installer stops, as the monitoring operator has replaced it.",
                f"Delete {name}.",
                host.location(name),
                installers=Span("3.11"),
            )
    for name in ("openshift_use_dnsmasq", "openshift_node_dnsmasq_install_network_manager_hook"):
        if not host.flag(name, True) and not host.flag(UNSUPPORTED):
            yield fail(
                f"{name} is false. The installer stops, as nodes can no longer do without it.",
                f"Delete {name}.",
                host.location(name),
                installers=Span("3.7..3.10"),
            )
    yield passed("No variable asks for a dropped feature that this installer refuses.", site.inventory.variables_read)


@check("inventory.disable_check", SITE3, each=_HOSTS, over=joining(_HOSTS), releases=since("3.6"))
def disable_check(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_disable_check does not miss a health check by a slip."""
    names, location = listed(host, "openshift_disable_check"), host.location("openshift_disable_check")
    for name in names:
        if name == "*" or name in variables.HEALTH_CHECKS:
            continue
        # An entry that was meant for no check, or for one that is off anyway, does no harm.
        near = [did_you_mean(name, variables.HEALTH_CHECKS), *(c for c in variables.HEALTH_CHECKS if c in name)]
        if "*" not in names and (meant := [each for each in near if each and each not in names]):
            finding = warn(
                f'openshift_disable_check lists "{name}", which is no health check, so it disables nothing. '
                f"Did you mean {listing(meant)}?",
                "Correct the name; separate names with commas.",
                location,
            )
            general = "Several entries of openshift_disable_check are no health checks, so they disable nothing."
            yield if_repeated(finding, general, "", Line(f"{name}: did you mean {listing(meant)}?"))
    if names:
        yield passed("No health check stays on through a slip in openshift_disable_check.", location)


@check("inventory.variable_scope", SITE3, applies=lambda site: site.hosts)
def variable_scope(site: Site3) -> Iterator[Finding]:
    """Variables reach the hosts whose plays read them, with one value."""
    set_somewhere = {setting.name for setting in site.inventory.settings}
    for names, readers, whom in (
        (variables.READ_ON_FIRST_MASTER, [site.first_master], "the first master"),
        (variables.READ_ON_EVERY_MASTER, site.with_role("master"), "every master"),
        (variables.READ_ON_EVERY_NODE, site.with_role("node"), "every node"),
    ):
        for name in sorted(set_somewhere.intersection(names)):
            fix = f"Set {name} once, under [OSEv3:vars]."
            if without := [host for host in readers if not host.has(name)]:
                yield missing(
                    site,
                    without[0],
                    (name,),
                    f"The installer reads {name} on {whom}, but it is set only "
                    "for other hosts, so the default applies there.",
                    fix,
                    fatal=False,
                    hosts=[host.name for host in without],
                )
            elif names is variables.READ_ON_EVERY_MASTER and len({str(h.settings[name].value) for h in readers}) > 1:
                yield warn(
                    f"{name} differs between the masters, so they will be configured differently.",
                    fix,
                    [line for host in readers for line in host.location(name)],
                    hosts=[h.name for h in readers],
                )
            else:
                evidence = [host.settings[name].mention for host in readers]
                yield passed("These variables reach the hosts whose plays read them.", evidence)
