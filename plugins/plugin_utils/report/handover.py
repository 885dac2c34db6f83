"""The report as the customer gets it: without hints about this collection's variables and flags.

A hint names its variable in parentheses, as in "Provide the DNS files (shiftready_dns_files).", so that the sentence
is whole without it. A sentence that names one in any other way is for the operator alone, and is left out.
A flag of Ansible, which the shiftready command takes too, starts its parentheses: "Run again as root (--become)."
"""

from __future__ import annotations

import re
from dataclasses import replace

from ..model.finding import Finding
from .document import Report

_VARIABLE = r"(?<![\w/.-])shiftready_[a-z0-9_]+(?![\w/-]|\.\w)"  # not a part of a path or a host name
_QUOTED = r'"[^"]*"'  # from a log or a file
_FLAG = r"(?:-i|--(?:become|forks|limit|ask-vault-pass))(?![\w-])"
_HINT = re.compile(rf'({_QUOTED})| \((?:{_FLAG}|[^()"]*{_VARIABLE})[^()"]*\)')
_MENTION = re.compile(rf"{_QUOTED}|({_VARIABLE})")
_BETWEEN_SENTENCES = re.compile(rf"{_QUOTED}|(?<=[.?]) (?=[A-Z])")
_ANY_INPUT = "Correct or complete the input, and run the checks again."


def _sentences(text: str) -> list[str]:
    cuts = [found.start() for found in _BETWEEN_SENTENCES.finditer(text) if found[0] == " "]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)])]


def without_hints(text: str, *, keeps_first: bool = False) -> str:
    """The first sentence of a message is what was found, which may be a mistake in one of our variables."""
    if "shiftready_" not in text and "(-" not in text:
        return text
    sentences = _sentences(_HINT.sub(lambda found: found[1] or "", text))
    kept = sentences[:keeps_first]
    return " ".join(kept + [each for each in sentences[len(kept) :] if not any(_MENTION.findall(each))])


def _finding(finding: Finding) -> Finding:
    if finding.is_site_rule:
        return finding
    fix = finding.fix and (without_hints(finding.fix) or _ANY_INPUT)
    return replace(finding, message=without_hints(finding.message, keeps_first=True), fix=fix)


def handed_over(report: Report) -> Report:
    """The site's own words stay as they are: evidence lines, waivers and site rules."""
    return replace(
        report,
        findings=list(map(_finding, report.findings)),
        notes=list(filter(None, map(without_hints, report.notes))),
        outcome=without_hints(report.outcome, keeps_first=True),
        inputs=[replace(each, unused=without_hints(each.unused, keeps_first=True)) for each in report.inputs],
    )
