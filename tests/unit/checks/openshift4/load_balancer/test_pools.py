from tests.rules.site_changes import ZERO_WORKERS
from tests.support.judging import judged


def test_pool_of_workers_waits_for_the_schedulers_manifest(collect):
    assert "mastersSchedulable" in judged(collect(ZERO_WORKERS)).only("lb.ingress_pool", "skipped")["fix"]
