import pytest

from tests.lab.network import PATH
from tests.support.ansible_run import BIN, ROOT


def molecule(lab, scenario, **variables):
    if not (BIN / "molecule").exists():
        pytest.skip("needs Molecule: scripts/setup lint")
    environment = {"PATH": f"{BIN}:{PATH}", "SHIFTREADY_LAB": str(lab.dir), **variables}
    done = lab.run(["molecule", "test", "-s", scenario], cwd=ROOT / "extensions", env=environment)
    return done.stdout + done.stderr
