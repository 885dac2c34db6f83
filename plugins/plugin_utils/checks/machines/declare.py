"""Declaring checks for both generations."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...model.host import Host
from ...model.sites import AnySite
from ..hosts import for_each_host
from ..openshift3.declare import check as check3
from ..openshift4.declare import check as check4
from ..registry import Rule


def check(check_id: str, module: str, applies: Callable[[Any], object], *, live: bool = True) -> Callable[[Rule], Rule]:
    """Declare `rule(site)`."""

    def declare(rule: Rule) -> Rule:
        for declared in (check3, check4):
            declared(check_id, live=live, applies=applies, module=module)(rule)
        return rule

    return declare


def host_check(check_id: str, module: str, hosts: Callable[[AnySite], list[Host]]) -> Callable[[Rule], Rule]:
    """Declare `rule(site, host)` for each of the hosts."""

    def declare(rule: Rule) -> Rule:
        check(check_id, module, hosts)(for_each_host(rule, hosts))
        return rule

    return declare
