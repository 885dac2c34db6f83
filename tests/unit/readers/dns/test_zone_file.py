import re
from random import Random

from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns import zone_file
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns.zone_file import read_zone_text

ZONE = """$ORIGIN example.test.
@ IN SOA ns hostmaster ( 1 ; serial
    3600 600 86400 60 )
\tIN NS ns
ns 300 IN A 192.0.2.255 ; ticket (5
*.apps CNAME ns.example.test.
  TXT "a;b" c

5.2 PTR @
"""
DAMAGE = (*' \t\n\r;()"\\.@*_0Z\x0c\xa0\xe9', "\r\r\n", "..", "a" * 62, f"{'b' * 60}." * 4, "\\046", "256")


def test_plain_lines_are_read_as_dnspython_reads_them(monkeypatch):
    random, texts = Random(1), []
    for _ in range(600):
        at = random.randrange(len(ZONE))
        texts.append((ZONE[:at] + random.choice(DAMAGE) + ZONE[at + random.randrange(2) :])[: random.choice((-1, 999))])
    quick = [read_zone_text(text, "a", dict) for text in texts]
    assert {bool(zone.problems) for zone in quick} == {True, False}
    for name, nothing in (
        ("_PLAIN_LINE", re.compile("(?!)")),
        ("_PLAIN_NAME", re.compile("(?!)")),
        ("_PLAIN_VALUES", {}),
    ):
        monkeypatch.setattr(zone_file, name, nothing)
    assert [read_zone_text(text, "a", dict) for text in texts] == quick


def test_name_with_an_escape_above_255():
    zone = read_zone_text("api\\999 IN A 192.0.2.5\n", "a", dict)
    assert [(problem.line, problem.reason) for problem in zone.problems] == [(1, "this is not a valid A record")]
