"""Whether Ansible reads the inventory, and reads it as it was meant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....knowledge.releases import STATIC_PODS, Span
from ....knowledge.spelling import did_you_mean
from ....knowledge.variables import GROUP_ROLES, JSON_CHECKED, KNOWN, PARENT_GROUP, STRUCTURED
from ....model.finding import Finding, fail, fail_or_warn, passed, warn
from ....model.openshift3.site import Site3
from ....readers.inventory.outline import Fault
from ....readers.source import Line, Problem
from ...api import check
from ...file_problems import file_faults
from ...scopes import SITE3
from ..repeats import if_repeated, joining
from ..sanity import refusal
from .absence import assignment_location

_NOT_CONVERTED = "a task that needs a list or a mapping there may fail."
_HALF_READ = (
    "Ansible rejects the file: under the installer's ansible.cfg the run stops, and under any other the "
    "plays run on a half-read inventory."
)


def _location(found: Fault, text: str) -> list[Line]:
    return [Line(text, found.file, found.line)]


def _problem(found: Fault, *, fatal: bool) -> Problem:
    return Problem(found.file, found.line or 0, found.reason, found.fix, fatal)


@check("inventory.syntax", SITE3, needs_whole_inventory=False)
def syntax(site: Site3) -> Iterator[Finding]:
    """Ansible can parse every line of the inventory's files."""
    for finding in file_faults(_problem(each, fatal=True) for each in site.inventory.faults if each.kind == "syntax"):
        yield replace(
            finding, message=f"{finding.message} Ansible stops reading there, so hosts and settings are lost."
        )
    yield passed("Ansible can parse every line of the inventory's files.", site.inventory.files_read)


@check("inventory.misread", SITE3, needs_whole_inventory=False)
def misread(site: Site3) -> Iterator[Finding]:
    """Ansible neither passes over a part of the inventory nor takes it for something else."""
    # Among a cluster group's hosts, the stray text becomes a host that the installer must reach.
    yield from file_faults(
        _problem(each, fatal=each.group in GROUP_ROLES) for each in site.inventory.faults if each.kind == "ignored"
    )
    if site.hosts:
        yield passed("Ansible skips no line of the inventory, and takes none for a host.", site.inventory.files_read)


@check("inventory.undefined_group", SITE3, needs_whole_inventory=False)
def undefined_group(site: Site3) -> Iterator[Finding]:
    """Every group named under `:children` or in a `:vars` header is defined."""
    declared = site.inventory.group_lines.keys() or {*GROUP_ROLES, PARENT_GROUP}
    for found in site.inventory.faults:
        name, meant = found.subject, did_you_mean(found.subject, declared)
        hint = f" Did you mean {meant}?" if meant else ""
        if found.kind == "undefined_parent":
            fix = f"Rename the section to [{meant}:vars]." if meant else f"Define [{name}] or [{name}:children]."
            yield fail(
                f"[{name}:vars] sets variables for a group that is not defined.{hint} {_HALF_READ}",
                fix,
                _location(found, f"[{name}:vars]"),
            )
        elif found.kind == "undefined_child" and ("." in name or name in site.inventory.host_lines):
            yield fail(
                f"Hosts stand under [{found.group}:children], where only groups may. {_HALF_READ}",
                f"Move them under [{found.group}].",
                _location(found, name),
            )
        elif found.kind == "undefined_child":
            fix = f"Write {meant} in place of {name}." if meant else f"Delete the line, or add a [{name}] section."
            yield fail(
                f"[{found.group}:children] lists {name}, but no such group is defined.{hint} {_HALF_READ}",
                fix,
                _location(found, name),
            )
    if site.hosts:
        headers = [line for group in site.inventory.group_lines for line in site.inventory.group_location(group)]
        yield passed("Every group that the inventory's files refer to is defined.", headers)


@check("inventory.misspelt_variable", SITE3)
def misspelt_variable(site: Site3) -> Iterator[Finding]:
    """No variable is a slip or two away from one that the installer reads."""
    for assignment in site.inventory.assignments:
        if meant := site.inventory.misspellings.get(assignment.name):
            yield warn(
                f"The installer does not read {assignment.name}, so the setting has no effect. Did you mean {meant}?",
                f"Rename it to {meant}.",
                [assignment_location(assignment)],
            )
    names = [Line(each.name, each.file, each.line) for each in site.inventory.assignments]
    yield passed("No variable in the inventory's files looks like a misspelt one of the installer's.", names)


@check("inventory.undefined_variable", SITE3, over=joining())
def undefined_variable(site: Site3) -> Iterator[Finding]:
    """No value refers to a variable that nothing defines, such as a placeholder left from a how-to."""
    for setting in site.inventory.settings:
        if setting.state == "undefined":
            finding = fail_or_warn(
                f"{setting.name} refers to {setting.note}, which nothing defines. The installer stops with "
                f"\"'{setting.note}' is undefined\" when it reads the value.",
                f"Write the real value or define {setting.note}. If you pass it to the installer with -e, pass it "
                "here too.",
                [setting.location],
                hosts=setting.hosts,
                fatal=setting.name in KNOWN,
            )
            yield if_repeated(finding, finding.message.replace(f"{setting.name} refers", "Several values refer", 1))
        elif setting.state != "deferred":
            yield passed("No value that can be known before the install uses an undefined variable.", [setting.mention])


@check("inventory.malformed_value", SITE3)
def malformed_value(site: Site3) -> Iterator[Finding]:
    """Values that must be lists or mappings are well formed."""
    for setting in site.inventory.settings:
        if setting.state == "malformed":
            yield fail(
                f"The value of {setting.name} is malformed: {setting.note}. Ansible silently keeps it as "
                "text, and the installer fails where it uses the value.",
                "Pair up every quote and bracket, quote every word, and keep the value on one line.",
                [setting.location],
                hosts=setting.hosts,
            )
        elif setting.text_form and setting.name == "openshift_master_identity_providers":
            yield refusal(
                site,
                f"{setting.name} reaches the installer as text.",
                'Its sanity check stops with "not a list".',
                _NOT_CONVERTED,
                "Take away any quotes around the whole value, and write true and false as 'true' and 'false'.",
                [setting.location],
                hosts=setting.hosts,
                installers=STATIC_PODS,
            )
        elif setting.text_form == "python" and setting.name in JSON_CHECKED:
            yield refusal(
                site,
                f"{setting.name} reaches the installer as text that is not JSON.",
                'Its sanity check stops with "Found invalid json format variables".',
                _NOT_CONVERTED,
                "Write the value as JSON: double quotes inside, and no quotes around the whole.",
                [setting.location],
                hosts=setting.hosts,
                installers=Span("3.11"),
            )
        elif setting.name in STRUCTURED and setting.state in ("set", "withheld"):
            yield passed("The lists and mappings among the values are well formed.", [setting.mention])


@check("inventory.trailing_comment", SITE3, over=joining())
def trailing_comment(site: Site3) -> Iterator[Finding]:
    """No comment has become part of a value, as one does after an unquoted value in a `:vars` section."""
    for setting in site.inventory.settings:
        if not isinstance(setting.value, str):
            continue
        if any(mark in setting.value for mark in (" #", "\t#", " ;")):
            finding = warn(
                f"The comment after {setting.name} is part of its value.",
                "Move the comment to a line of its own.",
                [setting.location],
                hosts=setting.hosts,
            )
            yield if_repeated(finding, "The comments after several variables are part of their values.")
        else:
            yield passed("No comment is part of a value that these checks read.", [setting.location])
