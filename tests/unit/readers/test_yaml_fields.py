import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.yaml_fields import Document, Field
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.yaml_text import compose


def root_of(text):
    return Field(Document("a"), compose(text, "a"))


@pytest.mark.parametrize(("text", "path"), [("s3cr/et: 1", "..."), ("plain: 1", "plain")])
def test_path_hides_a_stray_key_at_the_top(text, path):
    assert [each.path for each in root_of(text).children()] == [path]


def test_only_the_typed_accessors_report_another_type():
    root = root_of("a: [b, ~]")
    given = root["a"]
    assert (given.children(), given.scalar, len(given.elements()), root.document.problems) == ([], "", 2, [])
    assert (given.entries(), [each.reason for each in root.document.problems]) == ([], ["a must be a mapping"])


def test_repeated_keys_leave_out_those_that_override_a_merged_one():
    root = root_of("a: &a {b: 1}\nc:\n- <<: *a\n  b: 2\n  d: 3\n  d: 4\na: 5\n")
    assert [(each.path, each.line) for each in root.repeated_keys()] == [("a", 7)]
    assert [(each.path, each.line) for each in root.repeated_keys(at_any_depth=True)] == [("c.0.d", 6), ("a", 7)]
