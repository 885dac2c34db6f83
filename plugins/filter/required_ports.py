# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.ansible_adapter.filters import filter_module
from ..plugin_utils.errors import InputError
from ..plugin_utils.jobs.site_options import version_option
from ..plugin_utils.knowledge.ports import API, DEFAULT_FEATURES, ROLES, SERVICES
from ..plugin_utils.knowledge.releases import Release
from ..plugin_utils.knowledge.variables import GROUP_ROLES
from ..plugin_utils.model.requirements import Port
from ..plugin_utils.option_values import as_list

DOCUMENTATION = """
name: required_ports
short_description: The ports on which a host of an OpenShift 3 cluster listens
description:
  - For the installer's default network plugin and ports. The result suits M(shiftready.openshift.check_ports).
author: Shiftready maintainers
positional: version, api_port
options:
  _input:
    description:
      - Roles (V(master), V(etcd), V(node), V(router), V(lb), V(nfs), V(glusterfs)) or the groups of the installer.
      - Other names are ignored, so C(group_names) works, but one must be known.
    type: raw
    required: true
  version:
    description: The release.
    type: str
    default: "3.11"
  api_port:
    description: The value of C(openshift_master_api_port).
    type: int
    default: 8443
"""

EXAMPLES = r"""
- name: An etcd host needs two ports
  ansible.builtin.assert:
    that: "['OSEv3', 'etcd'] | shiftready.openshift.required_ports(version='3.10') == ['2379/tcp', '2380/tcp']"
"""

RETURN = """
_value:
  description: Ports such as V(8443/tcp), in ascending order.
  type: list
  elements: str
"""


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


FilterModule = filter_module(required_ports)
