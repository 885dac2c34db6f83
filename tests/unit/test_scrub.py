import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.scrub import scrubbed


@pytest.mark.parametrize(
    "line",
    [
        r'{"stdout": "{\"bindPassword\": \"hunter2\", \"next\": 1}"}',
        r'{"stdout": "{\"auth\":\"hunter2\"}"}',
        "openshift_hosted_registry_storage_s3_secretkey=hunter2",
        "accountkey: hunter2",
        "password:   hunter2",
        '"openshift_master_session_auth_secrets": ["hunter2", "hunter2"]',
        '"cmd": ["htpasswd", "-b", "/etc/origin/master/htpasswd", "joe", "hunter2"]',
        "htpasswd -c -b users joe hunter2",
        '    "joe": "$apr1$hunter2$hunter2.abc",',
        "oc login --token=hunter2; sshpass -p hunter2 ssh; docker login -u joe -p hunter2",
        "curl -U joe:hunter2 -u joe:hunter2",
        '"cmd": ["curl", "--user", "joe:hunter2"]',
        "ipmitool -p 623 -U root -P hunter2",
        r"key a { secret \"hunter2hunter2==\"; };",
        "user joe insecure-password hunter2",
    ],
)
def test_secret_is_hidden_as_ansible_prints_it(line):
    assert "hunter2" not in scrubbed(line)
    assert scrubbed(scrubbed(line)) == scrubbed(line)


@pytest.mark.parametrize(
    "line",
    [
        "TASK [Create the htpasswd file if needed]",
        "secrets: []",
        "it costs $5$ at most",
        'secret "webconsole" not found',
        "journalctl -u kubelet",
        "docker://etcd@sha256:1f",
        "ipmitool -p 623 power on",
    ],
)
def test_look_alike_is_kept(line):
    assert scrubbed(line) == line
