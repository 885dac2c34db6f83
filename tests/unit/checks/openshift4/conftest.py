import json
import shutil

import pytest

from tests.support.fake_site import evidence_of
from tests.support.installer_output import SECRETS
from tests.support.judging import judged
from tests.support.site4 import planned


@pytest.fixture
def collect(tmp_path, monkeypatch):
    """The evidence of the example site after the given changes. Its files are in tmp_path."""

    def run(*steps):
        shutil.rmtree(tmp_path)  # a test may collect several sites
        tmp_path.mkdir()
        plan = planned(*steps)
        plan.write(tmp_path)
        monkeypatch.chdir(tmp_path)
        saved = json.dumps(evidence_of(plan))
        assert not [secret for secret in SECRETS if secret in saved]
        return json.loads(saved)

    return run


@pytest.fixture
def check(collect):
    return lambda *steps: judged(collect(*steps))
