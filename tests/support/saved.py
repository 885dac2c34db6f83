"""Tests hold evidence as it is saved, so that each also goes through the format."""

import json

from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.storage import (
    evidence_from_data,
    evidence_to_data,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.judging import report_of


def as_saved(evidence):
    return json.loads(json.dumps(evidence_to_data(evidence)))


def opened(data):
    return evidence_from_data(json.loads(json.dumps(data)))


def replayed(data):
    return report_of(opened(data))
