"""Running a job in a process that cannot import Ansible."""

import json
import sys

from tests.support.ansible_run import Run

_PROGRAM = """
import json, sys
sys.modules["ansible"] = None
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.runner import run_locally
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import Options
outcome = run_locally(sys.argv[1], Options(**json.loads(sys.argv[2])), lambda status, text: print(text))
sys.exit(2 if outcome.failure else 0)
"""


def run_without_ansible(execute, folder, job, **options):
    """As run_playbook. The report goes to the folder `local`."""
    done = execute([sys.executable, "-c", _PROGRAM, job, json.dumps({**options, "report_dir": "local"})])
    path = folder / "local/report.json"
    return Run(done.returncode, done.stdout + done.stderr, json.loads(path.read_text()) if path.exists() else {})
