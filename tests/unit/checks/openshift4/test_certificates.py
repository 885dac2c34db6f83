from tests.support.fake_site import live
from tests.support.judging import judged


def test_clock_of_a_load_balancer_host_that_is_down_is_unknown(collect):
    evidence = collect(live(lb_host={}))
    evidence["hosts"]["helper"] = {"unreachable": "timed out"}
    assert judged(evidence).only("time.clock", "unknown")["hosts"] == ["helper"]
