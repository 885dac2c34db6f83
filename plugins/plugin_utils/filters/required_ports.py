"""The ports on which a host of an OpenShift 3 cluster listens."""

from __future__ import annotations

from ..errors import InputError
from ..jobs.site_options import version_option
from ..knowledge.ports import API, DEFAULT_FEATURES, ROLES, SERVICES
from ..knowledge.releases import Release
from ..knowledge.variables import GROUP_ROLES
from ..model.requirements import Port
from ..option_values import as_list


def required_ports(names: object, version: object = "3.11", api_port: object = API.port) -> list[str]:
    roles = {GROUP_ROLES.get(name, name) for name in map(str, as_list(names))}.intersection(ROLES)
    if not roles:
        raise InputError(f"none of the names is a role or an installer's group; use {', '.join(ROLES)}")
    release, api = Release.parse(str(version_option(version))), Port.parse(api_port)
    ports = {
        api if service.port_variable == API.port_variable else Port(service.port, service.protocol)
        for service in SERVICES
        if service.role in roles
        and service.installers.covers_newest(release)
        and service.feature in ("", *DEFAULT_FEATURES)
    }
    return [str(port) for port in sorted(ports)]
