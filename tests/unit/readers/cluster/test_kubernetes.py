import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.cluster.kubernetes import (
    Deployment,
    read_deployment,
)


@pytest.mark.parametrize("value", [True, None, 2.5, [], {}])
def test_value_of_another_type_counts_as_missing(value):
    assert read_deployment({"metadata": {"name": value}, "spec": {"replicas": value}}) == Deployment("", 1)
