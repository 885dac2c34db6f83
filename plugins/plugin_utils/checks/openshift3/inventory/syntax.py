"""Whether Ansible can parse the inventory, and reads it as intended."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....knowledge.releases import STATIC_PODS, Span
from ....knowledge.spelling import did_you_mean
from ....knowledge.variables import GROUP_ROLES, IDENTITY_PROVIDERS, JSON_CHECKED, KNOWN, PARENT_GROUP, STRUCTURED
from ....model.openshift3.site import Site3
from ....readers.inventory.outline import Fault
from ....readers.source import Problem
from ...api import SITE3, Finding, Line, check, fail, fail_or_warn, passed, warn
from ...file_problems import file_faults
from ...wording import suggestion
from ..repeats import if_repeated, joining
from ..sanity_checks import sanity_failure
from .missing_variables import assignment_location

_NOT_CONVERTED = "a task that needs a list or a mapping there may fail."
_REJECTED = (
    "Ansible rejects the file: with the installer's ansible.cfg the run stops, and with any other the plays run on a "
    "partial inventory."
)


def _problem(found: Fault, *, fatal: bool) -> Problem:
    return Problem(found.file, found.line or 0, found.reason, found.fix, fatal)


@check("inventory.syntax", SITE3, needs_whole_inventory=False)
def syntax(site: Site3) -> Iterator[Finding]:
    """Ansible can parse every line of the inventory's files."""
    for finding in file_faults(_problem(each, fatal=True) for each in site.inventory.faults if each.kind == "syntax"):
        yield replace(finding, message=f"{finding.message} Ansible stops reading there, and loses hosts and settings.")
    yield passed("Ansible can parse every line of the inventory's files.", site.inventory.files_read)


@check("inventory.misread", SITE3, needs_whole_inventory=False)
def misread(site: Site3) -> Iterator[Finding]:
    """Ansible neither skips nor misinterprets any part of the inventory."""
    # Among a cluster group's hosts, the stray text becomes a host that the installer must reach.
    yield from file_faults(
        _problem(each, fatal=each.group in GROUP_ROLES) for each in site.inventory.faults if each.kind == "ignored"
    )
    if site.hosts:
        yield passed("Ansible skips no line of the inventory, and mistakes none for a host.", site.inventory.files_read)


@check("inventory.undefined_group", SITE3, needs_whole_inventory=False)
def undefined_group(site: Site3) -> Iterator[Finding]:
    """Every group named under `:children` or in a `:vars` header is defined."""
    declared = site.inventory.group_lines.keys() or {*GROUP_ROLES, PARENT_GROUP}
    for found in (each for each in site.inventory.faults if each.kind.startswith("undefined")):
        name = text = found.subject
        meant, hint = did_you_mean(name, declared), suggestion(name, declared)
        if found.kind == "undefined_parent":
            text = f"[{name}:vars]"
            problem = f"{text} sets variables for a group that is not defined.{hint}"
            fix = f"Rename the section to [{meant}:vars]." if meant else f"Define [{name}] or [{name}:children]."
        elif "." in name or name in site.inventory.host_lines:
            problem = f"Hosts are listed under [{found.group}:children], which takes only groups."
            fix = f"Move them under [{found.group}]."
        else:
            problem = f"[{found.group}:children] lists {name}, but no such group is defined.{hint}"
            fix = f"Replace {name} with {meant}." if meant else f"Delete the line, or add a [{name}] section."
        yield fail(f"{problem} {_REJECTED}", fix, [Line(text, found.file, found.line)])
    if site.hosts:
        headers = [line for group in site.inventory.group_lines for line in site.inventory.group_location(group)]
        yield passed("Every group that the inventory's files refer to is defined.", headers)


@check("inventory.misspelt_variable", SITE3)
def misspelt_variable(site: Site3) -> Iterator[Finding]:
    """No variable is a misspelling of one that the installer reads."""
    for assignment in site.inventory.assignments:
        if meant := site.inventory.misspellings.get(assignment.name):
            yield warn(
                f"The installer does not read {assignment.name}, so the setting has no effect. Did you mean {meant}?",
                f"Rename it to {meant}.",
                [assignment_location(assignment)],
            )
    names = [Line(each.name, each.file, each.line) for each in site.inventory.assignments]
    yield passed("No variable in the inventory's files looks like a misspelt installer variable.", names)


@check("inventory.undefined_variable", SITE3, over=joining())
def undefined_variable(site: Site3) -> Iterator[Finding]:
    """No value refers to an undefined variable, such as a placeholder left from a how-to."""
    for setting in site.inventory.settings:
        if setting.state == "undefined":
            finding = fail_or_warn(
                f"{setting.name} refers to {setting.note}, which is not defined. The installer stops with "
                f"\"'{setting.note}' is undefined\" when it reads the value.",
                f"Write the real value or define {setting.note}. If you pass it to the installer with -e, pass it here "
                "too.",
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
        name, seen, hosts = setting.name, [setting.location], setting.hosts
        if setting.state == "malformed":
            message = (
                f"The value of {name} is malformed: {setting.note}. Ansible silently keeps it as a string, and the "
                "installer fails where it uses the value."
            )
            fix = "Close every quote and bracket, quote every string, and keep the value on one line."
            yield fail(message, fix, seen, hosts=hosts)
        elif setting.text_form and name == IDENTITY_PROVIDERS:
            message, stop = f"{name} reaches the installer as a string.", 'Its sanity check stops with "not a list".'
            fix = "Remove any quotes around the whole value, and write true and false as 'true' and 'false'."
            yield sanity_failure(site, message, stop, _NOT_CONVERTED, fix, seen, hosts=hosts, installers=STATIC_PODS)
        elif setting.text_form == "python" and name in JSON_CHECKED:
            message = f"{name} reaches the installer as a string that is not JSON."
            stop = 'Its sanity check stops with "Found invalid json format variables".'
            fix = "Write the value as JSON: double quotes inside, and no quotes around the whole value."
            yield sanity_failure(site, message, stop, _NOT_CONVERTED, fix, seen, hosts=hosts, installers=Span("3.11"))
        elif name in STRUCTURED and setting.state in ("set", "withheld"):
            yield passed("The lists and mappings among the values are well formed.", [setting.mention])


@check("inventory.trailing_comment", SITE3, over=joining())
def trailing_comment(site: Site3) -> Iterator[Finding]:
    """No comment has become part of a value, as happens after an unquoted value in a `:vars` section."""
    for setting in site.inventory.settings:
        if not isinstance(setting.value, str):
            continue
        if any(mark in setting.value for mark in (" #", "\t#", " ;")):
            message = f"The comment after {setting.name} is part of its value."
            finding = warn(message, "Move the comment to a separate line.", [setting.location], hosts=setting.hosts)
            yield if_repeated(finding, "The comments after several variables are part of their values.")
        else:
            yield passed("No comment is part of a value that these checks read.", [setting.location])
