import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns.dnsmasq import read_dnsmasq


def test_proxy_dhcp_hands_out_no_address():
    dhcp = read_dnsmasq({"a": "dhcp-range=192.0.2.0,proxy,255.255.255.0\n"}, dict).dhcp
    assert dhcp.ranges == []


@pytest.mark.parametrize(
    ("line", "is_offered"),
    [
        ("", True),
        ("dhcp-option=6,192.0.2.53", False),
        ("dhcp-option=tag:a,option:dns-server,192.0.2.53,0.0.0.0", True),
        ("dhcp-option=vendor:PXEClient,6,2b", True),
        ("dhcp-optsfile=/etc/options", False),
        ("conf-file=missing.conf", False),
    ],
)
def test_clients_get_dnsmasq_as_their_name_server(line, is_offered):
    access = read_dnsmasq({"a": f"dhcp-range=192.0.2.100,192.0.2.150\n{line}\n"}, lambda _pattern: {}).access
    assert access.offered_to == (["192.0.2.100"] if is_offered else [])
