"""Whether Ansible reads the inventory, and reads it as it was meant."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.releases import STATIC_PODS, Span
from ....knowledge.spelling import did_you_mean
from ....knowledge.variables import GROUP_ROLES, JSON_CHECKED, KNOWN, PARENT_GROUP
from ....model.finding import Finding, fault, risk
from ....model.openshift3.site import Site
from ....readers.inventory_outline import Fault
from ....readers.source import Line
from ...api import check
from ...scopes import SITE3
from .absence import assignment_place

_HALF_READ = (
    "Ansible rejects the file: under the installer's ansible.cfg the run stops, and under any other the "
    "plays run on a half-read inventory."
)


def _place(found: Fault, text: str) -> list[Line]:
    return [Line(text, found.file, found.line)]


def _where(found: Fault) -> str:
    return f"{found.file}, line {found.line}" if found.line else found.file


@check("inventory.syntax", SITE3, needs_whole_inventory=False)
def syntax(site: Site) -> Iterator[Finding]:
    """Ansible can read every line of the inventory."""
    for found in site.inventory.faults:
        if found.kind == "syntax":
            yield fault(
                f"{_where(found)}: {found.reason}. Ansible stops reading there, so hosts and settings are lost.",
                found.fix,
                _place(found, found.reason),
            )


@check("inventory.misread", SITE3, needs_whole_inventory=False)
def misread(site: Site) -> Iterator[Finding]:
    """Ansible neither passes over a part of the inventory nor takes it for something else."""
    for found in site.inventory.faults:
        if found.kind == "ignored":
            # Among a cluster group's hosts, the stray text becomes a host that the installer must reach.
            yield fault(
                f"{_where(found)}: {found.reason}.",
                found.fix,
                _place(found, found.reason),
                fatal=found.group in GROUP_ROLES,
            )


@check("inventory.undefined_group", SITE3, needs_whole_inventory=False)
def undefined_group(site: Site) -> Iterator[Finding]:
    """Every group named under `:children` or in a `:vars` header is defined."""
    declared = site.inventory.group_lines.keys() or {*GROUP_ROLES, PARENT_GROUP}
    for found in site.inventory.faults:
        name, meant = found.subject, did_you_mean(found.subject, declared)
        hint = f" Did you mean {meant}?" if meant else ""
        if found.kind == "undefined_parent":
            fix = f"Rename the section to [{meant}:vars]." if meant else f"Define [{name}] or [{name}:children]."
            yield fault(
                f"[{name}:vars] sets variables for a group that is not defined.{hint} {_HALF_READ}",
                fix,
                _place(found, f"[{name}:vars]"),
            )
        elif found.kind == "undefined_child" and ("." in name or name in site.inventory.host_lines):
            yield fault(
                f"Hosts stand under [{found.group}:children], where only groups may. {_HALF_READ}",
                f"Move them under [{found.group}].",
                _place(found, name),
            )
        elif found.kind == "undefined_child":
            fix = f"Write {meant} in place of {name}." if meant else f"Delete the line, or add a [{name}] section."
            yield fault(
                f"[{found.group}:children] lists {name}, but no such group is defined.{hint} {_HALF_READ}",
                fix,
                _place(found, name),
            )


@check("inventory.misspelt_variable", SITE3)
def misspelt_variable(site: Site) -> Iterator[Finding]:
    """No variable is a slip or two away from one that the installer reads."""
    for assignment in site.inventory.assignments:
        if meant := site.inventory.misspellings.get(assignment.name):
            yield risk(
                f"The installer does not read {assignment.name}, so the setting has no effect. Did you mean {meant}?",
                f"Rename it to {meant}.",
                [assignment_place(assignment)],
            )


@check("inventory.undefined_variable", SITE3)
def undefined_variable(site: Site) -> Iterator[Finding]:
    """No value refers to a variable that nothing defines, such as a placeholder left from a how-to."""
    for setting in site.inventory.settings:
        if setting.state == "undefined":
            yield fault(
                f"{setting.name} refers to {setting.note}, which nothing defines. The installer stops with "
                f"\"'{setting.note}' is undefined\" when it reads the value.",
                f"Write the real value or define {setting.note}. If you pass it to the installer with -e, pass it "
                "here too.",
                [setting.place],
                hosts=setting.hosts,
                fatal=setting.name in KNOWN,
            )


@check("inventory.malformed_value", SITE3)
def malformed_value(site: Site) -> Iterator[Finding]:
    """Values that must be lists or mappings are well formed."""
    for setting in site.inventory.settings:
        if setting.state == "malformed":
            yield fault(
                f"The value of {setting.name} is malformed: {setting.note}. Ansible silently keeps it as "
                "text, and the installer fails where it uses the value.",
                "Pair up every quote and bracket, quote every word, and keep the value on one line.",
                [setting.place],
                hosts=setting.hosts,
            )
        elif setting.text_form and setting.name == "openshift_master_identity_providers":
            yield fault(
                f'{setting.name} reaches the installer as text, and its sanity check stops with "not a list".',
                "Take away any quotes around the whole value, and write true and false as 'true' and 'false'.",
                [setting.place],
                hosts=setting.hosts,
                installers=STATIC_PODS,
            )
        elif setting.text_form == "python" and setting.name in JSON_CHECKED:
            yield fault(
                f"{setting.name} reaches the installer as text that is not JSON, and its sanity check stops "
                'with "Found invalid json format variables".',
                "Write the value as JSON: double quotes inside, and no quotes around the whole.",
                [setting.place],
                hosts=setting.hosts,
                installers=Span("3.11"),
            )


@check("inventory.trailing_comment", SITE3)
def trailing_comment(site: Site) -> Iterator[Finding]:
    """No comment has become part of a value, as one does after an unquoted value in a `:vars` section."""
    for setting in site.inventory.settings:
        if isinstance(setting.value, str) and any(mark in setting.value for mark in (" #", "\t#", " ;")):
            yield risk(
                f"The comment after {setting.name} is part of its value.",
                "Move the comment to a line of its own.",
                [setting.place],
                hosts=setting.hosts,
            )
