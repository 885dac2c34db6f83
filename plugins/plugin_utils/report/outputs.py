"""The files that a run leaves in its report directory."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from ..evidence.document import Evidence, InstallEvidence
from ..evidence.storage import evidence_from_data, evidence_to_data, evidence_to_json
from ..files import json_bytes, write_atomically
from ..fixes.folder import FixesFolder
from ..fixes.plan import Plan
from ..fixes.planner import plan_fixes
from ..model.finding import COMMAND_FOLLOWS
from ..model.sites import site_in
from ..rendering import printable
from ..wording import listing
from .changes import Changes, compare, earlier_findings
from .document import Report
from .folder import ReportFolder
from .handover import handed_over
from .judging import differing_checks
from .junit import junit_xml
from .pages import Tables, pages, tables_of
from .summary import Row, site_summary

REPORT, ANONYMOUS = "report.json", "evidence-anonymous.json"
Part = TypeVar("Part")


def _with_one_line_fixes(report: Report) -> Report:
    """Documents escape every newline, also the one that a check puts before a command."""
    joined = COMMAND_FOLLOWS.replace("\n", " ")
    findings = [replace(finding, fix=finding.fix.replace(COMMAND_FOLLOWS, joined)) for finding in report.findings]
    return replace(report, findings=findings)


def report_path(folder: Path, report: Report, run_id: str = "") -> Path:
    """Where `write_outputs` will put report.json."""
    return ReportFolder(folder, report, run_id).path(REPORT)


def write_outputs(
    folder: Path, report: Report, evidence: Evidence, *, anonymize: bool = False, run_id: str = ""
) -> list[str]:
    """Returns sentences for the terminal. A failed write raises InputError, and leaves the earlier files whole."""
    remarks: list[str] = []
    target = ReportFolder(folder, report, run_id)

    def attempt(what: str, work: Callable[[], Part], fallback: Part) -> Part:
        try:
            return work()
        except Exception as error:  # an extra must not cost the report, nor decide the gate
            remarks.append(f"Could not generate {what} ({type(error).__name__}). Please report this.")
            return fallback

    shown, written = evidence, _with_one_line_fixes(report)
    if isinstance(evidence, InstallEvidence):
        shown = evidence.install.diagnosis or evidence.install.preflight
    site = cache(lambda: site_in(shown))
    handed = handed_over(written)
    ours = [finding for finding in handed.findings if not finding.is_site_rule]  # fixes are made from the evidence
    plan = attempt("the fixes", lambda: plan_fixes(ours, site(), shown, report.subject), Plan())
    tables = attempt("the tables of report.html", lambda: tables_of(report, site(), shown), Tables())
    summary = attempt("the summary of the site", lambda: site_summary(handed, site(), evidence), list[Row]())
    earlier = earlier_findings(target.path(REPORT), report)
    changes = Changes() if earlier is None else compare(earlier, report.findings)
    collected_at = evidence.collected_at
    data: dict[str, object] = {
        "cluster": report.cluster,
        "version": report.version,
        "title": report.title,
        "collected_at": collected_at,
    }
    data |= report.as_data()
    if earlier is not None:
        data["changes"] = changes.as_data()

    files = {name: text.encode() for name, text in pages(handed, collected_at, summary, tables, plan, changes).items()}
    files |= {"junit.xml": junit_xml(written), "evidence.json": f"{evidence_to_json(evidence)}\n".encode()}
    if anonymize:
        from ..anonymize.document import anonymized  # few runs need it

        copy = anonymized(evidence_to_data(evidence))
        files[ANONYMOUS] = json_bytes(copy)
        if differing := attempt(
            f"a replay of {ANONYMOUS}", lambda: differing_checks(evidence, evidence_from_data(copy)), list[str]()
        ):
            remarks.append(f"Because of its changed names, {ANONYMOUS} gives another result for {listing(differing)}.")
    elif target.holds_our(ANONYMOUS):
        remarks.append(f"{ANONYMOUS} is from an earlier run.")

    fixes = FixesFolder(target.folder / "fixes", plan.contents())
    write_atomically({**fixes.files(), **target.files({**files, REPORT: json_bytes(data, indent=2)})}, fixes.make_room)

    sentences = [
        *changes.sentences(),
        f"Next to it: {listing(target.path(name).name for name in files)}.",
    ]
    if not plan.is_empty:
        sentences.append("Generated fixes and configuration: see fixes/README.md there. None was applied.")
    return list(map(printable, [*sentences, *target.remarks(), *fixes.remarks(), *remarks]))
