"""The order of requests in time, which a real API server does not let a test set."""

from types import SimpleNamespace

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.postflight.signing_requests import pending
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.cluster.kubernetes import (
    SigningRequest,
    read_signing_request,
)


@pytest.mark.parametrize(("second", "waits"), [(1, False), (2, True), (3, True)])
def test_only_a_later_approval_makes_a_request_obsolete(second, waits):
    requests = [
        SigningRequest("csr-a", "worker1", True, True, f"2024-01-01T00:00:0{second}Z", []),
        SigningRequest("csr-b", "worker1", True, True, "2024-01-01T00:00:02Z", ["Approved"]),
    ]
    cluster = SimpleNamespace(snapshot=SimpleNamespace(signing_requests=requests, nodes=[]), now=0)
    assert bool(pending(cluster)) == waits


def test_unreadable_request_goes_by_its_user():
    assert read_signing_request({"spec": {"request": "AAAA", "username": "system:node:worker1"}}).node == "worker1"
