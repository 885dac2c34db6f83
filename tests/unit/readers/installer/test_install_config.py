import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.install_config import (
    read_with_secrets,
)


@pytest.mark.parametrize("merged", ["*a", "[*a, {replicas: 1}]"])
@pytest.mark.parametrize("pool", ["<<: {}, name: worker", "name: worker, <<: {}"])
def test_own_key_overrides_a_merged_one(pool, merged):
    text = f"controlPlane: &a {{name: master, replicas: 3}}\ncompute:\n- {{{pool.format(merged)}}}\n"
    config, _ = read_with_secrets(text, "a")
    assert (config.get("compute.0"), config.problems) == ({"name": "worker", "replicas": 3}, [])
    assert [line.line for line in config.location("compute.0.name", "compute.0.replicas")] == [3, 1]


def test_mapping_tagged_as_null():
    config, _ = read_with_secrets("!!null {baseDomain: a}", "a")
    assert [problem.reason for problem in config.problems] == ["the file is not a YAML mapping"]


@pytest.mark.parametrize("written", ["2024", "2024-01-31", "no", "1.10", "0x1f", "!!binary YQ=="])
def test_name_that_yaml_takes_for_another_type_stays_text(written):
    config, _ = read_with_secrets(f"metadata:\n  name: {written}\n  {written}: a\n", "a")
    assert config.values == {"metadata": {"name": written.split()[-1]}}
