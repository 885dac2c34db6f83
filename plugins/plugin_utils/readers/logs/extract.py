"""Reads one log into facts, by matching its records against the signatures.

Sample input::

    DEBUG OpenShift Installer 4.16.3
    FATAL dial tcp: lookup api.ocp4.example.com on 192.0.2.53:53: no such host
"""

from __future__ import annotations

import re
from dataclasses import replace

from ...knowledge.logs.errors import ERRORS, NETWORK_ERRORS
from ...knowledge.logs.observations import STATUS
from ...knowledge.logs.programs import COREOS_PROGRAMS, DAEMONS, is_housekeeping
from ...knowledge.logs.signature import URL
from ..known_secrets import KNOWN_SECRETS
from ..load_balancer.config import LoadBalancer
from ..source import Line
from .agent.log import AgentLog
from .callbacks import Callbacks
from .fact import LOG_END, Fact
from .failures import Failures
from .pastes import pasted_facts, pasted_lbs
from .quotes import quote, task_error
from .records import Numbered, Record, Records, header_of
from .scrub import scrubbed
from .signatures import candidates, compiled
from .superseded import mark_corrected, mark_superseded
from .targets import CONTEXT_LENGTH, describe_request
from .tasks import Tasks

_MOST_OF_A_KIND = 200
_ONLY_IN_4 = (
    r"openshift-(?:baremetal-)?install(?= (?:-|create|wait-for|agent|gather))|coreos-installer|install-config\.yaml"
    r"|\bapi-int(?=\.)|:22623\b|openshift-release-dev|\b(?:bootstrap|master|arbiter|worker)\.ign\b|\brhcos\b|clusteroperator"
)
# Audit daemons and web servers report the others on behalf of the install.
_OWN_ERRORS = {"known", *(signature.kind for signature in ERRORS)} - {"avc", "status"}


def _is_an_error(kind: str) -> bool:
    """Of the program that logs it."""
    return kind.partition(" ")[0] in _OWN_ERRORS


class Extractor:
    def __init__(self, file: str, *, program: str = "", host: str = "") -> None:
        self._file, self._records = file, Records(program, host)
        self._facts: dict[tuple[object, ...], Fact] = {}
        self._counts: dict[str, int] = {}
        self._hosts = {""}
        self._ignition_url = ""  # Ignition logs a URL and its result apart
        self._coreos_text = ""  # CoreOS's programs print one error over several entries
        self._last: dict[tuple[str, str], Record] = {}  # of each host and program
        self._callbacks, self._tasks = Callbacks(), Tasks()
        self._failures = Failures(file, self._tasks)
        self._agent = AgentLog(file)
        self.load_balancers: list[LoadBalancer] = []

    def feed(self, numbered: Numbered) -> None:
        self._read(self._callbacks.rewritten(numbered))

    def _read(self, numbered: Numbered) -> None:
        for record in self._records.read(numbered):
            if record.host not in self._hosts:  # so that a password equal to it does not hide the host
                self._hosts.add(record.host)
                KNOWN_SECRETS.add(names=[record.host])
            if self._agent.takes(record):
                continue
            self._failures.feed(record)
            if record.when and compiled(DAEMONS).fullmatch(record.program) and len(self._last) < _MOST_OF_A_KIND:
                self._last[record.host, record.program] = record
            seen = 0
            if record.program.startswith(COREOS_PROGRAMS) and "Install complete" in record.text:
                self._coreos_text = ""
            elif record.program.startswith(COREOS_PROGRAMS):
                earlier = self._coreos_text
                earlier = earlier[-CONTEXT_LENGTH:].partition(" ")[2] if len(earlier) > CONTEXT_LENGTH else earlier
                self._coreos_text, seen = f"{earlier} {scrubbed(record.text)}".strip(), len(earlier)
                record = replace(record, text=self._coreos_text)
            elif record.program == "ignition" and (url := re.search(f"GET ({URL})", record.text)):
                self._ignition_url = scrubbed(url[1])
            if record.program.startswith(("bootkube", "release-image")):
                self._add("on_bootstrap", {}, header_of(record.text).strip(), record, record.lines[0][0])
            self._read_ansible(record)
            self._read_signatures(record, seen)
            if not record.program:
                self.load_balancers += pasted_lbs(record, self._file)
                for kind, fields, text in pasted_facts(record):
                    self._add(kind, fields, scrubbed(text), record, record.line_of(text))

    def facts(self) -> list[Fact]:
        self._read(self._callbacks.rest())
        timeline, facts = self._failures.timeline, []
        for fact in self._facts.values():
            if _is_an_error(fact.kind):
                if not timeline.counts(fact.host, fact.program):
                    continue
                fact.is_past |= 0 < fact.last_line <= timeline.overcome(fact.host, fact.program)
            facts.append(fact)
        self._tasks.mark_past(facts)
        facts = mark_superseded(self._agent.added_to([*facts, *self._failures.facts()]))
        mark_corrected(facts, self._records.prompts)
        return [*facts, *(self._end_of(last) for last in self._last.values() if facts or last.program != "container")]

    def _end_of(self, last: Record) -> Fact:
        location = Line(last.when, self._file or None, None, last.host or None)
        return Fact(LOG_END, {}, location, last.program, last_when=last.when, last_line=last.lines[-1][0])

    def _add(self, kind: str, fields: dict[str, str], text: str, record: Record, number: int) -> Fact:
        is_single = kind in ("installer_run", "ansible_run") or (kind == "task_failed" and not record.task)
        run = number if is_single else 0
        key: tuple[object, ...] = (kind, run, *sorted(fields.items()), record.host, record.program, record.task)
        if known := self._facts.get(key):
            known.count, known.last_line, known.last_when = known.count + 1, number, record.when or known.last_when
            return known
        self._counts[kind] = self._counts.get(kind, 0) + 1
        if self._counts[kind] > _MOST_OF_A_KIND:  # the latest counts most, so it replaces the one before
            key = (kind,)
        location = Line(text, self._file or None, number if self._file and number else None, record.host or None)
        fact = Fact(kind, fields, location, record.program, record.task, record.when, record.when, last_line=number)
        self._facts[key] = fact
        return fact

    def _read_ansible(self, record: Record) -> None:
        number = record.lines[0][0]
        if self._tasks.starts_run(record):
            self._add("ansible_run", {}, scrubbed(record.text)[:80], record, number)
        if record.is_failed_task:
            self._add("task_failed", {}, task_error(scrubbed(record.text)), record, number)
        elif dense := re.match(r"PLAY \d+: ", record.text):
            self._add("dense_callback", {}, dense[0].strip(), record, number)
        if record.program == "ansible" and (tool := compiled(_ONLY_IN_4).search(record.text)):
            self._add("wraps_4", {}, tool[0], record, number)
        self._tasks.feed(record)

    def _read_signatures(self, record: Record, seen: int) -> None:
        """`seen`: the length of the text that earlier records had too."""
        text = command = ""
        matches = []
        is_unrelated = is_housekeeping(record.program)
        for signature in candidates(record.text, record.command):
            pattern = compiled(signature.pattern)
            if (is_unrelated and _is_an_error(signature.kind)) or not pattern.search(record.text):
                continue
            text, command = text or scrubbed(record.text), command or scrubbed(record.command)
            if in_command := compiled(signature.command).search(command):
                matches += [(m.span(), signature, m, in_command) for m in pattern.finditer(text) if m.end() > seen]
        for _, signature, found, in_command in sorted(matches):  # in the order of the text, never of the tables
            groups = [*in_command.groupdict().items(), *found.groupdict().items()]
            self._add_match(signature.kind, {key: value.strip() for key, value in groups if value}, found, record)

    def _add_match(self, kind: str, fields: dict[str, str], found: re.Match[str], record: Record) -> None:
        context: list[str] = []
        if kind in NETWORK_ERRORS:
            request = {"": scrubbed(record.command), "ignition": self._ignition_url}.get(record.program, "")
            fields, context = describe_request(kind, fields, found, record.program, request)
        if kind == "memory":
            fields["flags"] = "".join(re.findall(r"(?<= -)[mgkbh]", record.command))
        now = fields.pop("now", "")  # each retry has another time, and is still the same fact
        fields |= {"fallback": "yes"} if "fallback" in context else {}
        fact = self._add(kind, fields, quote(found, fields.values()), record, record.line_of(found[0]))
        fact.context = [*context, "status"] if STATUS in record.text else context
        if now:
            fact.when = fact.last_when = now
