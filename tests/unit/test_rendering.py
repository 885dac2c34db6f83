import jinja2
import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils import rendering


@pytest.fixture
def render(tmp_path, monkeypatch):
    """As a new process would, with its templates and its bytecode in tmp_path."""
    monkeypatch.setattr(rendering, "_TEMPLATES", tmp_path)
    monkeypatch.setattr(rendering, "cache_from_source", lambda _: str(tmp_path / "cache/rendering.pyc"))
    monkeypatch.setattr("sys.dont_write_bytecode", False)

    def run(text):
        (tmp_path / "page.html").write_text(text)
        return rendering._environment.__wrapped__(True).get_template("page.html").render(name="<b>")

    return run


def test_template_is_compiled_again_only_if_it_has_changed(render, tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    assert render("one {{ name }}") == "one &lt;b&gt;"
    assert render("two {{ name }}") == "two &lt;b&gt;"
    monkeypatch.delattr(jinja2.Environment, "compile")
    assert render("two {{ name }}") == "two &lt;b&gt;"


def test_cache_may_be_absent_or_cut_short(render, tmp_path):
    assert render("{{ name }}") == "&lt;b&gt;"
    (tmp_path / "cache").mkdir()
    render("{{ name }}")
    (saved,) = (tmp_path / "cache").iterdir()
    for size in (100, 20, 0):
        saved.write_bytes(saved.read_bytes()[:size])
        assert render("{{ name }}") == "&lt;b&gt;"
