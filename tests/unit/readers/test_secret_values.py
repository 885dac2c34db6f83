import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KNOWN_SECRETS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.secret_values import SecretFinder


@pytest.fixture(autouse=True)
def known():
    KNOWN_SECRETS.clear()
    yield KNOWN_SECRETS
    KNOWN_SECRETS.clear()


@pytest.mark.parametrize(
    ("name", "value", "secrets"),
    [
        ("oreg_auth_password", 123456, {"123456"}),
        ("oreg_auth_password", "one1 # prod", {"one1", "one1 # prod"}),
        ("openshift_master_htpasswd_users", "{'joe': 'one1'}", {"one1"}),
        ("providers", [{"name": "ldap", "bindPassword": "one1", "clientID": "id"}], {"one1"}),
        ("openshift_http_proxy", "http://joe:a%40b@proxy:3128", {"a%40b", "a@b", "joe:a%40b", "joe:a@b"}),
        ("openshift_docker_options", "--log-opt splunk-token=one1 --ip=0.0.0.0", {"one1"}),
        ("repos", [{"baseurl": "https://a.test/Ab3dEf6hIj9k/el/7"}], {"Ab3dEf6hIj9k"}),
        ("credentials", [{"host": "a.test", "user": "joe", "password": "one1"}], {"one1", "joe:one1"}),
        ("options", "token=" * 40 + "a", {"token=" * count + "a" for count in range(40)}),
        ("tolerations", [{"key": "node-role.kubernetes.io/infra"}], set()),
        ("ansible_ssh_private_key_file", "keys/id", set()),
        ("pull_secret", "~/files/pull.json", set()),
        ("openshift_master_access_token_max_seconds", 864000, set()),
    ],
)
def test_secrets_among_variables(name, value, secrets):
    found = SecretFinder()
    found.search(value, name)
    assert found.values == secrets


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("providers", '[{"name":"corp","bindPassword":"one1", bad}, {"clientSecret": "two 2"}]'),
        ("providers", "[{'name': 'corp', 'bindPassword': 'one1, 'clientSecret': u'two 2'}]"),
        ("providers", "[{'name': 'corp' 'bindPassword' 'one1' bad, clientSecret: two 2}]"),
        ("providers", r"""'name': 'corp', 'bindPassword': 'on\x651', 'secrets': ['two 2']}]"""),
        ("env", "[{'name': 'DB_PASSWORD', 'value': 'one1'}, {'name': 'A', 'value': 'corp'}, {'token': 'two 2'"),
        ("openshift_master_htpasswd_users", '{"corp": "one1", "joe@a.test": "two 2"'),
        ("openshift_master_session_auth_secrets", "['one1', 'two 2'"),
    ],
)
def test_secrets_in_a_value_that_does_not_parse(known, name, value):
    found = SecretFinder()
    found.search(value, name)
    known.add(found.values)
    assert known.hide("corp one1 and two 2") == "corp [hidden] and [hidden]"
