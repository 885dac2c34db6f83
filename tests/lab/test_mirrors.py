"""A 4.x release in a real registry, and registries that limit requests or offer several logins."""

import json
from functools import partial
from pathlib import Path

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe.metadata import METADATA_ADDRESSES

from tests.lab import content, release
from tests.lab.content import REGISTRY
from tests.lab.release import LOGIN, PAYLOAD_NAMES, RELEASE, TAG
from tests.lab.site import LiveSite
from tests.support.ansible_run import names
from tests.support.installer_output import AUTH
from tests.support.site4 import CONFIG, append, edit

AMPLE = 600  # seconds that no run uses up, however slow the machine


def before_the_installer(lab, site):
    """Runs preflight on a directory in which nothing names the release image."""
    (lab.dir / "fresh").mkdir()
    (lab.dir / "fresh/install-config.yaml").write_text((lab.dir / CONFIG).read_text())
    return partial(site.command, skip=[], install_dir="fresh")


def mirrored_site(lab, key=REGISTRY, **options):
    """In the layout of oc-mirror. The registry runs, and holds nothing of the release."""
    site = LiveSite(
        lab,
        edit(CONFIG, f'"quay.io":{{"auth":"{AUTH}"', f'"{key}":{{"auth":"{LOGIN}"'),
        append(CONFIG, release.MIRROR_SETTINGS),
        **options,
    )
    for host in (lab.controller, site.helper):
        host.write("/etc/hosts", f"127.0.0.1 localhost\n{content.SERVER} {content.NAME}\n")
    return site, content.add_content_server(lab)


def test_mirror_passes_only_with_the_whole_release(lab):
    site, server = mirrored_site(lab)
    preflight = before_the_installer(lab, site)
    assert names(preflight(version="4.16").only("registry.image", "fail"), "release-images", "does not exist")
    release.push_payload(server, "openshift/release-images", ["by-digest"])  # a repository without tags
    assert names(preflight(version="4.16.3").only("registry.image", "warn"), TAG)

    image = f"{RELEASE}@{release.push_release(server, 'openshift/release-images', TAG)}"
    assert names(preflight(version="4.16.3").only("registry.image", "fail"), "190 of the 190")

    release.push_payload(server, "openshift/release", PAYLOAD_NAMES[1:])
    for known in ({"release_image": image}, {"version": "4.16"}):  # the mirror has one release of 4.16
        assert names(preflight(**known).only("registry.image", "fail"), "1 of the 190", "missing: etcd")

    release.push_payload(server, "openshift/release", ["etcd"])
    assert names(preflight(release_image=image).only("registry.image", "pass"), "190 of 190")
    assert names(preflight(version="4.16").only("registry.image", "unknown"), TAG, "openshift-install version")


def test_swapped_mirrors(lab):
    site, server = mirrored_site(lab)
    preflight = before_the_installer(lab, site)
    release.push_release(server, "openshift/release", TAG, ["etcd"])
    release.push_payload(server, "openshift/release-images", ["etcd"])
    run = preflight(version="4.16.3")
    assert names(run.only("registry.image", "warn"), "the mirror of the payload does")
    assert names(run.only("registry.image", "fail"), "missing: etcd")
    release.push_payload(server, "openshift/release", ["etcd"])  # an installer extracted from there would work
    run = preflight(version="4.16.3")
    assert "registry.image" in run.ids("warn") - run.ids("fail")


@pytest.mark.parametrize(
    ("key", "status"), [(f"{REGISTRY}/", "fail"), (f"{REGISTRY}/v2/", "fail"), (f"https://{REGISTRY}/other", "pass")]
)
def test_key_of_the_pull_secret_counts_as_it_does_on_a_machine(lab, key, status):
    site, server = mirrored_site(lab, key)
    digest = release.push_release(server, "openshift/release-images", TAG, ["etcd"], as_index=True)
    release.push_payload(server, "openshift/release", ["etcd"])
    run = site.command(skip=[], release_image=f"{RELEASE}@{digest}")
    assert names(run.only("registry.login", status), "does not match" if status == "fail" else REGISTRY)
    assert ("registry.image" in run.ids("pass")) == (status == "pass")


def test_payload_is_read_by_a_vantage_host_with_python_2(lab, old_pythons):
    site, server = mirrored_site(lab, python="2.7")
    digest = release.push_release(server, "openshift/release-images", TAG, ["etcd", "pod"])
    release.push_payload(server, "openshift/release", ["etcd"])
    run = site.from_helper("-e", json.dumps({"shiftready_skip": [], "shiftready_release_image": f"{RELEASE}@{digest}"}))
    assert names(run.only("registry.image", "fail"), "1 of the 2", "missing: pod")


# Each port is one registry. An answer to GET tells how many calls came before it.
MOCK = """
import email.utils, http.server, socketserver, threading, time
BEARER = 'Bearer realm="http://192.0.2.40:5000/token",service="lab"'
CHALLENGES = {
    5004: [BEARER, 'Basic realm="other"'],
    5005: [BEARER + ', Basic realm="other"'],
    5006: ["Negotiate", 'bearer service=lab, realm="http://192.0.2.40:5000/token"'],
}
calls = {}

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        port, status, headers = self.server.server_address[1], 200, []
        first, count = calls.get(port, (time.time(), 0))
        calls[port] = first, count + 1
        waits = {5001: "1", 5002: "0", 5003: "3600", 5007: email.utils.formatdate(first + 4, usegmt=True)}
        if port in waits and time.time() < first + {5001: 1, 5007: 3}.get(port, float("inf")):
            status, headers = 429, [("Retry-After", waits[port])]
        elif port in CHALLENGES and self.headers["Authorization"] != "Bearer granted":
            status, headers = 401, [("WWW-Authenticate", each) for each in CHALLENGES[port]]
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(b'{"token": "granted", "calls": %d}' % count if self.command == "GET" else b"")

    do_HEAD = do_GET

    def handle_one_request(self):
        if self.rfile.peek(1).startswith(b"\\x16"):
            self.wfile.write(b"HTTP/1.0 400 Bad Request\\r\\n\\r\\n")
        else:
            super().handle_one_request()

for port in range(5000, 5008):
    threading.Thread(target=socketserver.TCPServer(("", port), Handler).serve_forever).start()
print("serving", flush=True)
"""


@pytest.mark.parametrize("python", [None, "2.7"])
def test_rate_limits_and_challenges(lab, old_pythons, python):
    server = lab.add_host("mock", content.SERVER)
    server.spawn(["python3", "-c", MOCK], says="serving")
    caller = lab.add_host("caller", "192.0.2.11", python=python)
    request = {"op": "registry", "images": [["a/b", "v1"]], "auth": LOGIN, "accept": "*/*", "window": AMPLE}
    requests = {str(port): request | {"registry": f"{server.ip}:{port}"} for port in range(5001, 5008)}
    program = probe_program(requests=requests, seconds=AMPLE)
    results = json.loads(caller.run([f"python{python or 3}", "-"], stdin=program).stdout)["results_by_key"]
    served = {port for port, result in results.items() if result["manifests"] == {"a/b v1": 200}}
    assert served == {"5001", "5004", "5005", "5006", "5007"}, results
    for port, is_throttled, calls in (("5002", True, 5), ("5003", False, 1)):
        assert (results[port]["status"], results[port].get("is_throttled", False)) == (429, is_throttled)
        assert json.loads(server.run(f"curl -s http://{server.ip}:{port}/").stdout)["calls"] == calls


def survey(lab, python=None, *, storage_is_metadata=False):
    """The results for the release image and its payload, what the registry saw, and the progress that was shown."""
    server = lab.add_host("mock", content.SERVER)
    storage = "192.0.2.41"
    server.run(f"ip address add {storage}/24 dev eth0")
    server.spawn(["python3", "-c", Path(__file__).with_name("moody_registry.py").read_text(), storage], says="serving")
    shared = {"op": "registry", "registry": f"{server.ip}:5000", "auth": LOGIN, "accept": "*/*", "window": AMPLE}
    shared["list"] = {"id": "a", "readers": 1, "window": AMPLE}
    payload = {"images": [], "payload": "source.test/payload", "repository": "payload", "most": None, "connections": 8}
    requests = {"release": shared | {"images": [["release", ""]], "tag_pattern": TAG}, "payload": shared | payload}
    program = probe_program(requests=requests, seconds=AMPLE)
    if storage_is_metadata:  # the mock's own address stands in for a real one
        program = program.replace(METADATA_ADDRESSES[0], storage)
    caller = lab.add_host("caller", "192.0.2.11", python=python)
    done = caller.run(["env", "SHIFTREADY_PROBE_PROGRESS=1", f"python{python or 3}", "-"], stdin=program)
    counts = json.loads(server.run(f"curl -s http://{server.ip}:5000/counts").stdout)
    return json.loads(done.stdout)["results_by_key"], counts, done.stderr


@pytest.mark.parametrize("python", [None, "2.7"])
def test_payload_in_a_registry_with_errors_and_tokens_that_expire(lab, old_pythons, python):
    results, counts, progress = survey(lab, python)
    statuses = results["payload"]["components"]
    others = {name: status for name, status in statuses.items() if status != 200}
    assert (len(statuses), others) == (190, {"image-3": 404, "image-5": 503, "image-7": 0, "image-189": 429})
    assert results["release"]["release_tags"] == [TAG]
    assert {name for name in counts if name.startswith(("blob", "storage"))} == {"blob manifests", "storage"}
    assert counts["tokens"] == 3  # one for each repository, and one renewal
    assert counts["connections"] < 30
    assert progress.splitlines() == [f"progress {number} of 190" for number in range(191)]


def test_redirect_of_a_layer_to_a_metadata_service_is_not_followed(lab):
    results, counts, _ = survey(lab, storage_is_metadata=True)
    assert {name for name in counts if name.startswith(("blob", "storage"))} == {"blob manifests"}
    assert results["release"]["listed"] == {}
