import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.listeners import (
    Listener,
    read_listeners,
)

from tests.support.pasting import each_way
from tests.support.reader_samples import NETSTAT, SS


@each_way
@pytest.mark.parametrize("text", [SS, NETSTAT], ids=["ss", "netstat"])
def test_listeners(saved, text):
    assert read_listeners(saved(text)) == [
        Listener("udp", "*", 4789),
        Listener("tcp", "10.0.2.15", 2379, "etcd", 812),
        Listener("tcp", "*", 8444, "openshift", 9),
    ]
