"""The limits on the layers in which the probe looks for a release's list of images."""

import io
import json
import tarfile
from contextlib import suppress
from types import SimpleNamespace

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe import release
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe.base import Halt

from tests.support.ansible_run import ROOT
from tests.support.limit_cases import MIB

LIST = json.dumps({"spec": {"tags": [{"name": "etcd", "from": {"name": f"a.test/b@sha256:{'0' * 64}"}}]}}).encode()


def layer(name=release.LIST_FILE, size=None):
    header = tarfile.TarInfo(name)
    header.size = size or len(LIST)
    return header.tobuf() + LIST.ljust(tarfile.RECORDSIZE, b"\0")


def read(*layers):
    """Each is a stated size and its bytes. Gives the images or why there are none, and the layers that were fetched."""
    bodies = {str(number): body for number, (_, body) in enumerate(layers)}
    listed = [{"size": size, "digest": name} for name, (size, _) in zip(bodies, layers)]
    bodies["tag"], fetched, result = json.dumps({"layers": listed}).encode(), [], {}

    def send(method, url, headers):
        fetched.append(url.rpartition("/")[2])
        return SimpleNamespace(status=200, read=io.BytesIO(bodies[fetched[-1]]).read)

    with suppress(Halt):
        return release.read_list(SimpleNamespace(base="", headers={}, send=send), "b", "tag", result)[0][0], fetched[1:]
    return result["list_gap"], fetched[1:]


@pytest.mark.parametrize(("more", "outcome"), [(0, ("etcd", ["1", "0"])), (1, ("too_large", ["1"]))])
def test_layers_share_one_limit(more, outcome):
    assert read((MIB + more, layer()), (31 * MIB, layer("other"))) == outcome


def test_layer_is_not_unpacked_past_its_limit():
    assert read((MIB, layer("other", size=256 * MIB + 1))) == ("too_large", ["0"])


def test_page_states_both():
    page = (ROOT / "docs/limits.md").read_text()
    assert f"{release.MAX_LAYER_BYTES // MIB} MiB of a release image's layers" in page
    assert f"{release.MAX_UNPACKED_BYTES // MIB} MiB of one layer" in page
