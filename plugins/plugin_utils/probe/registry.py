"""Tests an image registry."""

from .base import Data, guarded, operation
from .payload import ask_for_payload, shared_list
from .registry_client import Client, json_of
from .release import is_misplaced, is_unlisted, matching_tags, read_list


def ask_for_images(client):
    # type: (Client) -> None
    """For an image without a tag or digest, asks only whether its repository has any tag."""
    for repository, reference in client.request["images"] or [["", ""]]:
        client.log_in(repository)
        if reference:
            response = client.ask("HEAD", "%s/manifests/%s" % (repository, reference))
            client.result["manifests"]["%s %s" % (repository, reference)] = response.status
        elif repository:
            response = client.ask("GET", "%s/tags/list?n=1" % repository)
            is_empty = response.status == 200 and not json_of(response).get("tags")
            client.result["tags"] = {repository: 404 if is_empty else response.status}
    client.result["step"] = "done"


def release_images(request, result, client):
    # type: (Data, Data, Client) -> list[tuple[str, str, str]]
    """If the release image is not known or not under the guessed tag, the only tag that fits stands for it."""
    repository, reference = request["images"][0]
    statuses = list(result["manifests"].values())
    if statuses in ([], [404]) and request.get("tag_pattern"):
        tags = result["release_tags"] = matching_tags(client, repository, request["tag_pattern"])[:100]
        if not tags:
            result["is_unlisted"] = is_unlisted(client, repository)
            for other in request.get("beside", []):
                visitor = client.copy()
                visitor.log_in(other)
                if reference and is_misplaced(client, repository, reference, visitor, other):
                    result["is_misplaced"] = True  # the payload shows whether both mirrors are wrong
                    return read_list(visitor, other, reference, result)
                if result["is_unlisted"] and is_unlisted(visitor, other):
                    result.setdefault("also_unlisted", []).append(other)
        reference = tags[0] if len(tags) == 1 else ""
    elif statuses != [200]:
        return []
    return read_list(client, repository, reference, result) if reference else []


@operation("registry")
def registry(request, result):
    # type: (Data, Data) -> None
    """Pings a registry. If `images` is given, logs in and asks for those, or for the `payload` of a release."""
    client = Client(request, result)
    is_release = "list" in request and "payload" not in request
    images = []  # type: list[tuple[str, str, str]]
    result.update(step="greeting", manifests={})
    try:
        if client.ping() and "images" in request:
            (ask_for_payload if "payload" in request else ask_for_images)(client)
        if is_release and result["step"] == "done":
            images = guarded(lambda *_: release_images(request, result, client.copy()), request, {}) or []
            repositories = [repository for _, repository, _ in images]
            result["listed"] = {name: repositories.count(name) for name in set(repositories)}
    finally:
        if is_release:
            shared_list(request).offer(images)
