import pytest

from tests.rules.source_rules import (
    HAPROXY,
)
from tests.support.judging import judged
from tests.support.site4 import FILES, given, put


def said(evidence, prefix="lb."):
    found = judged(evidence).findings
    return [
        (f["id"], f["status"]) for f in found if f["id"].startswith(prefix) and f["status"] not in ("pass", "skipped")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Listen: a port\nListen 8080\n",
        "[global]\nlog level = 1\nserver role = x\n",
        "Defaults env_reset\n",
        "listen 80\n",
    ],
)
def test_other_programs_file_in_the_folder_is_not_read(collect, text):
    files = put("lb/haproxy.cfg", FILES[HAPROXY]), put("lb/other.conf", text)
    assert said(collect(*files, given(lb_config="lb"))) == []
