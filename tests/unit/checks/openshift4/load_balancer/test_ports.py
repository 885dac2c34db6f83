import pytest

from tests.rules.source_rules import (
    HAPROXY,
)
from tests.support.judging import judged
from tests.support.site4 import edit, without


@pytest.mark.parametrize(
    ("change", "check_id", "ports"),
    [
        (edit(HAPROXY, " check\n", "\n"), "lb.health_check", "6443, 22623, 443 and 80"),
        (edit(HAPROXY, "*:", "10.9.0.4:"), "lb.bind", "6443, 22623, 443 and 80"),
        (edit(HAPROXY, "mode tcp", "mode http"), "lb.passthrough", "6443, 22623 and 443"),
        (without(HAPROXY, "bootstrap"), "lb.control_plane_pool", "6443 and 22623"),
        (without(HAPROXY, "worker1"), "lb.ingress_pool", "443 and 80"),
    ],
)
def test_fault_on_several_ports_is_one_finding(collect, change, check_id, ports):
    (found,) = [each for each in judged(collect(change)).findings if each["id"] == check_id]
    assert f"ports {ports}" in found["message"]
