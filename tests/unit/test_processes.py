"""Which processes count as this machine's servers."""

from types import SimpleNamespace

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.processes import processes

# The inodes of the network namespace and of the root. A user may not see another's root.
INODES = {"self": (1, 2), "10": (1, 2), "11": (7, 2), "12": (7, None), "13": (7, 8), "14": (None, None)}


def run(requests, seconds):
    ((key, request),) = requests.items()
    if request["argv"][0] == "ps":
        return {key: {"text": "".join(f"{pid} 1 dnsmasq\n" for pid in INODES if pid != "self")}}
    known = {f"/proc/{pid}/{part}": each for pid in INODES for part, each in zip(("net/dev", "root"), INODES[pid])}
    return {key: {"text": "".join(f"{path} 21:{known[path]}\n" for path in request["argv"] if known.get(path))}}


def test_server_in_another_network_namespace_counts_only_as_a_container():
    assert [each.pid for each in processes(SimpleNamespace(run=run), "servers", "dnsmasq")] == [10, 13, 14]
