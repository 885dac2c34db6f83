"""Finds a release image of OpenShift 4 in a registry, and reads its list of images."""

import re

from .base import Any, Data, Halt
from .registry_client import Client, json_of

LIST_FILE = "release-manifests/image-references"
MAX_LAYER_BYTES = 32 * 1024 * 1024  # of all that are read. The manifests are added last, in a small layer of their own
MAX_UNPACKED_BYTES = 256 * 1024 * 1024
MAX_PAGES = 50
IMAGE = re.compile(r"([\w.:/-]{1,255})@(sha256:[0-9a-f]{64})$")


def all_pages(client, path, key, page_size):
    # type: (Client, str, str, int) -> list[str]
    """Empty unless the whole list was seen."""
    names, query = [], "n=%d" % page_size  # type: list[str], str
    for _ in range(MAX_PAGES):
        response = client.ask("GET", "%s?%s" % (path, query))
        if response.status != 200:
            break
        names += json_of(response).get(key) or []
        following = re.search(r"\?([^>\s]*)>; *rel=\"?next", response.getheader("link") or "")
        if not following:
            return names
        query = following.group(1)
    return []


def matching_tags(client, repository, pattern):
    # type: (Client, str, str) -> list[str]
    """`oc adm release mirror` adds a tag for each image of each release."""
    tags = all_pages(client, repository + "/tags/list", "tags", 1000)
    return sorted({tag for tag in tags if re.match(pattern + "$", tag)})


def is_unlisted(client, repository):
    # type: (Client, str) -> bool
    """Distribution answers 404 also for a repository that was filled only by digest, so the catalog decides."""
    if client.ask("GET", repository + "/tags/list?n=1").status != 404:
        return False
    names = all_pages(client, "_catalog", "repositories", 100)
    return bool(names) and repository not in names


def is_misplaced(client, repository, tag, visitor, other):
    # type: (Client, str, str, Client, str) -> bool
    """Whether the other repository has the tag, and this one lacks even its digest."""
    response = visitor.ask("HEAD", "%s/manifests/%s" % (other, tag))
    digest = response.getheader("docker-content-digest") or ""
    if response.status != 200 or not IMAGE.match("%s@%s" % (other, digest)):
        return False
    return bool(client.ask("HEAD", "%s/manifests/%s" % (repository, digest)).status == 404)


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
