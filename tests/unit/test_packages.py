import sys
from importlib import metadata

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.packages import REQUIREMENTS, missing_packages

from tests.support.ansible_run import ROOT


def test_the_table_is_requirements_txt():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    assert list(REQUIREMENTS.values()) == [line for line in lines if "python_version" not in line]
    assert missing_packages() == ""


@pytest.mark.parametrize(
    ("version", "is_old"), [("22.2.0", True), ("25.2.9", True), ("25.3", False), ("26.1a1", False)]
)
def test_old_package_is_named(monkeypatch, version, is_old):
    monkeypatch.setattr(metadata, "version", lambda package: version)
    expected = f"cattrs {version} is too old. Run: {sys.executable} -m pip install 'cattrs>=25.3'"
    assert missing_packages(["cattrs"]).partition(": ")[2] == (expected if is_old else "")
