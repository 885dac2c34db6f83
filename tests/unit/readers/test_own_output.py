"""Our own reports are recognised as this release and as earlier ones word them."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.own_text import OwnText
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.own_output import is_our_output


@pytest.mark.parametrize("source", [" (version from the logs)", ", going by the logs"])
def test_pasted_terminal_report_is_not_read_as_a_log(source):
    pasted = f"before\nDiagnosis for OpenShift 4.16{source}\nFAIL certs.expired\nReport: report.json\nafter\n"
    assert OwnText().removed(pasted.encode()) == b"before\n\n\n\nafter\n"


@pytest.mark.parametrize(("words", "is_ours"), [("is from", True), ("goes by", True), ("we chose is", False)])
def test_markdown_report(words, is_ours):
    text = f"# Preflight for OpenShift 4.16\n\n**READY.**\n\nThe version {words} 4.16.\n"
    assert is_our_output(text.encode()) == is_ours
