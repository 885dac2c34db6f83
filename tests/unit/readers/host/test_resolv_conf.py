import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.resolv_conf import read_resolv_conf

from tests.support.pasting import each_way


@each_way
def test_resolv_conf(saved):
    conf = read_resolv_conf(
        saved("domain old\nsearch A.test. b.test\nnameserver 10.0.0.1 # é\noptions ndots:2 rotate\n")
    )
    assert (list(conf.nameservers), conf.search) == (["10.0.0.1"], ["a.test", "b.test"])
    assert conf.options == {"ndots": 2, "rotate": True}


@pytest.mark.parametrize("line", [" nameserver 10.0.0.1", "NAMESERVER 10.0.0.1", "nameserver ns1", "search a,b"])
def test_line_that_the_resolver_misreads(line):
    assert list(read_resolv_conf(f"# ours\n{line}\n").misread) == [2]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("\ufeffnameserver 10.0.0.1", "byte order mark"),
        ("nameserver\xa010.0.0.1", "U+00A0"),
        ("\x1b[1mnameserver\x1b[0m 10.0.0.1", "colour"),
        ("nameserver 10.0.0.1 ; a\xa0\u2013 b", ""),
    ],
)
def test_invisible_character_is_named(line, reason):
    conf = read_resolv_conf(f"{line}\n")
    assert conf.nameservers == {"10.0.0.1": 1}
    assert [reason in each for each in conf.misread.values()] == ([True] if reason else [])


def test_utf16_is_named():
    assert "UTF-16" in read_resolv_conf("nameserver 10.0.0.1\n".encode("utf-16").decode(errors="replace")).misread[1]
