"""The installer's messages: what is kept of them, and which line they mean."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer import answers, field_paths

from tests.support.stand_in import IDENTITY, IMAGE, refusal

FILE = """platform:
  baremetal:
    apiVIP: 192.0.2.8
    hosts:
      - name: w0
        role: worker
      - name: m0
        role: master
  vsphere:
    failureDomains:
      - name: a
        server: one
      - name: a
    hosts:
      - networkDevice: {gateway: 192.0.2.1}
      - networkDevice: {gateway: bad}
"""


def reasons(output):
    return answers.split_error(answers.read_output(output).error)


@pytest.mark.parametrize(
    ("reason", "line"),
    [
        ('platform.baremetal.apiVIPs: Invalid value: "192.0.2.8": taken', 3),
        ("Platform.BareMetal.Hosts[0].BootMACAddress: Required value", 7),  # it numbers the masters first
        ('platform.vsphere.failureDomains.server: Invalid value: "one": not listed', 12),
        ("platform.vsphere.failureDomains.server: Required value: name it", 13),
        ("platform.vsphere.failureDomains.zone: Required value: name it", 10),
        ('platform.vsphere.failureDomains.name[1]: Duplicate value: "a"', 13),
        ('platform.vsphere.hosts.gateway: Invalid value: "bad": no address', 16),
        ("Compute.Replicas: Required value: none", 0),
        ('failed to unmarshal a.yaml: error unmarshaling JSON: while decoding JSON: json: unknown field "server"', 12),
        ("failed to unmarshal a.yaml: error converting YAML to JSON: yaml: line 4: found a tab", 4),
    ],
)
def test_line(reason, line):
    (message,) = reasons(refusal(reason))
    assert field_paths.line_for(field_paths.read_fields(FILE), message) == line


@pytest.mark.parametrize(
    "reason",
    [
        r'pullSecret: Invalid value: "{\"a\": \"plainword\", b.cd: Forbidden: ": it is wrong',
        'platform.vsphere.vcenters[0].password: Invalid value: "plainword": plainword is wrong',
        'proxy.httpProxy: Invalid value: "http://a:plainword/@b": parse "http://a:plainword/@b": ":plainword" is wrong',
        'platform.vsphere: Invalid value: &vsphere.Platform{Key:"plainword", Of:[]string{"a: b"}}: it is wrong',
        'platform.vsphere: Invalid value: {"of":["a: b"],"x":"plainword"}: it is wrong',
        'sshKey: Invalid value: "-----BEGIN\\nplainword": it is wrong',
        'failed to unmarshal a.yaml: yaml: the key is wrong: map[interface {}]interface {}{"x":"plainword"}',
    ],
)
def test_no_secret_is_kept_even_if_it_is_not_known(reason):
    (message,) = reasons(refusal(reason))
    assert ("plainword" in message.text, "is wrong" in message.text) == (False, True)


@pytest.mark.parametrize(
    "form",
    [
        lambda text: f"level=fatal msg={text}\r\n",
        lambda text: f"\x1b[31mFATAL\x1b[0m {text}",
        lambda text: 'level=fatal msg="{}"'.format(text.replace('"', '\\"')),
        lambda text: "level=info msg=Loading\n\nlevel=error msg=" + text.replace(" line ", " line\nlevel=error msg="),
    ],
)
def test_each_form_of_log_gives_the_same(form):
    found = reasons(form('invalid "a" file: [abc: Invalid value: "x": one line more, d.e[1]: Required value]'))
    assert [each.text for each in found] == ['abc: Invalid value: "x": one line more', "d.e[1]: Required value"]


def test_version():
    assert answers.read_identity(f"\ufeff./{IDENTITY}\n".replace("\n", "\r\n")) == ("4.16.8", IMAGE, "amd64")
    built = IDENTITY.replace("4.16.8", "unreleased-master-1-gabc").replace("amd64", "unknown")
    assert answers.read_identity(built) == ("", IMAGE, "")
