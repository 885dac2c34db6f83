"""Recognises the reports and evidence that this collection wrote, by how they start."""

from __future__ import annotations

import re

from ..decoding import decode, without_bom

HEAD_BYTES = 16384
RECORD_FILE = ".written.json"  # in a folder of reports or fixes: each file that a run wrote, with its digest
_TITLE = r"(?:Preflight|Diagnosis|Postflight|Install)"
_STARTS = (
    rf"# [^\n]*: {_TITLE} for OpenShift [^\n]*\n\n\*\*[^\n]*\*\*\n\nChecked with Shiftready\b",
    rf"# {_TITLE} for OpenShift [^\n]*\n\n\*\*[^\n]*\*\*\n\n[^\n]*The version (?:is from|goes by) ",  # up to 0.2.0
    rf"<!DOCTYPE html>.*?<title>(?:[^<]*: )?{_TITLE} for OpenShift [^<]*: (?:fail|warn|incomplete|pass)</title>",
    r"<\?xml [^>]*>\s*<testsuites name=\"Shiftready ",
    rf"\{{\s*(?:\"cluster\": ?\"[^\n]*?\",\s*\"version\": ?\"[^\"]*\",\s*)?"
    rf"(?:\"title\": ?\"{_TITLE}\",\s*\"collected_at\": ?\"[^\"]*\",\s*)?\"schema\": ?\d+,\s*\"verdict\":",
    r"\{.*?\"schema\": ?\d+,\s*(?:\"kind\": ?\"\w+\",\s*)?\"collected_at\": ?\"[^\"]*\",\s*\"token\":",
)
_OURS = re.compile("|".join(f"(?:{start})" for start in _STARTS), re.DOTALL)


def is_our_output(head: bytes) -> bool:
    return bool(_OURS.match(without_bom(decode(head[:HEAD_BYTES])).replace("\r\n", "\n")))
