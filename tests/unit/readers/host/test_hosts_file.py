from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.hosts_file import read_hosts_file

from tests.support.pasting import each_way


@each_way
def test_hosts_file(saved):
    entries = read_hosts_file(saved("# 10.0.0.2 old\n10.0.0.1\tM1.test m1 # first\n"))
    assert [(entry.address, entry.names) for entry in entries] == [("10.0.0.1", ("m1.test", "m1"))]
