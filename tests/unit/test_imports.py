"""Imports go one way."""

import ast
from graphlib import CycleError, TopologicalSorter

import pytest

from tests.support.ansible_run import ROOT

# Each imports only from itself and from the rows above its own.
LAYERS = (
    ("plugin_utils", "decoding", "errors", "libraries", "limits", "wording", "modules", "probe", "packages", "relay"),
    ("results", "activity"),
    ("files", "codec", "option_values"),
    ("options",),
    ("knowledge",),
    ("readers",),
    ("evidence",),
    ("model", "rendering"),
    ("collect", "checks", "anonymize"),
    ("fixes", "installer"),
    ("report",),
    ("jobs",),
    ("ansible_adapter", "filters", "cli"),
    ("action", "filter", "lookup", "doc_fragments"),
)
RANKS = {package: rank for rank, layer in enumerate(LAYERS) for package in layer}
APART = {("fixes", "checks")}  # a fix starts from findings, whichever check made them
WITH_ANSIBLE = {"ansible_adapter", "action", "filter", "filters", "lookup"}
PURE = {"checks", "model"}
INPUT_OUTPUT = (
    *("asyncio", "ctypes", "fcntl", "fileinput", "glob", "http", "io", "multiprocessing", "os", "select", "shutil"),
    *("signal", "socket", "ssl", "subprocess", "sys", "tarfile", "tempfile", "threading", "time", "zipfile"),
    *(
        "dns.query",
        "dns.resolver",
        "pathlib.Path",
        "urllib.request",
        "plugins.plugin_utils.files",
        "plugins.plugin_utils.libraries.ssl",
        "plugins.plugin_utils.evidence.storage",
    ),
)
GENERATIONS = {"openshift3", "openshift4"}
COLLECTION = "ansible_collections.shiftready.openshift."


def imported_names(path, package):
    """In full, and from inside functions too. `package` is that of the file, as a tuple."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.removeprefix(COLLECTION) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, (*start, node.module, alias.name))).removeprefix(COLLECTION)


def imports_under(root):
    """Each module of `root`/plugins, with the names that it imports."""
    found = {}
    for path in sorted(root.glob("plugins/**/*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        found[".".join(parts).removesuffix(".__init__")] = sorted(set(imported_names(path, parts[:-1])))
    return found


def package_of(name):
    return name.removeprefix("plugins.").removeprefix("plugin_utils.").partition(".")[0]


def is_within(name, module):
    return f"{name}.".startswith(f"{module}.")


def objections(module, name):
    own, other = package_of(module), package_of(name)
    if name.partition(".")[0] in ("ansible", "ansible_collections") and own not in WITH_ANSIBLE:
        yield "Ansible"
    if own in PURE and any(is_within(name, each) for each in INPUT_OUTPUT):
        yield "I/O"
    if not is_within(name, "plugins"):
        return
    if (own != other and RANKS.get(other, -1) >= RANKS.get(own, len(LAYERS))) or (own, other) in APART:
        yield "against the order"
    mine, theirs = (GENERATIONS.intersection(each.split(".")) for each in (module, name))
    if mine and theirs - mine:
        yield "the other generation"


def cycle_in(imports):
    def module_of(name):
        return name if name in imports else name.rpartition(".")[0]

    try:
        TopologicalSorter({module: map(module_of, names) for module, names in imports.items()}).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def violations(root):
    imports = imports_under(root)
    found = [f"{module}: not in the order" for module in imports if package_of(module) not in RANKS]
    for module, names in imports.items():
        found += [f"{module} imports {name}: {reason}" for name in names for reason in objections(module, name)]
    if cycle := cycle_in(imports):
        found.append(f"{' <- '.join(cycle)}: a cycle")
    return found


def test_the_collection_keeps_the_order():
    assert violations(ROOT) == []


def test_the_order_names_nothing_that_is_gone():
    assert set(RANKS) <= set(map(package_of, imports_under(ROOT)))


def reasons_for(root, files):
    for name, text in files.items():
        path = root / "plugins/plugin_utils" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return [violation.rpartition(": ")[2] for violation in violations(root)]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"model/a.py": "from ..checks.b import c"}, "against the order"),
        ({"model/a.py": "def late():\n    from .. import checks"}, "against the order"),
        ({"model/__init__.py": "from ..checks import b"}, "against the order"),
        ({"model/a.py": f"import {COLLECTION}plugins.plugin_utils.checks.b"}, "against the order"),
        ({"collect/a.py": "from ..checks.b import c"}, "against the order"),
        ({"fixes/a.py": "from ..checks.b import c"}, "against the order"),
        (
            {"model/a.py": "from .b import x", "model/b.py": "from . import c", "model/c.py": "from .a import y"},
            "a cycle",
        ),
        ({"report/a.py": "from ansible.errors import AnsibleError"}, "Ansible"),
        ({"checks/a.py": "import os.path"}, "I/O"),
        ({"model/a.py": "from pathlib import Path"}, "I/O"),
        ({"checks/a.py": "from ..files import read_json"}, "I/O"),
        ({"checks/openshift3/a.py": "from ...model.openshift4 import site"}, "the other generation"),
        ({"collect/postflight/openshift4.py": "from . import openshift3"}, "the other generation"),
        ({"helpers/a.py": ""}, "not in the order"),
    ],
)
def test_a_made_up_tree_is_refused(tmp_path, files, reason):
    assert reasons_for(tmp_path, files) == [reason]


def test_look_alikes_pass(tmp_path):
    files = {
        "ansible_adapter/a.py": "import ansible, os\nfrom ..checks import b",
        "checks/b.py": "from pathlib import PurePath\nfrom ..model.openshift3 import c\nfrom ..model import openshift4",
        "model/openshift3/c.py": "import urllib.parse\nfrom ..times import time",
    }
    assert reasons_for(tmp_path, files) == []
