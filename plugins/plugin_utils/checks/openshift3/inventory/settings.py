"""Settings that the installer refuses together, or that never reach the hosts that read them."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge import variables
from ....knowledge.releases import Span, since
from ....knowledge.spelling import did_you_mean
from ....knowledge.variables import CLOUD_PROVIDER
from ....model.host import Host
from ....model.openshift3.settings import DISABLE_CHECK, list_value
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import SITE3, Finding, Line, check, fail, passed, warn
from ...wording import suggestion
from ..repeats import if_repeated, joining
from ..sanity_checks import configured_hosts, sanity_failure
from .missing_variables import missing_variable
from .storage import UNSUPPORTED

_CONSOLE_EXTENSIONS = (
    "openshift_master_extension_scripts",
    "openshift_master_extension_stylesheets",
    "openshift_master_extensions",
)


@check("inventory.network_plugin", SITE3, each=configured_hosts)
def network_plugin(site: Site3, host: Host) -> Iterator[Finding]:
    """At most one network plugin is enabled."""
    names = [f"openshift_use_{plugin}" for plugin in variables.NETWORK_PLUGINS]
    enabled = [name for name in names if host.flag(name, default=name == names[0])]
    if len(enabled) > 1:
        by_default = "" if host.has(names[0]) else f" ({names[0]} is true unless it is set)"
        yield sanity_failure(
            site,
            f"{listing(enabled)} are true at the same time{by_default}.",
            "The installer stops, as only one network plugin may be enabled.",
            "it sets up each of these network plugins on the same nodes.",
            f"Set {enabled[0]}=false, or keep only that one.",
            host.location(*enabled),
        )
    else:
        yield passed("At most one network plugin is enabled.", host.location(*names))


@check("inventory.cloud_provider", SITE3, each=configured_hosts)
def cloud_provider(site: Site3, host: Host) -> Iterator[Finding]:
    """The cloud provider is supported and has the variables that it needs."""
    kind = host.text(CLOUD_PROVIDER)
    if kind and kind not in variables.CLOUD_PROVIDERS:
        yield warn(
            f'{CLOUD_PROVIDER} is "{kind}", for which the installer has no '
            f"configuration.{suggestion(kind, variables.CLOUD_PROVIDERS)}",
            f"Use {listing(variables.CLOUD_PROVIDERS, 'or')}; or delete the variable.",
            host.location(CLOUD_PROVIDER),
        )
    installers, needed = variables.CLOUD_VARIABLES.get(kind, (None, ()))
    if absent := tuple(name for name in needed if not host.has(name)):
        message = f"{CLOUD_PROVIDER} is {kind}, and the installer stops without {', '.join(absent)}."
        yield missing_variable(
            site, host, absent, message, "Set what is missing under [OSEv3:vars].", installers=installers
        )
    elif kind:
        yield passed("The installer knows the cloud provider.", host.location(CLOUD_PROVIDER))
        yield passed("The variables that the cloud provider requires are set.", host.location(*needed))


@check("inventory.service_broker", SITE3, each=configured_hosts, releases=since("3.7"))
def service_broker(site: Site3, host: Host) -> Iterator[Finding]:
    """No service broker is set to be both installed and removed."""
    for broker in ("ansible_service_broker", "template_service_broker"):
        remove, install = f"{broker}_remove", f"{broker}_install"
        if host.flag(remove) and host.flag(install, True):
            message = (
                f"{remove} is true, and so is {install} (its default). The installer stops, as they are mutually "
                "exclusive."
            )
            yield fail(message, f"Set {install}=false, or delete {remove}.", host.location(remove, install))
        else:
            yield passed("No service broker is set to be both installed and removed.", host.location(remove, install))


@check("inventory.dropped_feature", SITE3, each=configured_hosts, releases=since("3.6"))
def dropped_feature(site: Site3, host: Host) -> Iterator[Finding]:
    """No variable enables a feature that the release has removed."""
    for name in filter(host.has, _CONSOLE_EXTENSIONS):
        yield fail(
            f"{name} is set. The installer stops, as console extensions must now be served from URLs.",
            "Use openshift_web_console_extension_script_urls and ..._stylesheet_urls instead.",
            host.location(name),
            installers=since("3.9"),
        )
    for name in ("openshift_hosted_prometheus_deploy", "openshift_hosted_grafana_deploy"):
        if host.flag(name) and not host.flag(UNSUPPORTED):
            message = f"{name} is true. The installer stops, as the monitoring operator has replaced it."
            yield fail(message, f"Delete {name}.", host.location(name), installers=Span("3.11"))
    for name in ("openshift_use_dnsmasq", "openshift_node_dnsmasq_install_network_manager_hook"):
        if not host.flag(name, True) and not host.flag(UNSUPPORTED):
            message = f"{name} is false. The installer stops, as nodes now require it."
            yield fail(message, f"Delete {name}.", host.location(name), installers=Span("3.7..3.10"))
    yield passed("No variable enables a removed feature that this installer refuses.", site.inventory.variables_read)


@check("inventory.disable_check", SITE3, each=configured_hosts, over=joining(configured_hosts), releases=since("3.6"))
def disable_check(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_disable_check has no misspelt health check."""
    names, location = list_value(host, DISABLE_CHECK), host.location(DISABLE_CHECK)
    for name in names:
        if name == "*" or name in variables.HEALTH_CHECKS:
            continue
        # An entry that was meant for no check, or for one that is off anyway, does no harm.
        near = [did_you_mean(name, variables.HEALTH_CHECKS), *(c for c in variables.HEALTH_CHECKS if c in name)]
        if "*" not in names and (meant := [each for each in near if each and each not in names]):
            finding = warn(
                f'openshift_disable_check lists "{name}", which is not a health check, so it disables nothing. Did you '
                f"mean {listing(meant)}?",
                "Correct the name; separate names with commas.",
                location,
            )
            general = "Several entries of openshift_disable_check are not health checks, so they disable nothing."
            yield if_repeated(finding, general, "", Line(f"{name}: did you mean {listing(meant)}?"))
    if names:
        yield passed("No health check stays enabled because of a typo in openshift_disable_check.", location)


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
                message = (
                    f"The installer reads {name} on {whom}, but it is set only for other hosts, so the default applies "
                    "there."
                )
                yield missing_variable(
                    site, without[0], (name,), message, fix, fatal=False, hosts=[h.name for h in without]
                )
            elif names is variables.READ_ON_EVERY_MASTER and len({str(h.settings[name].value) for h in readers}) > 1:
                message = f"{name} differs between the masters, so they will be configured differently."
                evidence = [host.settings[name].location for host in readers]
                yield warn(message, fix, evidence, hosts=[host.name for host in readers])
            else:
                evidence = [host.settings[name].mention for host in readers]
                yield passed("The variables that were examined reach the hosts whose plays read them.", evidence)
