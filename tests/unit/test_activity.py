from ansible_collections.shiftready.openshift.plugins.plugin_utils.activity import ACTIVITY
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect import vantage

PROGRAM = """
import os
if "SHIFTREADY_PROBE_PROGRESS" in os.environ:
    os.write(2, b"progress 1 of 190\\nnoise\\nprogress 57 of 190\\n")
print('{"results_by_key": {"a": {}}}')
"""


def test_the_probes_count_is_added_to_the_activity(monkeypatch):
    monkeypatch.setattr(vantage, "probe_program", lambda **_: PROGRAM)
    with ACTIVITY.doing("Checking images"):
        assert vantage.Controller().run({"a": {"op": "registry"}}, 5) == {"a": {}}
        assert ACTIVITY.text == "Checking images: 57 of 190"
    assert ACTIVITY.text == ""
