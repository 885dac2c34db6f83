import pytest

from tests.support.fake_site import network, on_helper
from tests.support.judging import judged


@pytest.mark.parametrize("check_id", ["lb.unreachable", "lb.ends_tls"])
def test_local_connection_is_reported_as_local(collect, check_id):
    assert "own machine" in judged(collect(on_helper())).only(check_id, "pass")["message"]
    assert "the controller" in judged(collect(network())).only(check_id, "pass")["message"]
