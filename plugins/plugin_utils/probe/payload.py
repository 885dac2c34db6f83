"""The images that a release image of OpenShift 4 lists, and whether a registry has them."""

import re
import threading

from .base import Any, Data, guarded, in_background
from .registry_client import Client, json_of

LIST_FILE = "release-manifests/image-references"
LARGEST_LAYER = 32 * 1024 * 1024  # the manifests are added last, in a small layer of their own
THREADS = 8
IMAGE = re.compile(r"([\w.:/-]{1,255})@(sha256:[0-9a-f]{64})$")


class SharedList(object):
    """Passes the list from the requests for the release image to those for its payload, which use other credentials."""

    def __init__(self, readers):
        # type: (int) -> None
        self.readers = readers
        self.images = []  # type: list[tuple[str, str, str]]
        self.ready, self.lock = threading.Event(), threading.Lock()

    def offer(self, images):
        # type: (list[tuple[str, str, str]]) -> None
        with self.lock:
            self.readers -= 1
            self.images = self.images or images
            if self.images or not self.readers:
                self.ready.set()


LISTS = {}  # type: dict[str, SharedList]


def shared_list(request):
    # type: (Data) -> SharedList
    return LISTS.setdefault(request["list"]["id"], SharedList(request["list"]["readers"]))


def read_list(client, repository, reference):
    # type: (Client, str, str) -> list[tuple[str, str, str]]
    """The name, repository and digest of each image."""
    import tarfile  # slow to import, and only one host needs it

    manifest = json_of(client.ask("GET", "%s/manifests/%s" % (repository, reference)))
    if "manifests" in manifest:
        wanted = client.request["architecture"]
        own = [each for each in manifest["manifests"] if each.get("platform", {}).get("architecture") == wanted]
        manifest = json_of(client.ask("GET", "%s/manifests/%s" % (repository, own[0]["digest"])))
    for layer in reversed(manifest["layers"]):
        if layer["size"] > LARGEST_LAYER:
            break
        response = client.ask("GET", "%s/blobs/%s" % (repository, layer["digest"]))
        with tarfile.open(fileobj=response, mode="r|*") as archive:
            for member in archive:
                if member.name.lstrip("./") == LIST_FILE:
                    return listed_in(json_of(archive.extractfile(member)))
    return []


def listed_in(stream):
    # type: (Any) -> list[tuple[str, str, str]]
    found = [(tag["name"], IMAGE.match(tag["from"]["name"])) for tag in stream["spec"]["tags"]]
    return [(name[:100], image.group(1), image.group(2)) for name, image in found if image]


def ask_for_payload(client):
    # type: (Client) -> None
    request, shared = client.request, shared_list(client.request)
    shared.ready.wait()
    own = [(name, digest) for name, repository, digest in shared.images if repository == request["payload"]]
    waiting = own[: request["most"]][::-1]
    if not waiting:
        return
    client.log_in(request["repository"])
    statuses = client.result["components"] = {name: 0 for name, _ in waiting}

    def work(_request, _result):
        # type: (Data, Data) -> None
        own_client = client.copy()
        while waiting:
            name, digest = waiting.pop()
            statuses[name] = own_client.ask("HEAD", "%s/manifests/%s" % (request["repository"], digest)).status

    for thread in [in_background(guarded, work, request, {}) for _ in range(THREADS)]:
        thread.join()
    client.result["step"] = "done"
