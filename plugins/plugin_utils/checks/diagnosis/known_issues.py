"""Messages that speak for themselves: named causes, symptoms and noise."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from ...knowledge.logs.errors import TOPIC_WORDS
from ...knowledge.logs.signature import Rank
from ...knowledge.logs.symptoms import AGAIN, ON_BOOTSTRAP, ON_MASTER_3
from ...model.diagnosis import Case, lines
from ...model.finding import Finding
from ...readers.addresses import is_loopback
from ...readers.logs.fact import Fact
from ...readers.logs.signatures import KNOWN_ISSUES, NOISE
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, grouped, verdict


def _worded(template: str, fact: Fact) -> str:
    """A group that did not take part leaves no gap."""
    return " ".join(template.format_map(defaultdict(str, fact.fields)).split()).replace(" .", ".").replace(":.", ".")


def known_messages(case: Case) -> Iterator[RankedFinding]:
    for kind in sorted(dict.fromkeys(f.kind for f in case.known_issues), key=lambda kind: -KNOWN_ISSUES[kind].priority):
        issue = KNOWN_ISSUES[kind]
        if issue.check_id.startswith("inventory.") and case.generation == 4:
            continue
        for message, facts in grouped(case.all(kind), partial(_worded, issue.message)):
            yield verdict(issue.rank, message, _worded(issue.fix, facts[0]), facts).with_id(issue.check_id)


def unknown_signatures(case: Case) -> Iterator[Finding]:
    """A newer release may have saved them."""
    if facts := [f for f in case.logs.facts if f.is_known_issue and f.kind not in KNOWN_ISSUES and not f.is_past]:
        message = "The evidence has matches of log signatures that this release does not have."
        fix = "Replay it with the release that saved it, or diagnose the logs again."
        yield Finding("unknown", message, fix, tuple(lines(facts)), id="installer.input")


def next_steps(case: Case) -> str:
    steps = {3: ON_MASTER_3, 4: ON_BOOTSTRAP}.get(
        case.generation, "Give the installer's whole output, and the journal of the machine that failed."
    )
    return f"{steps} {AGAIN}"


def last_words(case: Case) -> Iterator[RankedFinding]:
    """Fatal messages that no rule knows, as leads on the topic that their words suggest."""
    known = {(fact.location.file, fact.location.line) for fact in case.logs.facts if fact.kind in KNOWN_ISSUES}
    for fact in [*case.all("fatal")[-2:], *case.all("task_failed")[-1:]]:
        said = fact["said"] or fact.location.text
        topic = next((topic for _, topic, words in sorted(TOPIC_WORDS) if re.search(words, said, re.IGNORECASE)), "")
        is_new = (fact.location.file, fact.location.line) not in known
        if (
            is_new
            and (topic or fact.kind == "fatal")
            and not re.search(r"was refused|not found|deadline exceeded", said)
        ):
            fix = f"Start from what it names, and run preflight on the same input. {next_steps(case)}"
            message = f"No rule recognises this fatal error, so it is only a possible cause: {said[:240]}"
            yield verdict(Rank.SYMPTOM, message, fix, [fact]).with_id(f"{topic or 'installer'}.fatal_error")


@check("installer.failed_task", LOGS)
def failed_task(case: Case) -> Iterator[RankedFinding]:
    """The task at which openshift-ansible stopped."""
    for task, facts in list(grouped(case.all("task_failed"), lambda fact: fact.task))[-1:]:
        where = f'the task "{task}"' if task else "a task"
        fix = (
            f"Run the failing command by hand on that host, and read the journal of the service that it calls. {AGAIN}"
        )
        yield verdict(Rank.SYMPTOM, f"The install stopped at {where}.", fix, facts)


def noise(case: Case) -> Iterator[Finding]:
    """`pass`, as each was looked at and is no fault."""
    found = {NOISE[kind].reason: case.ever(kind) for kind in sorted(NOISE)}
    calls = case.ever("lookup", "dial", "request", "pull", "x509_authority")
    found["a registry is tried after its mirror has failed, and need not be in reach"] = [
        f for f in calls if "fallback" in f.context
    ]
    found["the first look-ups after boot run before the network is up"] = [
        f for f in calls if f.is_past and is_loopback(f["server"])
    ]
    for why, facts in found.items():
        if facts:
            yield Finding("pass", f"Harmless by itself: {why}.", evidence=tuple(lines(facts[:1])), id="installer.noise")
