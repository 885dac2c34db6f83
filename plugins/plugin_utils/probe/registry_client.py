"""Requests to an image registry, made as containers/image makes them."""

import json
import re
import sys
import time

from .base import MAX_BYTES, Any, Data, Halt, now
from .reveal import revealed
from .web import Web

if sys.version_info[0] == 2:
    from urllib import urlencode

    from urlparse import urlsplit
else:
    from urllib.parse import urlencode, urlsplit

MAX_TRIES, FIRST_DELAY = 5, 2.0
TOKEN = r"[\w!#$%&'*+.^`|~-]+"
PARAMETER = re.compile(r'\s*,\s*(%s)=(?:"((?:[^"\\]|\\.)+)"|(%s))' % (TOKEN, TOKEN))


def challenge_of(response):
    # type: (Any) -> Data
    """The first that is Basic or Bearer. Each header holds one, and what follows its parameters is not read."""
    headers = response.msg
    for header in (getattr(headers, "get_all", None) or headers.getheaders)("www-authenticate") or []:
        scheme, _, rest = header.strip().partition(" ")
        if scheme.lower() in ("basic", "bearer"):
            fields, found = {}, PARAMETER.match("," + rest)
            while found:
                fields[found.group(1).lower()] = found.group(3) or re.sub(r"\\(.)", r"\1", found.group(2))
                found = PARAMETER.match(found.string, found.end())
            return dict(fields, scheme=scheme.lower())
    return {}


def retry_after(response, otherwise):
    # type: (Any, float) -> float
    text = (response.getheader("retry-after") or "").strip()
    if re.match(r"[0-9]{1,9}$", text):
        return int(text)
    from email.utils import mktime_tz, parsedate_tz  # slow to import, and rarely needed

    date = parsedate_tz(text)
    left = mktime_tz(date) - time.time() if date else 0
    return left if left > 0 else otherwise


class Client(object):
    """`result` describes the last request."""

    def __init__(self, request, result):
        # type: (Data, Data) -> None
        self.request, self.result = request, result
        self.base = "https://%s/v2/" % request["registry"]
        self.web = Web(request, result, {urlsplit(self.base).hostname: request.get("addresses")})
        self.deadline = now() + request["window"] - 1
        self.challenge = {}  # type: Data
        self.headers = {}  # type: Data

    def copy(self):
        # type: () -> Client
        """With the same credentials and a result of its own, for side requests."""
        other = Client(self.request, {})
        other.base, other.deadline = self.base, self.deadline
        other.challenge, other.headers = self.challenge, self.headers
        other.web.addresses, other.web.contexts = dict(self.web.addresses), self.web.contexts
        return other

    def send(self, method, url, headers):
        # type: (str, str, Data) -> Any
        """A 429 is tried again, as long as the wait fits the request's window."""
        delay = FIRST_DELAY
        for tries in range(1, MAX_TRIES + 1):
            response = self.web.follow(method, url, headers)
            if response.status != 429:
                break
            delay = retry_after(response, delay)
            if tries == MAX_TRIES:
                self.result["is_throttled"] = True
            elif now() + delay > self.deadline:
                break
            else:
                response.close()
                time.sleep(delay)
                delay *= 2
        return response

    def ask(self, method, path):
        # type: (str, str) -> Any
        return self.send(method, self.base + path, self.headers)

    def ping(self):
        # type: () -> bool
        """Whether it is a registry that can be logged in to."""
        import ssl

        try:
            response = self.ask("GET", "")
        except (ssl.SSLError, Halt) as error:
            if "trust" in self.request and isinstance(error, Halt):
                raise
            if "trust" in self.request:
                raise self.web.halt("dropped" if "timed out" in str(error) else "no_tls")
            self.base = self.base.replace("https", "http", 1)
            response = self.ask("GET", "")
        for name, key in (("der", "own_der"), ("trusted_by", "vouched_by")):
            if name in self.result:
                self.result[key] = self.result[name]
        self.challenge = challenge_of(response) if response.status == 401 else {}
        return bool(self.challenge) or response.status == 200

    def log_in(self, repository):
        # type: (str) -> None
        """Halts at a refusal, since another try could lock the account."""
        self.result["step"] = "login"
        auth = revealed(self.request.get("auth", ""))
        headers = {"Authorization": "Basic " + auth} if auth else {}
        if self.challenge.get("scheme") == "bearer":
            headers = {"Authorization": "Bearer " + self.token(repository, headers)}
        self.headers = dict(headers, Accept=self.request["accept"])
        if self.challenge.get("scheme") == "basic" and self.ask("GET", "").status != 200:
            raise Halt()
        self.result["step"] = "manifest"

    def token(self, repository, headers):
        # type: (str, Data) -> str
        """Credentials go to a token service over plain HTTP only if the registry is insecure too."""
        realm = self.challenge.get("realm")
        if not realm:
            raise self.web.halt("no_token_service")
        if "trust" in self.request and not realm.startswith("https://"):
            raise self.web.halt("plain_token_service")
        query = {"service": self.challenge.get("service", "")}
        query.update({"scope": "repository:%s:pull" % repository} if repository else {})
        response = self.send("GET", realm + ("&" if "?" in realm else "?") + urlencode(query), headers)
        if response.status != 200:
            raise Halt()
        answer = json_of(response)
        return str(answer.get("token") or answer["access_token"])


def json_of(source):
    # type: (Any) -> Any
    return json.loads(source.read(MAX_BYTES).decode("utf-8"))
