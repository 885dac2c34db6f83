"""yum's files as the probe hands them over, and as it gets their secrets back."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.facts import HOST_FACTS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe.host import read
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe.reveal import revealed
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.yum import read_sections

REPOSITORIES = """\
# the password is hunter2
[base]
name=Base, für alle
BaseURL = http://joe:hunter2@a.example.test/7/
  http://b.example.test/7/?hunter2
gpgkey=http://a.example.test/key?hunter2
s3_secret=hunter2

[extras]
enabled: 0
password=hunter2 $more
"""
AS_SAVED = {
    "clean": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: f"\ufeff{text}",
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
def test_secrets_stay_on_the_host_and_can_be_used_there(tmp_path, save):
    (file := tmp_path / "a.repo").write_bytes(save(REPOSITORIES).encode())
    result = {}
    read({**HOST_FACTS["/etc/yum.conf"], "path": str(file)}, result)
    assert "hunter2" not in result["text"]
    base, extras = read_sections(result["text"], "a.repo")
    assert (base.line, extras.line, extras.options["enabled"]) == (2, 9, "0")
    urls = revealed(base.options["baseurl"])
    assert urls == "http://joe:hunter2@a.example.test/7/ http://b.example.test/7/?hunter2"
    assert revealed(extras.options["password"], {"more": "x"}) == "hunter2 x"
