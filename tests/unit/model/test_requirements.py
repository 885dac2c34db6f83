import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.host_roles import generation_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.requirements import PortRange, Target


def test_ports_are_read_as_firewalld_and_iptables_have_them():
    given = [8443, "4789/UDP", "30000-32767", "9000-9999/udp", "30000:32767/tcp", " 1 - 65535 ", "80-80"]
    read = "8443/tcp 4789/udp 30000-32767/tcp 9000-9999/udp 30000-32767/tcp 1-65535/tcp 80/tcp"
    assert [str(PortRange.parse(each)) for each in given] == read.split()


def test_targets_take_ranges():
    given = ["A:1-2", "a:1:2", {"host": "a", "port": "1:2"}, "[fd00::1]:1:2", "[fd00::1]:1-2", "fd00::1:1-2"]
    assert list(map(Target.parse, given)) == [("a", (1, 2, "tcp"))] * 3 + [("fd00::1", (1, 2, "tcp"))] * 3


@pytest.mark.parametrize(
    ("kind", "given", "cause"),
    [
        (PortRange, "32767-30000/udp", "reversed; write 30000-32767/udp"),
        *((PortRange, text, "from 1 to 65535") for text in (0, "0-80", "30000-65536", "9" * 5000)),
        *((PortRange, text, "not a port or a range") for text in ("80-", "1-2-3", "80/sctp", "http", 80.5, [80], True)),
        *((Target, text, "not a target") for text in ("30000-32767", "a:1:2:3", {"port": 80})),
        (Target, "a:90-80", "reversed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_port_is_named(kind, given, cause):
    with pytest.raises(InputError, match=cause):
        kind.parse(given)


@pytest.mark.parametrize(
    ("groups", "version", "generation"),
    [
        ({"masters": ["h"], "lb": ["x"]}, "", 3),
        ({"masters": ["h"]}, "4.16", 4),
        ({"masters": ["h"], "workers": ["x"]}, "", 4),
        ({"lb": ["h"], "control_plane": ["x"]}, "", 4),
        ({"masters": ["h"], "bootstrap": ["x"]}, "3.11", 3),
        ({"nodes": ["h"], "workers": ["h"]}, "", 3),
        ({"nodes": ["x"], "workers": ["h"]}, "", 4),
    ],
)
def test_generation_of_a_host(groups, version, generation):
    assert generation_of("h", groups, version) == generation
