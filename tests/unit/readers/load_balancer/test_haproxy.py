import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.load_balancer.haproxy import read_haproxy


@pytest.mark.parametrize(("own", "path"), [("option tcplog", "/ready"), ("option ssl-hello-chk", "")])
def test_haproxy_goes_by_the_last_kind_of_check(own, path):
    (frontend,) = read_haproxy({"a": f"defaults\noption httpchk GET /ready\nlisten api\n{own}\n"}).frontends
    assert frontend.pools[0].check_path == path
