"""The dialogue with an image registry."""

import json
import re
import sys

from .base import MAX_BYTES, Halt, operation
from .reveal import revealed
from .web import Web

if sys.version_info[0] == 2:
    from urllib import urlencode

    from urlparse import urlsplit
else:
    from urllib.parse import urlencode, urlsplit

MYPY = False
if MYPY:
    from .base import Data


def registry_login(web, challenge, repository):
    # type: (Web, str, str) -> Data
    """The header that answers the challenge. The login goes to a token service only as safely as to the registry."""
    auth = revealed(web.request.get("auth", ""))
    headers = {"Authorization": "Basic " + auth} if auth else {}
    if not challenge.lower().startswith("bearer"):
        return headers
    fields = {name.lower(): value for name, value in re.findall(r'(\w+)="([^"]*)"', challenge)}
    if "trust" in web.request and not fields["realm"].startswith("https://"):
        raise web.halt("plain_token_service")
    query = {"service": fields.get("service", "")}
    query.update({"scope": "repository:%s:pull" % repository} if repository else {})
    response = web.follow("GET", fields["realm"] + ("&" if "?" in fields["realm"] else "?") + urlencode(query), headers)
    if response.status != 200:
        raise Halt()
    answer = json.loads(response.read(MAX_BYTES).decode("utf-8"))
    return {"Authorization": "Bearer " + str(answer.get("token") or answer["access_token"])}


@operation("registry")
def registry(request, result):
    # type: (Data, Data) -> None
    """Greets a registry, then logs in and asks for the manifest of each of `images`, if that is given."""
    import ssl

    base = "https://%s/v2/" % request["registry"]
    web = Web(request, result, {urlsplit(base).hostname: request.get("addresses")})
    result.update(step="greeting", manifests={})
    try:
        response = web.follow("GET", base)
    except (ssl.SSLError, Halt) as error:
        if "trust" in request and isinstance(error, Halt):
            raise
        if "trust" in request:
            raise web.halt("dropped" if "timed out" in str(error) else "no_tls")
        base = base.replace("https", "http", 1)
        response = web.follow("GET", base)
    result.update(
        {key: result[name] for name, key in (("der", "own_der"), ("trusted_by", "vouched_by")) if name in result}
    )
    challenge = (response.getheader("www-authenticate") or "") if response.status == 401 else ""
    if "images" not in request or not (challenge or response.status == 200):
        return
    for repository, reference in request["images"] or [["", ""]]:
        result["step"] = "login"
        headers = dict(registry_login(web, challenge, repository), Accept=request["accept"])
        if challenge.lower().startswith("basic") and web.follow("GET", base, headers).status != 200:
            return  # another try could lock the account
        result["step"] = "manifest"
        if repository:
            response = web.follow("HEAD", "%s%s/manifests/%s" % (base, repository, reference), headers)
            result["manifests"]["%s %s" % (repository, reference)] = response.status
    result["step"] = "done"
