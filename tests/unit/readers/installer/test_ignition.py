from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.ignition import read_ignition


def test_typographic_quote_is_named_unless_it_is_in_a_string():
    text = '{"ignition": {"version": "3.2.0"}, "note": "a \\" \u201cb\u201d"}'
    assert read_ignition(text, "a")[0].problems == []
    assert "U+201C" in read_ignition(text.replace('"note"', "\u201cnote\u201d"), "a")[0].problems[0].reason
