"""Bytes become text in one place. The probe runs on the hosts without the collection, so it has its own."""

import ast

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.decoding import BOM, decode
from ansible_collections.shiftready.openshift.plugins.plugin_utils.files import read_json

from tests.support.ansible_run import ROOT

ALLOWED = ("plugin_utils/decoding.py", "plugin_utils/probe/", "modules/probe.py")
LIBRARIES = {"codecs", "chardet", "charset_normalizer", "to_text", "to_native"}


def decodes(node):
    if isinstance(node, ast.Constant):
        return node.value in (BOM, BOM.encode())
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return bool(LIBRARIES & {getattr(node, "module", ""), *(alias.name for alias in node.names)})
    if not isinstance(node, ast.Call):
        return False
    function, keywords = ast.unparse(node.func), {each.arg for each in node.keywords}
    literals = [each.value for each in node.args if isinstance(each, ast.Constant)]
    if function.startswith("subprocess."):
        return bool(keywords & {"text", "universal_newlines", "encoding", "errors"})
    if function.endswith(".read_text"):  # the log reader's method of that name takes a name and a text
        return len(literals) == len(node.args)
    if function == "open" or (function.endswith(".open") and len(literals) == len(node.args)):
        return "fileobj" not in keywords and not any(set(str(mode)) & set("bwax") for mode in literals[-1:])
    return function.endswith(".decode") or (function == "str" and len(node.args) + len(keywords) > 1)


def lines_that_decode(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if decodes(node)]


def test_no_other_module_decodes():
    files = {str(path.relative_to(ROOT / "plugins")): path for path in ROOT.glob("plugins/**/*.py")}
    found = {name: lines_that_decode(path.read_text()) for name, path in files.items() if not name.startswith(ALLOWED)}
    assert {name: lines for name, lines in found.items() if lines} == {}, "use plugin_utils/decoding.py"


@pytest.mark.parametrize(
    "source",
    [
        "data.decode()",
        "str(data, 'latin-1')",
        "path.read_text(encoding='utf-8')",
        "path.open()",
        "open(name)",
        "subprocess.run(command, text=True)",
        "import chardet",
        "from ansible.module_utils.common.text.converters import to_text",
        r"text.removeprefix('\ufeff')",
    ],
)
def test_the_guard_finds(source):
    assert lines_that_decode(source) == [1]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("utf-8", "# B\xfcro\r\n"), ("utf-8-sig", f"{BOM}# B\xfcro\r\n"), ("latin-1", "# B\ufffdro\r\n")],
)
def test_the_readers_can_see_how_a_file_was_saved(encoding, text):
    assert decode("# B\xfcro\r\n".encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saved_json_opens_after_a_copy_through_windows(tmp_path, encoding):
    (tmp_path / "a").write_bytes('{"a":\r\n"B\xfcro"}'.encode(encoding))
    assert read_json(tmp_path / "a") == {"a": "B\xfcro"}
