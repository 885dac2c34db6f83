"""The rows of site_rules.py for the files that set mirrors, and for a release in several mirrors."""

import json

import yaml

from tests.rules.node_rules import MIRROR, OWN, RELEASE, components, login, mirrored, registry, sources
from tests.rules.readiness_rules import manifests
from tests.rules.site_changes import Rule
from tests.support.fake_machine import COMPONENTS, PAYLOAD
from tests.support.site4 import both, given, put

IDMS, ITMS, ICSP = "ImageDigestMirrorSet", "ImageTagMirrorSet", "ImageContentSourcePolicy"
_LISTS = {IDMS: "imageDigestMirrors", ITMS: "imageTagMirrors", ICSP: "repositoryDigestMirrors"}
NAMESPACE, OTHER, SECOND = RELEASE.rpartition("/")[0], f"{MIRROR}/other/release", "192.0.2.8"
V2 = "ws/working-dir/cluster-resources/idms-oc-mirror.yaml"
EXTRA = "install/openshift/mirrors.yaml"


def mirror_set(mirror, *names, kind=IDMS, name="idms-release-0", **more):
    entries = [{"source": each, "mirrors": [mirror], **more} for each in names or (RELEASE, PAYLOAD)]
    return yaml.safe_dump({"kind": kind, "metadata": {"name": name}, "spec": {_LISTS[kind]: entries}})


def printed(mirror):
    """As by `oc adm release mirror`."""
    section = yaml.safe_dump({"imageContentSources": [{"mirrors": [mirror], "source": s} for s in (RELEASE, PAYLOAD)]})
    start = f"info: Mirroring 190 images to {mirror} ...\n\nSuccess\nUpdate image:  {mirror}:4.16.3-x86_64\n"
    return f"{start}\nFor install-config.yaml:\n\n{section}\n\nFor upgrades:\n\n{mirror_set(mirror, kind=ICSP)}"


def registries_conf(mirror, *names, setting="mirror-by-digest-only = true"):
    table = '[[registry]]\n  location = "{}"\n  {}\n  prefix = ""\n\n  [[registry.mirror]]\n    location = "{}"\n\n'
    return "".join(table.format(name, setting, mirror) for name in names or (RELEASE, PAYLOAD))


def installer_names(image):
    return put("install/.openshift_install_state.json", json.dumps({"*releaseimage.Image": {"PullSpec": image}}))


def output(text, name=V2, option="ws"):
    return both(SETTINGS, put(name, text), given(mirror_files=[option]))


def two_mirrors(first, second):
    """The statuses of the payload's images in each."""
    results = {f"registry {MIRROR}": components(**first), f"registry {SECOND}": components(**second)}
    return both(mirrored(MIRROR, SECOND, keys=(MIRROR, SECOND)), lambda plan: plan.network.update(results=results))


def tagged(*tags, status=None, version="4.16"):
    """The installer's release is not known, and the mirror has these tags that fit."""

    def change(result):
        found = (manifests(status)(result) if status else result) | {"release_tags": list(tags)}
        listed = {"listed": {PAYLOAD: len(COMPONENTS)} if len(tags) == 1 else {}}
        return result if "components" in result else found | listed

    return registry(change, SETTINGS, given(version=version))


SETTINGS = both(sources((RELEASE, OWN), (PAYLOAD, OWN)), login(MIRROR))
ONLY_PAYLOAD = both(sources((PAYLOAD, OWN)), login(MIRROR))
BY_DIGEST, BY_TAG = f"{RELEASE}@sha256:{'1' * 64}", f"{RELEASE}:4.16.3-x86_64"
EXTRACTED = BY_DIGEST.replace(RELEASE, OWN)  # as in an installer from the mirror
WRONG_PATH = both(sources((RELEASE, OTHER), (PAYLOAD, OWN)), login(MIRROR), given(version="4.16.3"))
OPERATORS = mirror_set(f"{MIRROR}/operators", "registry.redhat.io/odf4", NAMESPACE, name="idms-operator-0")
BLOCKS = {"mirrorSourcePolicy": "NeverContactSource"}
NEVER, SCOS = mirror_set(OWN, **BLOCKS), given(version="4.19.0-okd-scos.5")
# fmt: off
RULES = [
    Rule("registry.payload_source", "warn", "pull those images from quay.io", both(sources((RELEASE, OWN)), login(MIRROR, "quay.io")), SETTINGS),
    Rule("registry.payload_source", "warn", "okd-content", sources(("quay.io/openshift/okd", OWN)), sources(("quay.io/openshift", OWN))),
    Rule("registry.payload_source", "warn", "No source matches", both(sources((f"{NAMESPACE}/ocp", OWN)), login(MIRROR)), SETTINGS),
    Rule("registry.release_source", "fail", "ocp-release has none", both(ONLY_PAYLOAD, installer_names(BY_DIGEST)), both(SETTINGS, installer_names(BY_DIGEST))),
    Rule("registry.release_source", "warn", "may name the mirror", ONLY_PAYLOAD, both(ONLY_PAYLOAD, installer_names(EXTRACTED)), left_out=True),
    Rule("registry.release_source", "fail", "serves only digests", both(SETTINGS, installer_names(BY_TAG)), both(SETTINGS, given(release_image=BY_TAG))),
    Rule("registry.payload_source", "fail", "on itself", both(sources((RELEASE, OWN), (PAYLOAD, "localhost:5000/ocp")), login(MIRROR)), both(sources((RELEASE, OWN), (PAYLOAD, "localhost:5000/ocp", OWN)), login(MIRROR))),
    Rule("registry.release_source", "fail", "on itself", both(sources((RELEASE, "127.0.0.1:5000/ocp"), (PAYLOAD, OWN)), login(MIRROR), installer_names(BY_DIGEST)), both(SETTINGS, installer_names(BY_DIGEST))),
    Rule("registry.release_source", "fail", "The release image is localhost", both(SETTINGS, installer_names(BY_DIGEST.replace(RELEASE, "localhost:5000/ocp"))), both(SETTINGS, installer_names(EXTRACTED)), left_out=True),
    Rule("registry.mirror_files", "fail", OTHER, output(mirror_set(OTHER)), output(f"---\n{OPERATORS}---\n{mirror_set(OWN)}")),
    Rule("registry.mirror_files", "warn", "alias.example.test", output(mirror_set("alias.example.test/ocp4/release")), output(mirror_set(OWN), option=V2)),
    Rule("registry.mirror_files", "warn", "has the images too", both(mirrored(), put(V2, mirror_set(OTHER)), given(mirror_files=["ws"])), output(mirror_set(OWN), option="ws/working-dir")),
    Rule("registry.mirror_files", "fail", "oc.txt has", output(printed(OTHER), "oc.txt", "oc.txt"), output(printed(OWN), "oc.txt", "oc.txt")),
    Rule("registry.mirror_files", "fail", "no mirror for it", both(login(MIRROR), put(V2, mirror_set(OWN)), given(mirror_files=["ws"])), output(mirror_set(OWN), option="ws/*/cluster-resources/*")),
    Rule("registry.mirror_files", "fail", "has no mirror set", output("kind: CatalogSource\n", option=V2), both(output(mirror_set(OWN)), put(V2.replace("idms", "cs"), "kind: CatalogSource\n"))),
    Rule("registry.mirror_files", "warn", "idms-oc-mirror.yaml has", both(SETTINGS, put(V2, mirror_set(OTHER)), given(install_dir=".")), both(SETTINGS, put(V2, mirror_set("lab.example.test/ocp")), given(install_dir=".")), left_out=True),
    Rule("registry.mirror_sets", "warn", OTHER, both(SETTINGS, put(EXTRA, mirror_set(OTHER))), both(SETTINGS, put(EXTRA, f"{mirror_set(OWN)}---\n{OPERATORS}"))),
    Rule("registry.mirror_sets", "fail", "without a login", both(login(MIRROR), put(EXTRA, mirror_set(OWN, kind=ICSP))), both(login(MIRROR), put(EXTRA, OPERATORS)), left_out=True),
    Rule("registry.mirror_sets", "fail", "only for tags", both(sources((NAMESPACE, OWN)), put(EXTRA, mirror_set(OWN, RELEASE, kind=ITMS, mirrorSourcePolicy="NeverContactSource"))), both(SETTINGS, put(EXTRA, mirror_set(OWN, RELEASE, kind=ITMS))), left_out=True),
    Rule("registry.mirror_sets", "fail", "that the installer makes", both(SETTINGS, put(EXTRA, NEVER)), both(SETTINGS, put("install/openshift/image-digest-mirror-set.yaml", NEVER))),
    Rule("registry.mirror_sets", "fail", "but not in another", both(SETTINGS, put(EXTRA, f"{OPERATORS}---\n{mirror_set(OWN, 'registry.redhat.io/odf4', **BLOCKS)}")), both(SETTINGS, put(EXTRA, mirror_set(OWN, kind=ICSP, **BLOCKS)))),
    Rule("registry.mirror_sets", "fail", "its own mirrors", both(SETTINGS, put(EXTRA, mirror_set(OTHER, OTHER, **BLOCKS) + f"---\n{mirror_set(OWN)}")), both(SETTINGS, put(EXTRA, mirror_set(OTHER, OTHER) + f"---\n{mirror_set(OWN)}"))),
    Rule("registry.payload_source", "warn", "this release is in quay.io/okd/scos-release", both(sources(("quay.io/openshift", OWN)), SCOS), both(sources(("quay.io/okd", OWN)), SCOS)),
    Rule("registry.payload_source", "warn", f"are for {RELEASE}", both(SETTINGS, given(release_image="quay.io/okd/scos-release:4.19")), both(SETTINGS, given(release_image=BY_DIGEST))),
    Rule("install_config.pull_secret", "fail", "no mirror is set", both(login(MIRROR), given(version="4.18.3")), both(login(MIRROR), SCOS)),
    Rule("registry.image", "fail", "does not exist", registry(lambda result: manifests(404)(result) | {"is_unlisted": True}, SETTINGS, given(version="4.16.3")), tagged("4.16.3-multi", status=404, version="4.16.3")),
    Rule("registry.image", "fail", "no mirror that does", registry(lambda result: manifests(404)(result) | {"is_unlisted": True, "also_unlisted": [OWN.partition("/")[2]], "listed": {}}, WRONG_PATH, start=f"registry {OTHER}"), both(mirrored(entries=[(RELEASE, OTHER), (PAYLOAD, OWN)]), installer_names(EXTRACTED))),
    Rule("registry.image", "fail", "do not have 1 of the 5", two_mirrors({"etcd": 404, "pod": 404}, {"etcd": 404}), two_mirrors({"etcd": 404}, {"pod": 404})),
    Rule("registry.image", "unknown", "HTTP 503", two_mirrors({"etcd": 404}, {"etcd": 503}), two_mirrors({"etcd": 200}, {"etcd": 503})),
    Rule("registry.image", "unknown", "HTTP 401 or HTTP 429", registry(components(etcd=429, pod=401), mirrored()), mirrored()),
    Rule("registry.image", "fail", "not all of its parts", registry({"listed": {}, "list_gap": "incomplete"}, mirrored()), mirrored()),
    Rule("registry.image", "unknown", "4.16.3-x86_64 and 4.16.9-x86_64", tagged("4.16.3-x86_64", "4.16.9-x86_64"), tagged("4.16.3-multi", status=404, version="4.16.3")),
]
