import json

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.install_secrets import learn_install_secrets
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.vantage import Controller
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KNOWN_SECRETS

from tests.support.installer_output import PRIVATE_KEY, encoded


@pytest.fixture(autouse=True)
def known():
    KNOWN_SECRETS.clear()
    yield KNOWN_SECRETS
    KNOWN_SECRETS.clear()


CONFIG = f"""
baseDomain: zorgcorp.test
metadata: {{name: ocp}}
pullSecret: '{{"auths": {{"quay.io": {{"auth": "{encoded("joe:pulling1")}", "email": "joe@zorgcorp.test"}}}}}}'
platform:
  vsphere: {{vcenters: [{{user: joe, password: platform2}}]}}
  baremetal:
    hosts:
    - bmc:
        password: baseboard3
"""


STATE = json.dumps({"*installconfig.InstallConfig": {"config": yaml.safe_load(CONFIG)}})


@pytest.mark.parametrize(
    ("name", "text", "secrets"),
    [
        ("install-config.yaml", CONFIG, "pulling1 platform2 baseboard3"),
        ("install-config.yaml", f"{CONFIG}\tbroken: [", "pulling1 baseboard3"),
        (".openshift_install_state.json", STATE, "pulling1 platform2 baseboard3"),
        ("auth/kubeadmin-password", "admins4\n", "admins4"),
        ("auth/kubeconfig", "users:\n- name: a\n  user: {token: bearing5}", "bearing5"),
        ("auth/kubeconfig", f"users:\n- user:\n    client-key-data: {encoded(PRIVATE_KEY)}", PRIVATE_KEY.split()[-4]),
    ],
    ids=["config", "broken config", "state", "kubeadmin", "token", "key"],
)
def test_secrets_of_an_install_directory(known, tmp_path, name, text, secrets):
    (tmp_path / "auth").mkdir()
    (tmp_path / name).write_text(text)
    learn_install_secrets(Controller(), [str(tmp_path)])
    assert known.hide(f"{secrets} zorgcorp.test").split() == [*["[hidden]"] * len(secrets.split()), "zorgcorp.test"]
