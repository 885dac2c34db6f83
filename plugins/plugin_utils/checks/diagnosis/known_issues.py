"""Findings from single messages: known issues, unknown fatal errors and harmless noise."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from ...knowledge.logs.errors import TOPIC_WORDS
from ...knowledge.logs.signature import Rank
from ...knowledge.logs.symptoms import AGAIN, ON_BOOTSTRAP, ON_MASTER_3
from ...model.diagnosis import Case, lines
from ...readers.addresses import is_loopback
from ...readers.logs.fact import Fact
from ...readers.logs.signatures import KNOWN_ISSUES, NOISE
from ..api import LOGS, Finding, check
from .ranked_finding import RankedFindings, grouped, ranked

_GENERIC_ERROR = "was refused|not found|deadline exceeded"


def _filled(template: str, fact: Fact) -> str:
    """A group that did not match leaves no gap."""
    return " ".join(template.format_map(defaultdict(str, fact.fields)).split()).replace(" .", ".").replace(":.", ".")


def known_issues(case: Case) -> RankedFindings:
    by_priority = sorted(case.known_issues, key=lambda fact: -KNOWN_ISSUES[fact.kind].priority)
    for kind, matches in grouped(by_priority, lambda fact: fact.kind):
        issue = KNOWN_ISSUES[kind]
        if issue.check_id.startswith("inventory.") and case.generation == 4:
            continue
        for message, facts in grouped(matches, partial(_filled, issue.message)):
            yield ranked(issue.rank, message, _filled(issue.fix, facts[0]), facts).with_id(issue.check_id)


def unknown_signatures(case: Case) -> Iterator[Finding]:
    """A newer release may have saved them."""
    if facts := [f for f in case.logs.facts if f.is_known_issue and f.kind not in KNOWN_ISSUES and not f.is_past]:
        message = "The evidence has matches of log signatures that this release does not have."
        fix = "Replay it with the release that saved it, or diagnose the logs again."
        yield Finding("unknown", message, fix, tuple(lines(facts)), id="installer.input")


def next_steps(case: Case) -> str:
    steps = {3: ON_MASTER_3, 4: ON_BOOTSTRAP, 0: "Get the installer's whole output, and the failed machine's journal."}
    return f"{steps[case.generation]} {AGAIN}"


def unknown_errors(case: Case) -> RankedFindings:
    """The last fatal messages that no rule recognises, under the topic that their words suggest."""
    known = {(fact.location.file, fact.location.line) for fact in case.logs.facts if fact.kind in KNOWN_ISSUES}
    for fact in [*case.active("fatal")[-2:], *case.active("task_failed")[-1:]]:
        text = fact["said"] or fact.location.text
        if (fact.location.file, fact.location.line) in known or re.search(_GENERIC_ERROR, text):
            continue
        topic = next((topic for _, topic, words in sorted(TOPIC_WORDS) if re.search(words, text, re.IGNORECASE)), "")
        if topic or fact.kind == "fatal":
            message = f"No rule recognises this fatal error, so it is only a possible cause: {text[:240]}"
            fix = f"Check what it mentions, and run preflight on the same input. {next_steps(case)}"
            yield ranked(Rank.SYMPTOM, message, fix, [fact]).with_id(f"{topic or 'installer'}.fatal_error")


@check("installer.failed_task", LOGS)
def failed_task(case: Case) -> RankedFindings:
    """The task at which openshift-ansible stopped."""
    for task, facts in list(grouped(case.active("task_failed"), lambda fact: fact.task))[-1:]:
        where = f'the task "{task}"' if task else "a task"
        fix = f"Run the failing command by hand on that host, and read the journal of the service it uses. {AGAIN}"
        yield ranked(Rank.SYMPTOM, f"The install stopped at {where}.", fix, facts)


def noise(case: Case) -> Iterator[Finding]:
    """Each is a `pass`, as it was checked and is harmless."""
    errors = case.ever("lookup", "dial", "request", "pull", "x509_authority")
    fallbacks = [fact for fact in errors if "fallback" in fact.context]
    early = [fact for fact in errors if fact.is_past and is_loopback(fact["server"])]
    for reason, facts in (
        *((NOISE[kind].reason, case.ever(kind)) for kind in sorted(NOISE)),
        ("a registry is tried after its mirror has failed, and need not be reachable", fallbacks),
        ("the first lookups after boot run before the network is up", early),
    ):
        if facts:
            yield Finding("pass", f"Harmless by itself: {reason}.", "", (facts[0].location,), id="installer.noise")
