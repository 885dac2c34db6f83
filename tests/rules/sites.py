"""Evidence for the rows of the rule tables. Each function writes the site's files into the current folder."""

import json
from pathlib import Path

from ansible.parsing.dataloader import DataLoader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.inventory import named_inventory
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence

from tests.support.diagnosing import diagnosed
from tests.support.fake_cluster import FakeCluster
from tests.support.fake_site import evidence_of
from tests.support.inventories import HEALTHY
from tests.support.saved import as_saved
from tests.support.site4 import planned


def _inventory(text, name):
    if text is not None:
        Path(name).write_bytes(text.encode())
    return named_inventory(DataLoader(), name)


def edited(edit):
    return f"{HEALTHY}{edit}\n" if isinstance(edit, str) else HEALTHY.replace(*edit)


def of_inventory(text=None, version="3.11.570", name="hosts"):
    """Without a text, the file is read as it is."""
    return as_saved(Evidence(inventory=_inventory(text, name), version=version, offline=True))


def of_hosts(version="3.11.570", *, inventory="", without="", wants=None, installer=None, **site):
    """What a task wants is no part of the evidence."""
    text = edited((without, without.partition("\n")[0])) + f"{inventory}\n"
    return FakeCluster(**site).evidence(_inventory(text, "hosts"), version=version, installer=installer)


def of_site(*steps):
    plan = planned(*steps)
    plan.write(Path.cwd())
    return evidence_of(plan)


def of_logs(given):
    if isinstance(given, str):
        return json.loads(diagnosed(text=given)[1])
    if "calls" in given:
        return json.loads(diagnosed(paths_seen=given)[1])
    for name, text in given.items():
        Path("logs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("logs", name).write_text(text) if text else Path("logs", name).mkdir()
    return json.loads(diagnosed("logs")[1])
