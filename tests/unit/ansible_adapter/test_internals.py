"""Ansible's private names are used in one file, and nothing of Ansible is patched."""

import ast
import inspect
from pkgutil import resolve_name
from types import SimpleNamespace

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter import internals

from tests.support.ansible_run import ROOT

# What Ansible gives every action plugin, and the flags that an action sets on its own class.
SUPPORTED = {
    *("_task", "_templar", "_loader", "_connection", "_play_context", "_execute_module", "_display"),
    *("_supports_check_mode", "_supports_async", "_requires_connection"),
}
NAMEDTUPLE = {"_replace", "_asdict", "_fields", "_make"}
# Names for Ansible's objects, besides those that a file imports from Ansible.
ANSIBLE_OBJECTS = {"action", "become", "connection", "loader", "manager", "parser", "plugin", "task", "templar"}
BY_NAME = {"getattr", "hasattr", "setattr", "delattr", "attrgetter", "methodcaller"}


def is_private(name):
    return name.startswith("_") and (not name.endswith("__") or name.isupper())


def chain(node):
    """`a.b().c` gives a, b and c."""
    if isinstance(node, ast.Attribute):
        return [*chain(node.value), node.attr]
    if isinstance(node, ast.Call):
        return chain(node.func)
    return [node.id] if isinstance(node, ast.Name) else []


def imported_from_ansible(tree):
    """The name in this file, and the full name."""
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            full = ".".join(filter(None, (getattr(node, "module", ""), alias.name)))
            if full.partition(".")[0] == "ansible" and not getattr(node, "level", 0):
                yield alias.asname or alias.name.partition(".")[0], full


def own_names(tree):
    """The functions, fields and attributes of `self` that the file defines."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and chain(node.value) == ["self"]:
            yield node.attr


def private_uses(tree):
    allowed = SUPPORTED | NAMEDTUPLE | set(own_names(tree))
    yield from (full for _, full in imported_from_ansible(tree) if any(map(is_private, full.split("."))))
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and is_private(node.attr) and node.attr not in allowed:
            yield node.attr
        elif isinstance(node, ast.Call) and BY_NAME.intersection(chain(node.func)[-1:]):
            names = (str(each.value) for each in node.args[:2] if isinstance(each, ast.Constant))
            yield from (name for name in names if is_private(name) and name not in allowed)


def patches(tree):
    imported = dict(imported_from_ansible(tree))
    theirs = ANSIBLE_OBJECTS | SUPPORTED | set(imported)

    def is_theirs(node):
        return any(name in theirs or name.lstrip("_") in ANSIBLE_OBJECTS for name in chain(node))

    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load) and is_theirs(node.value):
            yield node.attr
        elif isinstance(node, ast.Call) and chain(node.func) in (["setattr"], ["delattr"]) and is_theirs(node.args[0]):
            yield node.func.id
        elif isinstance(node, ast.ClassDef):
            bases = [imported[name] for base in node.bases for name in chain(base)[:1] if name in imported]
            if any(name.endswith("Action") for base in node.bases for name in chain(base)):
                bases.append("ansible.plugins.action.ActionBase")
            inherited = {name for base in bases for name in dir(resolve_name(base))}
            methods = (each.name for each in node.body if isinstance(each, ast.FunctionDef))
            yield from (name for name in methods if is_private(name) and name in inherited)


def found_by(search):
    """In the files that can reach Ansible; test_imports keeps it out of the others."""
    folders = [ROOT / "plugins" / name for name in ("action", "filter", "plugin_utils/ansible_adapter")]
    paths = (path for folder in folders for path in folder.rglob("*.py"))
    found = {str(path.relative_to(ROOT)): sorted(set(search(ast.parse(path.read_text())))) for path in paths}
    return {path: names for path, names in found.items() if names}


def test_no_other_file_uses_a_private_name():
    found = found_by(private_uses)
    found.pop("plugins/plugin_utils/ansible_adapter/internals.py", None)
    assert found == {}


def test_nothing_of_ansible_is_replaced():
    """One setting of the task's own copy of the play context is changed. The file says why."""
    assert found_by(patches) == {"plugins/plugin_utils/ansible_adapter/task_host.py": ["no_log"]}


@pytest.mark.parametrize(
    ("search", "source", "names"),
    [
        (private_uses, "action._task._parent", ["_parent"]),
        (private_uses, "hasattr(connection, '_run')", ["_run"]),
        (private_uses, "hasattr(text, '__UNSAFE__')", ["__UNSAFE__"]),
        (private_uses, "from ansible._internal import x", ["ansible._internal.x"]),
        (private_uses, "class A:\n def f(self):\n  self._x = self._task.args\n  return self._x", []),
        (patches, "connection.exec_command = mine", ["exec_command"]),
        (patches, "self._action._play_context.no_log = True", ["no_log"]),
        (patches, "del parser._expand_hostpattern", ["_expand_hostpattern"]),
        (patches, "from ansible.utils.display import Display\nsetattr(Display, 'warning', mine)", ["setattr"]),
        (patches, "class A(SiteAction):\n def _make_tmp_path(self): ...\n def _mine(self): ...", ["_make_tmp_path"]),
        (
            patches,
            "from ansible.plugins.inventory.ini import InventoryModule as I\nclass A(I):\n def _parse(s): ...",
            ["_parse"],
        ),
        (patches, "self._action = action\nevidence.offline = True", []),
    ],
)
def test_the_searches_on_samples(search, source, names):
    assert list(search(ast.parse(source))) == names


@pytest.mark.parametrize(
    "function",
    [
        each
        for name, each in inspect.getmembers(internals, inspect.isfunction)
        if name[0] != "_" and each.__module__ == internals.__name__
    ],
    ids=lambda function: function.__name__,
)
def test_a_missing_name_gives_the_version_of_ansible(function, monkeypatch):
    monkeypatch.setattr(internals, "ansible", object())
    monkeypatch.setattr(internals, "__version__", "2.99.0")
    changed = SimpleNamespace(_task=SimpleNamespace(get_variable_manager=object), _connection=object())
    with pytest.raises(internals.UnsupportedAnsible, match=r"ansible-core 2\.99\.0: \w+ has no _"):
        function(*[changed] * len(inspect.signature(function).parameters))
