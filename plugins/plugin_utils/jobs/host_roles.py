"""The generation and the 4.x roles of the host that a module checks."""

from __future__ import annotations

from collections.abc import Mapping

from ..knowledge.node_ports4 import LB
from ..knowledge.releases4 import is_4x
from ..knowledge.site4 import GROUP_ROLES
from ..model.openshift3.site import cluster_roles
from .site_options import has_openshift3_groups

Groups = Mapping[str, list[str]]
GROUP_ROLES_4 = {**GROUP_ROLES, LB: LB}
_ONLY_4 = [group for group in GROUP_ROLES if group != "masters" and GROUP_ROLES[group] != "arbiter"]  # as in GlusterFS


def generation_of(host: str, groups: Groups, version: str) -> int:
    """Both generations have the groups masters and lb, so without a version the other groups decide."""
    if version:
        return 4 if is_4x(version) else 3
    members = {member for group in _ONLY_4 for member in groups.get(group, ())}
    if has_openshift3_groups(groups):
        return 4 if host in members and host not in cluster_roles(groups) else 3
    return 4 if members else 3


def roles_4(host: str, groups: Groups) -> tuple[str, ...]:
    return tuple(dict.fromkeys(role for group, role in GROUP_ROLES_4.items() if host in groups.get(group, ())))
