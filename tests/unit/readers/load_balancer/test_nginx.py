import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.load_balancer.nginx import read_nginx


@pytest.mark.parametrize(("own", "sends"), [("", True), ("proxy_protocol off;", False)])
def test_nginx_server_inherits_from_its_stream(own, sends):
    text = f"stream {{ server {{ listen 6443; proxy_pass 192.0.2.1:6443; {own} }} proxy_protocol on; }}"
    (frontend,) = read_nginx({"a": text}, dict).frontends
    assert frontend.pools[0].servers[0].sends_proxy_protocol == sends
