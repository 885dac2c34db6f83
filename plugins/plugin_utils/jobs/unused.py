"""The variables that a run was given and does not use."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from ..checks.runner import unmatched_skips
from ..errors import InputError
from ..evidence.document import Evidence, PostflightEvidence
from ..evidence.policy import Policy
from ..options import OPTIONS, PREFIX, Options, options_of_role
from .variable_names import NOT_A_VARIABLE, RESULTS, after_prefix, suggestion


def unknown_names(names: Iterable[str], given: Collection[str]) -> dict[str, str]:
    """Raises InputError for a misspelled name, which would leave something unchecked."""
    ours = {PREFIX + name for name in (*OPTIONS, *RESULTS)}
    unknown, typos = {}, []
    for name in sorted(name for name in names if name not in ours and after_prefix(name) is not None):
        if right := suggestion(name, given):
            typos.append(f"{name} {NOT_A_VARIABLE}; did you mean {right}?")
        elif name.startswith(PREFIX):
            unknown[name] = "no role has such a variable"
    if typos:
        raise InputError(f"{' '.join(typos)} Correct the name, or rename it if it is your own variable.")
    return unknown


def for_other_roles(role: str, given: Iterable[str]) -> dict[str, str]:
    return {PREFIX + name: f"the {role} role does not read it" for name in given if name not in options_of_role(role)}


def skip_warnings(patterns: Sequence[str], policy: Policy) -> list[str]:
    unmatched = unmatched_skips(patterns, (finding.id for finding in policy.findings))
    return [f"{PREFIX}skip: no check matches {pattern!r}" for pattern in unmatched]


def generation_of(evidence: Evidence) -> int:
    """0 if there is no site."""
    if isinstance(evidence, PostflightEvidence):
        return evidence.postflight.generation
    return 4 if evidence.openshift4 else 3 if evidence.inventory else 0


def without_effect(role: str, options: Options, generation: int, given: Collection[str]) -> dict[str, str]:
    """Those that turn out to have no effect once the kind of site is known."""
    if not generation:
        return {}
    other = 4 if generation == 3 else 3
    reasons = {name: f"only for OpenShift {other}" for name, option in OPTIONS.items() if option.generation == other}
    if options.add_nodes:
        reasons["installer_command"] = "no installer is run to add nodes"
    if generation == 4 and role == "diagnose":
        reasons["installer_command"] = "for OpenShift 4 a diagnosis does not run the installer"
    if not options.etcd_disk_test:
        reasons["etcd_dir"] = f"{PREFIX}etcd_disk_test is not set"
    if options.offline and options.nodes_booted:
        reasons["nodes_booted"] = "the run was offline"
    return {PREFIX + name: reasons[name] for name in options_of_role(role) if name in reasons and name in given}
