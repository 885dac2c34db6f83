"""Messages that speak for themselves: named causes, symptoms and noise."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...knowledge.logs.errors import TOPIC_WORDS
from ...knowledge.logs.signature import Rank
from ...knowledge.logs.symptoms import AGAIN, NOISE, ON_BOOTSTRAP, ON_MASTER_3
from ...model.diagnosis import Case, lines
from ...model.finding import Finding
from ...readers.addresses import is_loopback
from ...readers.logs.fact import Fact
from ...readers.logs.signatures import KNOWN
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, grouped, verdict


def _worded(template: str, fact: Fact) -> str:
    """A group that did not take part leaves no gap."""
    return " ".join(template.format_map(defaultdict(str, fact.fields)).split()).replace(" .", ".").replace(":.", ".")


def known_messages(case: Case) -> Iterator[RankedFinding]:
    for number, known in enumerate(KNOWN):
        if known.id.startswith("inventory.") and case.generation == 4:
            continue
        for message, facts in grouped(case.all(f"known {number}"), partial(_worded, known.message)):
            rank, finding = verdict(known.rank, message, _worded(known.fix, facts[0]), facts)
            yield RankedFinding(rank, replace(finding, id=known.id))


def next_steps(case: Case) -> str:
    steps = {3: ON_MASTER_3, 4: ON_BOOTSTRAP}.get(
        case.generation, "Give the installer's whole output, and the journal of the machine that failed."
    )
    return f"{steps} {AGAIN}"


def last_words(case: Case) -> Iterator[RankedFinding]:
    """Fatal messages that no rule knows, as leads on the topic that their words suggest."""
    known = {(fact.location.file, fact.location.line) for fact in case.logs.facts if fact.kind.startswith("known")}
    for fact in [*case.all("fatal")[-2:], *case.all("task_failed")[-1:]]:
        said = fact["said"] or fact.location.text
        topic = next((topic for topic, words in TOPIC_WORDS.items() if re.search(words, said, re.IGNORECASE)), "")
        is_new = (fact.location.file, fact.location.line) not in known
        if (
            is_new
            and (topic or fact.kind == "fatal")
            and not re.search(r"was refused|not found|deadline exceeded", said)
        ):
            fix = f"Start from what it names, and run preflight on the same input. {next_steps(case)}"
            rank, finding = verdict(
                Rank.SYMPTOM, f"No rule knows this fatal error, so it is only a lead: {said[:240]}", fix, [fact]
            )
            yield RankedFinding(rank, replace(finding, id=f"{topic or 'installer'}.fatal_error"))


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
    found = {why: case.ever(f"noise {why}") for why in NOISE}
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
