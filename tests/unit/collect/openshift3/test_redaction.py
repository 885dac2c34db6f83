"""Logins in the inventory's URLs, and a key in place of its path, stay out of the evidence."""

import json

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.codec import to_data

from tests.support.inventories import HEALTHY

LOGINS = ("joe@corp.test:hunter2", "CORP/joe:hunter2", ":hunter2", "hunter2", "joe:a hunter2", "joe:hunter2,key=1")


@pytest.mark.parametrize("login", LOGINS)
def test_login_is_dropped_however_it_is_spelt(read_inventory, login):
    url = f"http://{login}@server.example.com:3128"
    lines = f"openshift_https_proxy={url}\nopenshift_additional_repos=[{{'name': 'a', 'baseurl': '{url}/repo'}}]\n"
    saved = json.dumps(to_data(read_inventory(HEALTHY + lines)))
    assert "hunter2" not in saved
    assert saved.count("http://server.example.com:3128") == 2


def test_key_in_place_of_its_path(read_inventory):
    line = "openshift_hosted_router_certificate={'certfile': '/a', 'keyfile': '-----BEGIN PRIVATE KEY-----hunter2'}"
    assert "hunter2" not in json.dumps(to_data(read_inventory(HEALTHY + line)))
