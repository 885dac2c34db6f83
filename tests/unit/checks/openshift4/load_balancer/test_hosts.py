from copy import deepcopy

import pytest

from tests.support.fake_site import listeners, live
from tests.support.judging import judged


@pytest.mark.parametrize(("listening", "status"), [("", "unknown"), (listeners(), "pass")])
def test_second_host_is_checked_only_if_it_serves(collect, listening, status):
    evidence = collect(live(lb_host={}))
    spare = evidence["hosts"]["spare"] = deepcopy(evidence["hosts"]["helper"])
    spare["survey"] |= {"ss": {"text": listening}, "ip addr": {"text": "2: eth0    inet 192.0.2.6/24 scope global"}}
    assert {"ports.balancer", "firewall.balancer"} <= judged(evidence).ids(status)
