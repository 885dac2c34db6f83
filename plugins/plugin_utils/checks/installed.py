"""What becomes of preflight's checks and findings once the cluster runs."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..knowledge.adding_nodes import AS_INSTALLED, EFFECTS, INSTALL_ONLY
from ..model.finding import Finding, id_matches

if TYPE_CHECKING:  # the checks of 3.x and of logs load this file too
    from ..model.openshift4.site import Site4


def is_outdated(site: Site4, check_id: str) -> bool:
    if id_matches(check_id, AS_INSTALLED) and not site.tests_pulls:
        return True
    # An upgrade changes the release, and a mirror may have dropped the first one.
    return id_matches(check_id, INSTALL_ONLY) or (check_id == "registry.image" and not site.run_options.release_image)


def for_running_cluster(check_id: str, finding: Finding) -> Finding:
    for before, after in EFFECTS.items():
        finding = replace(
            finding, message=finding.message.replace(before, after), fix=finding.fix.replace(before, after)
        )
    if finding.status == "fail" and id_matches(check_id, AS_INSTALLED):
        doubt = "This is by the settings of the install, which the cluster may have changed since."
        return replace(finding, status="warn", message=f"{finding.message} {doubt}")
    return finding
