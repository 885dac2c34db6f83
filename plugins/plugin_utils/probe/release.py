"""Finds a release image of OpenShift 4 in a registry, and reads its list of images."""

import re

from .base import Any, Data, Halt
from .registry_client import Client, json_of

LIST_FILE = "release-manifests/image-references"
MAX_LAYER_BYTES = 32 * 1024 * 1024  # of all that are read. The manifests are added last, in a small layer of their own
MAX_UNPACKED_BYTES = 256 * 1024 * 1024
MAX_TAG_PAGES = 50
IMAGE = re.compile(r"([\w.:/-]{1,255})@(sha256:[0-9a-f]{64})$")


def matching_tags(client, repository, pattern):
    # type: (Client, str, str) -> list[str]
    """Empty unless all tags were seen. `oc adm release mirror` adds one for each image of each release."""
    tags, query = [], "n=1000"  # type: list[str], str
    for _ in range(MAX_TAG_PAGES):
        response = client.ask("GET", "%s/tags/list?%s" % (repository, query))
        if response.status != 200:
            break
        tags += [tag for tag in json_of(response).get("tags") or [] if re.match(pattern + "$", tag)]
        following = re.search(r"\?([^>\s]*)>; *rel=\"?next", response.getheader("link") or "")
        if not following:
            return sorted(set(tags))
        query = following.group(1)
    return []


def give_up(result, reason):
    # type: (Data, str) -> Halt
    result["list_gap"] = reason
    return Halt()


def read_list(client, repository, reference, result):
    # type: (Client, str, str, Data) -> list[tuple[str, str, str]]
    """The name, repository and digest of each image. If it halts, `list_gap` in the result says why."""

    def get(kind, name):
        # type: (str, str) -> Any
        url = "%s%s/%s/%s" % (client.base, repository, kind, name)
        response = client.send("GET", url, client.headers)
        if response.status != 200:
            is_own_answer = client.web.url == url  # not that of the storage to which it redirects
            raise give_up(result, "incomplete" if response.status == 404 and is_own_answer else "")
        return response

    manifest = json_of(get("manifests", reference))
    if "manifests" in manifest:
        wanted = client.request["architecture"]
        own = [each for each in manifest["manifests"] if each.get("platform", {}).get("architecture") == wanted]
        if not own:
            raise give_up(result, "architecture")
        manifest = json_of(get("manifests", own[0]["digest"]))
    left, reason = MAX_LAYER_BYTES, "no_list"
    for layer in reversed(manifest["layers"]):
        if not 0 <= layer["size"] <= left:
            reason = "too_large"
            continue
        left -= layer["size"]
        images = list_in_layer(get("blobs", layer["digest"]), result)
        if images:
            return images
    raise give_up(result, reason)


def list_in_layer(layer, result):
    # type: (Any, Data) -> list[tuple[str, str, str]]
    import tarfile  # slow to import, and only one host needs it

    with tarfile.open(fileobj=layer, mode="r|*") as archive:
        for member in archive:
            if member.offset + member.size > MAX_UNPACKED_BYTES:
                raise give_up(result, "too_large")
            if member.name.lstrip("./") == LIST_FILE:
                tags = json_of(archive.extractfile(member))["spec"]["tags"]
                found = [(tag["name"], IMAGE.match(tag["from"]["name"])) for tag in tags]
                return [(name[:100], image.group(1), image.group(2)) for name, image in found if image]
    return []
