"""HTTP, through a proxy or not."""

import base64
import os
import re
import socket
import struct
import sys

from .base import MAX_BYTES, Any, Data, Halt, operation
from .connections import look_up, outcome_of
from .metadata import METADATA_NAMES, is_metadata
from .reveal import revealed
from .texts import reduce_text
from .tls import der_of, load_trust, tls_context

if sys.version_info[0] == 2:
    from urllib import unquote

    from httplib import HTTPConnection, HTTPException
    from urlparse import urljoin, urlsplit
else:
    from http.client import HTTPConnection, HTTPException
    from urllib.parse import unquote, urljoin, urlsplit

MAX_REDIRECTS = 5
WEB_SECONDS = 4.0
PROXY_SECONDS = 8.0
KEPT_HEADERS = ("date", "content-type", "content-length", "retry-after")
TRUST_ORDER = ("pem", "files", "anchors", "system")


def basic(login):
    # type: (str) -> str
    return "Basic " + base64.b64encode(login if isinstance(login, bytes) else login.encode("utf-8")).decode("ascii")


def auth_header(name, parts):
    # type: (str, Any) -> Data
    login = parts.netloc.rpartition("@")[0]
    return {name: basic(unquote(str(login)))} if login else {}


def port_of(parts):
    # type: (Any) -> int
    return parts.port or {"https": 443}.get(parts.scheme, 80)


def in_network(address, network):
    # type: (str, str) -> bool
    if not re.match(r"([0-9]+\.){3}[0-9]+ ([0-9]+\.){3}[0-9]+/[0-9]+$", address + " " + network):
        return False
    base, length = network.split("/")
    one, other = (struct.unpack("!I", socket.inet_aton(text))[0] for text in (address, base))
    return not (one ^ other) >> max(0, 32 - int(length))


def proxy_in_environment(parts):
    # type: (Any) -> str
    def variable(name):
        # type: (str) -> str
        return os.environ.get(name, os.environ.get(name.upper(), ""))

    for entry in variable("no_proxy").lower().replace(",", " ").split():
        name = re.sub(r"^[*.]*|:%d$" % port_of(parts), "", entry)
        if entry == "*" or ("." + parts.hostname).endswith("." + name) or in_network(parts.hostname, entry):
            return ""
    return variable(parts.scheme + "_proxy")


class Web(object):
    """HTTP requests that share the `proxy`, `trust` and `identity` of one request. `result` describes the last."""

    def __init__(self, request, result, addresses=None):
        # type: (Data, Data, Any) -> None
        self.request, self.result = request, result
        self.addresses = addresses or {}  # type: Data
        self.contexts = {}  # type: Data
        self.idle = {}  # type: dict[tuple[str, str], HTTPConnection]
        self.url = ""  # the last one that was asked for

    def halt(self, outcome, **details):
        # type: (str, Any) -> Halt
        self.result.update(details, outcome=outcome)
        return Halt()

    def connect(self, parts):
        # type: (Any) -> socket.socket
        name, lookup = parts.hostname, {}  # type: str, Data
        self.result.update(outcome="", address="")
        if not self.addresses.get(name):
            look_up({"name": name, "any_family": True}, lookup)
            self.addresses[name] = lookup.get("addresses", [])
        self.result["outcome"] = "" if self.addresses[name] else lookup.get("outcome", "unresolved")
        for address in self.addresses[name]:
            if is_metadata(address):
                raise self.halt("metadata", address=address)
            try:
                link = socket.create_connection((address, port_of(parts)), WEB_SECONDS)
            except socket.error as error:
                # A host without a route for one family says nothing about the other.
                if self.result["outcome"] in ("", "unreachable"):
                    self.result.update(outcome=outcome_of(error), address=address)
                continue
            self.addresses[name] = [address]
            self.result.update(outcome="open", address=address)
            return link
        raise Halt()

    def proxy_for(self, parts):
        # type: (Any) -> Any
        url = self.request.get("proxy")
        url = proxy_in_environment(parts) if url is True else url
        return urlsplit(self.full_url(url if "://" in url else "http://" + url, "proxy_login")) if url else None

    def full_url(self, url, outcome="login"):
        # type: (str, str) -> str
        """With its secrets. If the credentials hold one of these characters, a part would be taken for the host."""
        url = revealed(url, self.request.get("variables"))
        if re.search(r"[/?#\[\]].*@", url.partition("://")[2]):
            raise self.halt(outcome)
        return url

    def open_socket(self, parts):
        # type: (Any) -> Any
        proxy = self.proxy_for(parts)
        self.result.update(host=parts.hostname, proxy=proxy.netloc.rpartition("@")[2] if proxy else "", status=0)
        if not proxy:
            return self.connect(parts)
        if is_metadata(parts.hostname) or parts.hostname.rstrip(".") in METADATA_NAMES:
            raise self.halt("metadata")
        if proxy.scheme != "http":
            raise self.halt("unsupported")
        link = self.connect(proxy)
        link.settimeout(PROXY_SECONDS)
        if parts.scheme == "https":
            target = ("[%s]:%d" if ":" in parts.hostname else "%s:%d") % (parts.hostname, port_of(parts))
            headers = dict(auth_header("Proxy-Authorization", proxy), Host=target)
            lines = ["CONNECT %s HTTP/1.1" % target] + ["%s: %s" % header for header in headers.items()]
            link.sendall(("\r\n".join(lines) + "\r\n\r\n").encode("ascii"))
            head = b""
            while not head.endswith((b"\n\r\n", b"\n\n")) and len(head) < 8192:
                head += link.recv(1) or b"\n"
            status = re.match(b"HTTP/... ([0-9]{3})", head)
            if not status or status.group(1) != b"200":
                raise self.halt("proxy", status=int(status.group(1)) if status else 0)
        return link

    def verified(self, parts, kind):
        # type: (Any, str) -> Any
        import ssl

        if kind not in self.contexts:
            context = tls_context(self.request.get("identity"))
            self.contexts[kind] = load_trust(context, self.request["trust"][kind]) and context
        if not self.contexts[kind]:
            return None
        try:
            link = self.contexts[kind].wrap_socket(self.open_socket(parts), server_hostname=parts.hostname)
            presented = link.getpeercert()
            # Old Pythons do not match addresses.
            has_address = ("IP Address", parts.hostname) in presented.get("subjectAltName", ())
            if not link.context.check_hostname and not has_address:
                ssl.match_hostname(presented, parts.hostname)
        except (ssl.SSLError, ssl.CertificateError) as error:
            self.result["reason"] = getattr(error, "verify_message", None) or str(error)[:200]
            return None
        self.result.pop("reason", None)
        return link

    def secure(self, parts):
        # type: (Any) -> Any
        """If `trust` is given, nothing is sent to a server that none of its CAs has signed."""
        trust = self.request.get("trust")
        for kind in [kind for kind in TRUST_ORDER if kind in (trust or {})]:
            link = self.verified(parts, kind)
            if link:
                self.result.update(trusted_by=kind, der=der_of(link))
                return link
        link = tls_context(self.request.get("identity")).wrap_socket(
            self.open_socket(parts), server_hostname=parts.hostname
        )
        self.result["der"] = der_of(link)
        if trust is not None:
            raise self.halt("untrusted")
        return link

    def send(self, method, url, headers):
        # type: (str, str, Data) -> Any
        self.url, parts = url, urlsplit(url)
        if parts.scheme not in ("http", "https"):
            raise self.halt("unsupported")
        host, proxy = parts.netloc.rpartition("@")[2], self.proxy_for(parts)
        target = (parts.path or "/") + ("?" + parts.query if parts.query else "")
        headers = dict({"Host": host, "User-Agent": "shiftready"}, **headers)
        headers.update(auth_header("Authorization", parts))
        if proxy and parts.scheme == "http":
            target = "http://" + host + target
            headers.update(auth_header("Proxy-Authorization", proxy))
        connection, response = self.idle.pop((parts.scheme, host), None), None
        if connection:
            try:
                connection.request(method, target, headers=headers)
                response = connection.getresponse()
            except (EnvironmentError, HTTPException):  # a server may close an idle connection at any time
                connection.close()
        if not connection or not response:
            connection = HTTPConnection(host)
            connection.sock = self.secure(parts) if parts.scheme == "https" else self.open_socket(parts)
            connection.request(method, target, headers=headers)
            response = connection.getresponse()
        if method == "HEAD" and connection.sock:  # with no body to read, it is free for the next request
            response.close()
            self.idle[parts.scheme, host] = connection
        self.result["status"] = response.status
        return response

    def follow(self, method, url, headers=None):
        # type: (str, str, Any) -> Any
        """A redirect to another server drops the credentials."""
        headers = dict(headers or {})
        for _ in range(MAX_REDIRECTS + 1):
            response = self.send(method, url, headers)
            target = urljoin(url, response.getheader("location") or "") if response.status // 100 == 3 else url
            if target == url:
                break
            if urlsplit(target)[:2] != urlsplit(url)[:2]:
                headers.pop("Authorization", None)
            url = target
        return response

    def open(self, url):
        # type: (str) -> Any
        if url.startswith("file:"):
            self.result.update(outcome="open", status=404)
            if os.path.isfile(urlsplit(url).path):
                self.result["status"] = 200
                return open(urlsplit(url).path, "rb")
        else:
            response = self.follow("GET", url)
            if response.status == 200:
                return response
        raise Halt()


@operation("fetch")
def fetch(request, result):
    # type: (Data, Data) -> None
    """Reads the body of a 200 if `body` asks for it, and of any answer if it is "always"."""
    url, headers, body = request["url"], request.get("headers", {}), request.get("body")
    web = Web(request, result, {urlsplit(url).hostname: request.get("addresses")})
    response = web.follow("GET" if body else "HEAD", url, headers)
    if not body and response.status in (403, 405, 501):
        response = web.follow("GET", url, dict(headers, Range="bytes=0-0"))
    result["headers"] = {name: response.getheader(name) for name in KEPT_HEADERS}
    if body == "always" or (body and response.status == 200):
        result.update(reduce_text(response.read(MAX_BYTES + 1), request))
    response.close()
