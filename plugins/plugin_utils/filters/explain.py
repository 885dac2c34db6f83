"""The cause of a failure in a command's output."""

from __future__ import annotations

from collections.abc import Mapping

from ..checks.diagnosis.conclusion import diagnose
from ..collect.diagnosis.reading import LogReader
from ..errors import InputError
from ..jobs.diagnose import logs_evidence
from ..model.diagnosis import Case
from ..option_values import as_output


def explain(output: object) -> list[dict[str, object]]:
    if not isinstance(output, (str, list, tuple, Mapping)):
        raise InputError("the input must be text, a list of lines or a registered result")
    reader = LogReader()
    reader.read_text("output", as_output(output))
    return [finding.as_data() for finding in diagnose(Case(logs_evidence(reader)))]
