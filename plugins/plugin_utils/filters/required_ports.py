"""The ports that the roles of a host need."""

from __future__ import annotations

from ..errors import InputError
from ..jobs.host_roles import GROUP_ROLES_4
from ..jobs.site_options import version_option
from ..knowledge.node_ports4 import ROLE_PORTS
from ..knowledge.ports import API, DEFAULT_FEATURES, ROLES, SERVICES
from ..knowledge.releases import Release
from ..knowledge.releases4 import is_4x
from ..knowledge.variables import GROUP_ROLES, PARENT_GROUP
from ..model.openshift4.role_ports import OVERLAY_PORTS, role_ports
from ..model.requirements import PortRange
from ..option_values import as_list

_NAMES_3 = {**{role: role for role in ROLES}, **GROUP_ROLES}
_NAMES_4 = {**{role: role for role in ROLE_PORTS}, **GROUP_ROLES_4}
_ONLY_3, _ONLY_4 = {PARENT_GROUP, *_NAMES_3} - {*_NAMES_4}, {*_NAMES_4} - {*_NAMES_3}
_API_4 = 6443


def required_ports(
    names: object, version: object = None, api_port: object = None, network_type: object = None
) -> list[str]:
    given = set(map(str, as_list(names)))
    is_four = is_4x(str(version)) if version else bool(given & _ONLY_4 and not given & _ONLY_3)
    known = {**_NAMES_4, "node": "worker", "nodes": "worker"} if is_four else _NAMES_3
    if not (roles := {known[name] for name in given if name in known}):
        use = f"for OpenShift 3 use {', '.join(ROLES)}; for OpenShift 4 use {', '.join(ROLE_PORTS)}"
        raise InputError(f"none of the names is a role or a group of OpenShift {4 if is_four else 3}; {use}")
    api = PortRange.parse(api_port or (_API_4 if is_four else API.port))
    if not api.is_single:
        raise InputError("api_port must be one port, not a range")
    if not is_four:
        if network_type:
            raise InputError('network_type is only for OpenShift 4; give a version such as "4.16"')
        return _ports_3(roles, Release.parse(version_option(version) or "3.11"), api)
    if api.first != _API_4:
        raise InputError(f"the API of OpenShift 4 is always on port {_API_4}")
    if network_type and str(network_type) not in OVERLAY_PORTS:
        raise InputError(f"network_type must be {' or '.join(OVERLAY_PORTS)}")
    return list(map(str, role_ports(roles, version_option(version, 4), str(network_type or ""))))


def _ports_3(roles: set[str], release: Release, api: PortRange) -> list[str]:
    ports = {
        api if service.port_variable == API.port_variable else PortRange(service.port, service.port, service.protocol)
        for service in SERVICES
        if service.role in roles
        and service.installers.covers_newest(release)
        and service.feature in ("", *DEFAULT_FEATURES)
    }
    return [str(port) for port in sorted(ports)]
