from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.iproute import (
    read_addresses,
    read_routes,
)

from tests.support.pasting import each_way


@each_way
def test_addresses_and_routes(saved):
    text = "2: eth0@if5: <UP> mtu 1500\n    link/ether 02:00:00:00:00:01\n    inet 10.0.0.5/24 scope global eth0\n"
    assert list(map(str, read_addresses(saved(text)))) == ["10.0.0.5/24 on eth0"]
    routes = read_routes(saved("default via 10.0.0.1 dev eth0\nblackhole 10.9.0.0/16\n"))
    assert [(route.destination, route.gateway, route.device) for route in routes] == [("default", "10.0.0.1", "eth0")]
