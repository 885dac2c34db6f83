"""Writing a run's files without Ansible's playbook machinery."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import OPTIONS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.judging import report_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.outputs import write_outputs

from tests.support.saved import opened

_FLAGS = {name.replace("_", "-") for name in OPTIONS} - {"version", "ignition-url"}  # other programs have those too
_FLAGS |= {"release", "become", "forks", "ask-[a-z]+-pass", "limit(?! @)"}  # old logs suggest --limit @FILE
_JOBS = "preflight|diagnose|postflight|install|checks"
HINT = re.compile(rf"shiftready_|shiftready (?:{_JOBS})|with -i\b|--(?:{'|'.join(_FLAGS)})(?![\w-])")
_SENTENCES = re.compile(r"(?!These |It |They )[A-Z].*\.")


def results(report):
    return {(finding.id, finding.status) for finding in report.findings}


def write(folder, evidence, report=None, **options):
    """The sentences for the terminal, as one text."""
    evidence = opened(evidence)
    said = "\n".join(write_outputs(folder, report or report_of(evidence), evidence, **options))
    assert "Could not generate" not in said
    return said


def hints_in(folder):
    """The lines that name one of our variables or flags, in the files that are handed over."""
    handed = (text for name, text in texts(folder).items() if name.endswith((".md", ".html")) or "/" in name)
    return [line for text in handed for line in text.splitlines() if HINT.search(line.replace("\\", ""))]


def assert_fit_to_hand_over(evidence, report):
    with TemporaryDirectory() as folder:
        write(Path(folder), evidence, report)
        quoted = "shiftready_instance_name="  # a line of the site's own inventory
        hints = [line for line in hints_in(Path(folder)) if quoted not in line]
    assert not hints, hints
    for finding in report.findings:
        assert finding.status != "pass" or _SENTENCES.fullmatch(finding.message), finding


def texts(folder):
    return {str(path.relative_to(folder)): path.read_bytes().decode() for path in folder.rglob("*") if path.is_file()}
