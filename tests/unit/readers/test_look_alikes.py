import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.look_alikes import character_problems


@pytest.mark.parametrize(
    ("program", "free", "stray"),
    [
        ("nginx", "return 200 'a\nb \u2013 c';\n", "listen 80; listen\xa0443;"),
        ("nginx", "add_header X a\u2013b; # l'a\n", 'root "/a"\xa0;'),
        ("named", "/* a\n\u2013 b */ // \u2019\n", 'zone "a"\xa0{'),
        ("BIND", 'a TXT "b;\u2013" ; \u2019\nc txt d\u2013e\n', "api\u2011int A 192.0.2.5"),
        ("dnsmasq", "pxe-service=x86PC,Install \u2013 RHCOS,pxelinux\n", "no\u2013resolv"),
        ("HAProxy", "stats auth a:b\u2019c\n# it's\n", "\xa0 bind :80"),
    ],
)
def test_free_text_may_hold_any_character(program, free, stray):
    assert character_problems(free, "a", program) == []
    assert [problem.line for problem in character_problems(free + stray, "a", program)] == [free.count("\n") + 1]
