"""The report as JUnit XML, with a suite for each topic and a case for each finding."""

from __future__ import annotations

from collections import Counter
from xml.etree import ElementTree

from ..model.derived import grouped
from ..model.finding import Finding
from ..rendering import location, printable
from .document import Report


def junit_xml(report: Report) -> bytes:
    name = f"Shiftready {report.title.lower()}: {report.subject}"
    root = ElementTree.Element("testsuites", _totals(name, report.findings))
    for topic, findings in grouped((each.topic, each) for each in report.findings).items():
        suite = ElementTree.SubElement(root, "testsuite", _totals(topic, findings))
        seen: Counter[str] = Counter()
        for finding in findings:
            seen[finding.id] += 1  # some viewers drop cases of the same name
            _add_case(suite, finding, finding.id + (f" ({seen[finding.id]})" if seen[finding.id] > 1 else ""))
    if report.waiver_notes:
        suite = ElementTree.SubElement(root, "testsuite", _totals("waivers", []))
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(printable, report.waiver_notes))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _totals(name: str, findings: list[Finding]) -> dict[str, str]:
    counts = Counter(finding.status for finding in findings)
    return {
        "name": printable(name),
        "tests": str(len(findings)),
        "failures": str(counts["fail"]),
        "errors": "0",
        "skipped": str(counts["unknown"] + counts["skipped"]),
    }


def _add_case(suite: ElementTree.Element, finding: Finding, name: str) -> None:
    case = ElementTree.SubElement(suite, "testcase", classname=f"shiftready.{suite.get('name')}", name=printable(name))
    message = printable(finding.message)
    if finding.status == "fail":
        ElementTree.SubElement(case, "failure", message=message, type="fail").text = _details(finding)
    elif finding.status == "warn":
        ElementTree.SubElement(case, "system-out").text = f"WARN {_details(finding)}"
    elif finding.waived:
        reason = printable(f"waived ({finding.waived.terms}): {finding.waived.waiver.reason}")
        ElementTree.SubElement(case, "skipped", message=reason).text = _details(finding)
    elif finding.status != "pass":
        ElementTree.SubElement(case, "skipped", message=f"{finding.status}: {message}").text = _details(finding)


def _details(finding: Finding) -> str:
    lines = [
        finding.message,
        f"On: {', '.join(finding.hosts)}" if finding.hosts else "",
        f"Caused by {finding.caused_by}." if finding.caused_by else "",
        *(f"| {location(line)}{line.text}" for line in finding.evidence),
        f"Fix: {finding.fix}" if finding.fix else "",
    ]
    return "\n".join(printable(line) for line in lines if line)
