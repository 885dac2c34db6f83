from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.pulls import Source


def test_registry_at_a_mistyped_address():
    assert Source("[fd00:1]:5000", ()).host in ("", "fd00:1")  # Python checks the brackets from 3.11.4 on
