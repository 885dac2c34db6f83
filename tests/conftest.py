import gc
import os
from pathlib import Path

import pytest
from ansible.plugins import loader

# Before any test imports the collection. ansible-core 2.14 does it by itself.
getattr(loader, "init_plugin_loader", lambda: None)()

SHORT_TABLE = 2


@pytest.fixture(scope="session", autouse=True)
def no_installer(tmp_path_factory):
    """Preflight runs the openshift-install on the PATH. A folder that has one is replaced by links to the rest."""

    def without_installer(folder):
        if not (installers := set(Path(folder).glob("openshift-*install*"))):
            return folder
        links = tmp_path_factory.mktemp("path")
        for program in set(Path(folder).iterdir()) - installers:
            (links / program.name).symlink_to(program.absolute())
        return str(links)

    os.environ["PATH"] = os.pathsep.join(map(without_installer, os.get_exec_path()))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption("--sample", type=int, default=1, metavar="N", help="run every Nth case of each parametrized test")


def pytest_collection_modifyitems(config, items):
    rows = {}
    for item in items:
        rows.setdefault((item.path, item.originalname), []).append(item)
    step = config.getoption("--sample")
    kept = {item for table in rows.values() for item in (table[::step] if len(table) > SHORT_TABLE else table)}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


def pytest_collection_finish():
    """The tests and their tables stay until the end, so the garbage collector need not visit them."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report
