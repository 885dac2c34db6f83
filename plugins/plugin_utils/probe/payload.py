"""Whether a registry has the images that a release of OpenShift 4 lists."""

import threading
from collections import deque

from .base import Data, guarded, in_background, now, show_progress
from .registry_client import Client

MAX_FAILURES = 3  # in a row, after which a connection asks no more


class SharedList(object):
    """Passes the list from the requests for the release image to those for its payload, which use other credentials."""

    def __init__(self, readers):
        # type: (int) -> None
        self.readers = readers
        self.images = []  # type: list[tuple[str, str, str]]
        self.ready, self.lock = threading.Event(), threading.Lock()
        self.wanted = self.asked = 0  # of all mirrors together

    def offer(self, images):
        # type: (list[tuple[str, str, str]]) -> None
        with self.lock:
            self.readers -= 1
            self.images = self.images or images
            if self.images or not self.readers:
                self.ready.set()

    def count(self, wanted=0, asked=0):
        # type: (int, int) -> None
        with self.lock:
            self.wanted, self.asked = self.wanted + wanted, self.asked + asked
            show_progress(self.asked, self.wanted)


LISTS = {}  # type: dict[str, SharedList]


def shared_list(request):
    # type: (Data) -> SharedList
    return LISTS.setdefault(request["list"]["id"], SharedList(request["list"]["readers"]))


class Survey(object):
    """Several connections share one login and one queue. An image's status stays 0 if it gets no answer."""

    def __init__(self, client, images):
        # type: (Client, list[tuple[str, str]]) -> None
        self.client, self.waiting = client, deque(images)
        self.repository = client.request["repository"]
        self.statuses = client.result["components"] = {name: 0 for name, _ in images}
        self.lock = threading.Lock()
        self.accepted = None  # type: Data | None

    def renew_token(self, refused):
        # type: (Data) -> None
        """Only one that has worked, since logins that fail could lock the account."""
        with self.lock:
            if refused is self.accepted is self.client.headers and self.client.challenge.get("scheme") == "bearer":
                self.accepted, fresh = None, self.client.copy()
                fresh.log_in(self.repository)
                self.client.headers = fresh.headers

    def status_of(self, connection, digest):
        # type: (Client, str) -> int
        path, headers = "%s/manifests/%s" % (self.repository, digest), self.client.headers
        status = int(connection.send("HEAD", connection.base + path, headers).status)
        if status in (200, 404) and headers is self.client.headers:
            self.accepted = headers
        if status == 401:
            self.renew_token(headers)
        if status >= 500 or (status == 401 and headers is not self.client.headers):
            return int(connection.send("HEAD", connection.base + path, self.client.headers).status)
        return status

    def work(self, request, _result):
        # type: (Data, Data) -> None
        connection, failures = self.client.copy(), 0
        while failures < MAX_FAILURES and now() < connection.deadline:
            with self.lock:
                if not self.waiting:
                    return
                name, digest = self.waiting.popleft()
            status = guarded(lambda *_: self.status_of(connection, digest), request, {}) or 0  # noqa: B023
            self.statuses[name] = status
            shared_list(request).count(asked=1)
            failures = MAX_FAILURES if status == 429 else 0 if status else failures + 1  # a 429 has been waited for


def ask_for_payload(client):
    # type: (Client) -> None
    request, shared = client.request, shared_list(client.request)
    shared.ready.wait(request["list"]["window"])
    own = [(name, digest) for name, repository, digest in shared.images if repository == request["payload"]]
    if not own:
        return
    client.log_in(request["repository"])
    survey = Survey(client, own[: request["most"]])
    shared.count(wanted=len(survey.waiting))
    for thread in [in_background(guarded, survey.work, request, {}) for _ in range(request["connections"])]:
        thread.join()
    client.result["step"] = "done"
