"""Tests an image registry."""

from .base import Data, guarded, operation
from .payload import ask_for_payload, read_list, shared_list
from .registry_client import Client, json_of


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
        if is_release and list(result["manifests"].values()) == [200]:
            images = guarded(lambda *_: read_list(client.copy(), *request["images"][0]), request, {}) or []
            repositories = [repository for _, repository, _ in images]
            result["listed"] = {name: repositories.count(name) for name in set(repositories)}
    finally:
        if is_release:
            shared_list(request).offer(images)
