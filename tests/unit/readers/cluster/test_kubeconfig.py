import json

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.cluster.kubeconfig import (
    Kubeconfig,
    KubeconfigFile,
    read_kubeconfig,
)

from tests.support.installer_output import encoded
from tests.support.kubeconfigs import issue, kubeconfig

SERVER = "https://api.ocp.example.test:6443"
AUTHORITY = issue("signer")
ADMIN = issue("system:admin", AUTHORITY)
TEXT = kubeconfig(SERVER, AUTHORITY, ADMIN)
MEANT = Kubeconfig(SERVER, AUTHORITY.certificate, certificate=ADMIN.certificate, key=ADMIN.key)
BESIDE = {"ca.crt": AUTHORITY.certificate, "admin.crt": ADMIN.certificate, "admin.key": ADMIN.key, "token": "abc\n"}
KEY = encoded(ADMIN.key)
OTHER_CONTEXT = "contexts:\n- {name: other, context: {cluster: gone, user: admin}}\n"


def read(text):
    return read_kubeconfig([KubeconfigFile(text, "kubeconfig", BESIDE.get)])


SAVED = {
    "as written": TEXT,
    "on Windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "as JSON with tabs": json.dumps(yaml.safe_load(TEXT), indent="\t"),
    "with a folded key": TEXT.replace(KEY, f"{KEY[:70]}\n      {KEY[70:]}"),
    "with a slash and a login in the server": TEXT.replace(SERVER, SERVER.replace("//", "//a:hunter2@") + "/"),
    "without a scheme": TEXT.replace("https://", ""),
    "with one context, not chosen": TEXT.replace("current-context: admin", ""),
    "with a stale context": TEXT.replace("contexts:\n", OTHER_CONTEXT),
    "with files beside it": kubeconfig(
        SERVER,
        None,
        {"client-certificate": "admin.crt", "client-key": "admin.key"},
        **{"certificate-authority": "ca.crt"},
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_saved(how):
    assert read(SAVED[how]) == MEANT


def test_token_file():
    assert read(kubeconfig(SERVER, None, {"tokenFile": "token"})) == Kubeconfig(SERVER, token="abc")


UNUSABLE = {
    "empty": "\n",
    "UTF-16": TEXT.encode("utf-16").decode(errors="replace"),
    "not a kubeconfig": "hunter2\n",
    "names no cluster": "clusters: !hunter2 []\n",
    "not valid YAML": TEXT.replace(KEY, f'"{KEY}'),
    "no current-context": TEXT.replace("contexts:\n", OTHER_CONTEXT).replace("current-context: admin", ""),
    "not among its contexts": TEXT.replace("current-context: admin", "current-context: [hunter2]"),
    "cluster of its current context": TEXT.replace("cluster: ocp", "cluster: 7"),
    "user of its current context": TEXT[: TEXT.index("users:")] + "users: hunter2\n",
    "not an https:// URL": TEXT.replace("https", "http"),
    "https://": TEXT.replace("6443", "hunter2"),
    "--raw": TEXT.replace(KEY, "DATA+OMITTED"),
    "token is redacted": kubeconfig(SERVER, AUTHORITY, "REDACTED"),
    "not a PEM file in base64": TEXT.replace(KEY, KEY[:-5]),
    "not a PEM certificate": TEXT.replace(encoded(AUTHORITY.certificate), encoded("hunter2")),
    "damaged or encrypted": TEXT.replace(KEY, encoded(ADMIN.key[:90])),
    "does not belong": TEXT.replace(KEY, encoded(AUTHORITY.key)),
    "--flatten": kubeconfig(SERVER, AUTHORITY, {"client-certificate": "elsewhere.crt"}),
    "through exec": kubeconfig(SERVER, AUTHORITY, {"exec": {"command": "hunter2"}}),
    "no credentials": kubeconfig(SERVER, AUTHORITY, {}),
    "line break": kubeconfig(SERVER, AUTHORITY, "hunter2\nHost: other"),
    "proxy-url": kubeconfig(SERVER, AUTHORITY, ADMIN, **{"proxy-url": "socks5://a:hunter2@proxy"}),
}


@pytest.mark.parametrize("words", UNUSABLE)
def test_unusable(words):
    with pytest.raises(ValueError, match=words) as raised:
        read(UNUSABLE[words])
    assert "hunter2" not in str(raised.value)
    assert KEY[:40] not in str(raised.value)
