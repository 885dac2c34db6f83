from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns.zone_file import read_zone_text


def test_name_with_an_escape_above_255():
    zone = read_zone_text("api\\999 IN A 192.0.2.5\n", "a", dict)
    assert [(problem.line, problem.reason) for problem in zone.problems] == [(1, "this is not a valid A record")]
