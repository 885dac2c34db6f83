"""A small release of OpenShift 4 in the lab's registry, in the layout of oc-mirror."""

import base64
import io
import json
import textwrap

from ansible_collections.shiftready.openshift.plugins.plugin_utils.knowledge.content import MANIFEST_TYPES

from tests.lab.content import MANIFEST, PASSWORD, REGISTRY, digest_of, pack, revisions, store
from tests.support.pki import CA

RELEASE, PAYLOAD = "quay.io/openshift-release-dev/ocp-release", "quay.io/openshift-release-dev/ocp-v4.0-art-dev"
PAYLOAD_NAMES = ("etcd", "pod", *(f"operator-{number}" for number in range(188)))
RELEASE_PATH, PAYLOAD_PATH = "openshift/release-images", "openshift/release"
VERSION = "4.16.3"
TAG = f"{VERSION}-x86_64"
LOGIN = base64.b64encode(f"reader:{PASSWORD}".encode()).decode()
PULL_SECRET = json.dumps({"auths": {REGISTRY: {"auth": LOGIN}}})
# For install-config.yaml.
MIRROR_SETTINGS = f"""imageDigestSources:
- {{source: {RELEASE}, mirrors: ['{REGISTRY}/{RELEASE_PATH}']}}
- {{source: {PAYLOAD}, mirrors: ['{REGISTRY}/{PAYLOAD_PATH}']}}
additionalTrustBundle: |
{textwrap.indent(CA.pem, "  ")}"""


def _component(name):
    return json.dumps(json.loads(MANIFEST) | {"annotations": {"name": name}}).encode()


def push_payload(host, repository, names):
    manifests = list(map(_component, names))
    store(host, repository, manifests, revisions(manifests))


def push_release(host, repository, tag, names=PAYLOAD_NAMES, *, as_index=False):
    """A release image that lists the named images. Returns its digest."""
    tags = [{"name": name, "from": {"name": f"{PAYLOAD}@{digest_of(_component(name))}"}} for name in names]
    listed, layer = json.dumps({"kind": "ImageStream", "spec": {"tags": tags}}).encode(), io.BytesIO()
    pack(layer, {"release-manifests/0000_50_first.yaml": b"{}", "release-manifests/image-references": listed})
    data, kind = layer.getvalue(), "application/vnd.docker.image.rootfs.diff.tar.gzip"
    layers = [{"mediaType": kind, "size": len(data), "digest": digest_of(data)}]
    manifests = [json.dumps(json.loads(MANIFEST) | {"layers": layers}).encode()]
    if as_index:
        entries = [
            {"mediaType": MANIFEST_TYPES[0], "size": len(each), "digest": digest_of(each), "platform": platform}
            for each, platform in (
                (MANIFEST.encode(), {"architecture": "arm64", "os": "linux"}),
                (manifests[0], {"architecture": "amd64", "os": "linux"}),
            )
        ]
        manifests.append(
            json.dumps({"schemaVersion": 2, "mediaType": MANIFEST_TYPES[1], "manifests": entries}).encode()
        )
    links = {
        f"_manifests/tags/{tag}/current": digest_of(manifests[-1]),
        f"_layers/sha256/{digest_of(data)[7:]}": digest_of(data),
    }
    store(host, repository, [data, *manifests], revisions(manifests) | links)
    return digest_of(manifests[-1])


def mirror_release(host, tag=TAG, without=()):
    """On a host from `add_content_server`. Returns the release image as the installer names it."""
    push_payload(host, PAYLOAD_PATH, [name for name in PAYLOAD_NAMES if name not in without])
    return f"{RELEASE}@{push_release(host, RELEASE_PATH, tag)}"
