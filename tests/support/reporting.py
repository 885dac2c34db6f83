"""Writing a run's files without Ansible's playbook machinery."""

from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.judging import report_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.outputs import write_outputs

from tests.support.saved import opened


def results(report):
    return {(finding.id, finding.status) for finding in report.findings}


def write(folder, evidence, report=None, **options):
    """The sentences for the terminal, as one text."""
    evidence = opened(evidence)
    said = "\n".join(write_outputs(folder, report or report_of(evidence), evidence, **options))
    assert "Could not generate" not in said
    return said


def hints_in(folder):
    """The lines that name one of our variables, in the files that are handed over."""
    handed = (text for name, text in texts(folder).items() if name.endswith((".md", ".html")) or "/" in name)
    return [line for text in handed for line in text.splitlines() if "shiftready_" in line.replace("\\", "")]


def texts(folder):
    return {str(path.relative_to(folder)): path.read_bytes().decode() for path in folder.rglob("*") if path.is_file()}
