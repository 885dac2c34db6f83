import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.task_host import TaskHost
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import ProbeFailed


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ("Timeout (12s) waiting for privilege escalation prompt: hunter2", "sudo did not answer"),
        ("Failed to connect to the host via ssh: hunter2", "connection was lost"),
    ],
)
def test_failure_during_the_run_is_named_without_its_output(error, reason):
    class FailingProbe:
        def run(self, **_options):
            raise ProbeFailed(error, connected=True)

    host = TaskHost.__new__(TaskHost)
    host._probe = FailingProbe()
    with pytest.raises(ProbeFailed, match=reason) as raised:
        host.run({}, 1)
    assert "hunter2" not in str(raised.value)
