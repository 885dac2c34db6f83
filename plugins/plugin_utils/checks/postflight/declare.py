"""Declaring checks for an installed cluster."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...knowledge.releases import ANY_3X, Span
from ...model.host import Host
from ...model.postflight.cluster3 import Cluster3
from ..hosts import for_each_host
from ..registry import Rule, register


def check(
    check_id: str, *generations: int, applies: Callable[[Any], object] = lambda cluster: True, installers: Span = ANY_3X
) -> Callable[[Rule], Rule]:
    """Declare `rule(cluster)`."""

    def is_relevant(cluster: Any) -> object:
        if isinstance(cluster, Cluster3) and not installers.covers_newest(cluster.site.release):
            return False
        return cluster.offline or applies(cluster)

    def declare(rule: Rule) -> Rule:
        for generation in generations:
            register(
                check_id,
                generation,
                rule,
                rule=rule,
                applies=is_relevant,
                live=True,
                modules=("check_cluster",),
                releases=str(installers) if generation == 3 else "4.x",
                is_postflight=True,
            )
        return rule

    return declare


def host_check(check_id: str, *roles: str, installers: Span = ANY_3X) -> Callable[[Rule], Rule]:
    """Declare `rule(cluster, host)` for each 3.x host with one of the roles, or for every host."""

    def chosen(cluster: Cluster3) -> list[Host]:
        return cluster.hosts(*roles)

    def declare(rule: Rule) -> Rule:
        check(check_id, 3, applies=chosen, installers=installers)(for_each_host(rule, chosen))
        return rule

    return declare
