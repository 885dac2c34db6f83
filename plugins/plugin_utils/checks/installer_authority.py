"""Reconciles our findings with the verdict of openshift-install."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..model.finding import Finding
from ..readers.source import Line
from .wording import REJECTED, installer_name

if TYPE_CHECKING:  # a diagnosis of logs imports this, and needs no site
    from ..model.openshift4.site import Site4

_THEIRS = ("installer.validation", "installer.warnings")
_ON_THE_FILES = ("install_config", "proxy", "agent", "installer.release")
_SYNTAX = ("install_config.file", "agent.file")
_ENOUGH_WORDS = 2
_COMMON_WORDS = {"platform", "value", "must", "with", "that", "when", "have", "only", "file", "install", "invalid"}


def reconciled(site: Site4, findings: list[Finding]) -> list[Finding]:
    program = site.files.installer
    if program.verdict == "accepted" and site.installer_choice.has_authority:
        findings = [_overruled(each, site) if _claims_refusal(each, site) else each for each in findings]
    return _without_repeats(site, findings) if program.errors or program.warnings else findings


def _claims_refusal(finding: Finding, site: Site4) -> bool:
    """Of files that the installer has seen."""
    files = {line.file for line in finding.evidence if line.file}
    return finding.is_refusal and bool(files) and files <= set(site.files.installer.files)


def _overruled(finding: Finding, site: Site4) -> Finding:
    """Not a pass: the check's own claim would be untrue."""
    name = installer_name(site.files.installer.version)
    claim = finding.message.replace(f" {REJECTED}", "")
    message = f"{name} accepts the file, so this rule does not apply: {claim}"
    return replace(finding, status="skipped", message=message, fix="")


def _without_repeats(site: Site4, findings: list[Finding]) -> list[Finding]:
    """Ours has the better fix, so it stays, and quotes the installer in case that means something else on the line."""
    apart = {each.text for each in site.files.installer.errors if each.kind == "machine"}  # no edit of a file mends it
    theirs = {at: each for at, each in enumerate(findings) if each.id in _THEIRS and each.is_fault and each.evidence}
    theirs = {at: each for at, each in theirs.items() if each.evidence[0].text not in apart}
    twins = {}  # the position of ours, by that of theirs
    for at, said in theirs.items():
        if same := [own for own, ours in enumerate(findings) if _is_same_fault(ours, said)]:
            twins[at] = same[0]
    # It lists all of its reasons, so a refusal that we foresee is among them, even if it points at another line.
    for own, ours in enumerate(findings):
        if own not in twins.values() and ours.status == "fail" and _claims_refusal(ours, site):
            scores = {at: _likeness(ours, each) for at, each in theirs.items() if at not in twins}
            best = max([_ENOUGH_WORDS, *scores.values()])
            twins |= {at: own for at, score in scores.items() if score == best}
    kept = {at: each for at, each in enumerate(findings) if at not in twins}
    for at, own in twins.items():
        quotes = (line._replace(text=f"openshift-install: {line.text}") for line in theirs[at].evidence)
        kept[own] = replace(kept[own], evidence=(*kept[own].evidence, *quotes))
    return list(kept.values())


def _likeness(ours: Finding, theirs: Finding) -> int:
    """The number of words that they share. Two findings that a file cannot be parsed need none."""
    said = theirs.evidence[0]
    if theirs.status != "fail" or all(line.file != said.file for line in ours.evidence):
        return 0
    if ours.id in _SYNTAX and "unmarshal" in said.text:
        return _ENOUGH_WORDS
    return len(_words(f"{ours.message} {ours.evidence[0].text}") & _words(said.text))


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in re.findall(r"[A-Za-z][a-z]{3,}", text)} - _COMMON_WORDS


def _is_same_fault(ours: Finding, theirs: Finding) -> bool:
    is_as_bad = ours.status in ("fail", theirs.status)
    if not (is_as_bad and (ours.topic in _ON_THE_FILES or ours.id in _ON_THE_FILES)):
        return False
    said = theirs.evidence[0]
    if _path_of(said).endswith(".networkconfig") and ours.id not in _SYNTAX:  # nmstatectl knows nothing of the site
        return False
    return any(_is_same_place(ours, line, said) for line in ours.evidence)


def _is_same_place(ours: Finding, line: Line, said: Line) -> bool:
    """Where one points at a section and the other at a key in it, our message must name the key or its value."""
    if line.file != said.file:
        return False
    own, field = _path_of(line), _path_of(said)
    if own == field and not line.line:  # a key that is not set
        return True
    if not (own.startswith(f"{field}.") or field.startswith(f"{own}.")):
        return bool(said.line) and line.line == said.line
    value = re.search(r' value: "([^"]{4,})"', said.text)
    if value and re.search(rf"(?<![\w.:]){re.escape(value[1])}(?![\w:]|\.\w)", ours.message):
        return True
    key = field.rpartition(".")[2]
    if own.startswith(field) and line.line == said.line:
        return True
    is_named = not key.isdigit() and ("vip" if "vip" in key else key) in ours.message.lower()
    return is_named and (own.startswith(field) or line.line == said.line)


def _path_of(line: Line) -> str:
    """As in InstallConfig.lines, in lower case."""
    return re.sub(r"\[(\d+)\]", r".\1", re.split("[: ]", line.text)[0].lower())
