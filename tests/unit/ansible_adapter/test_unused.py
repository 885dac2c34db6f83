from types import SimpleNamespace

from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.unused import unused_variables


def test_only_a_host_outside_the_play_is_called_so():
    values = {"lb_config": SimpleNamespace(rendered="haproxy.cfg")}
    agreement = SimpleNamespace(sources={}, refused={}, overruled={})
    unused = unused_variables("diagnose", {"a": {}, "b": values, "c": values}, agreement, play={"a", "b"})
    assert unused == {
        "shiftready_lb_config": "set only for b, in another cluster; and for c, outside this play or its --limit"
    }
