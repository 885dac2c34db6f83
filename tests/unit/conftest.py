import pytest
from ansible.parsing.dataloader import DataLoader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.inventory import named_inventory


@pytest.fixture
def read_inventory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, name="hosts"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return named_inventory(DataLoader(), name)

    return read
