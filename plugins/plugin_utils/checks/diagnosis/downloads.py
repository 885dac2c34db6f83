"""Images, Ignition files and packages that could not be fetched."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.causes4 import REGENERATE
from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...readers.logs.fact import Fact
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, grouped, verdict

_FORBIDDEN = ("401", "403", "forbidden", "unauthorized", "permission denied")
_BY_HAND = {"curl", "wget", "mozilla"}
_BOOT_FILE = r".*(?:\.img|\.raw\.gz|kernel[^/]*|vmlinuz)"


def _pulls(case: Case, *kinds: str, **fields: str) -> list[Fact]:
    return [fact for fact in case.calls(*kinds, **fields) if "pull" in fact.context and "proxy" not in fact.context]


def _rank(facts: list[Fact]) -> Rank:
    """A pod that cannot pull may be an optional one, such as a catalogue."""
    is_optional = all(fact.program == "container" or "optional" in fact.context for fact in facts)
    return Rank.POSSIBLE if is_optional else Rank.LIKELY


def _refused_files(case: Case, path: str) -> Iterator[RankedFinding]:
    for name, facts in grouped(case.calls("status", path=path), lambda fact: fact["path"].rpartition("/")[2]):
        code, where = facts[0]["code"], next((fact["url"] for fact in facts if fact["url"]), facts[0]["path"])
        served = [fact for fact in case.ever("status") if fact["code"] == "200" and re.fullmatch(path, fact["path"])]
        agents = {fact["agent"].lower() for fact in facts}
        if agents <= _BY_HAND and any(fact["agent"].lower() not in _BY_HAND for fact in served):
            continue  # an admin's slip, as the machines got theirs
        if code.lower() in _FORBIDDEN:
            modes = [fact for fact in case.all("unreadable_file") if fact["name"].endswith(name)]
            fix = f"Let the web server read it: chmod 644 {name}, and restorecon under SELinux."
            yield verdict(
                Rank.PROVEN if modes else Rank.NAMED,
                f"The web server may not hand out {where} ({code}).",
                fix,
                facts,
                modes,
            )
        elif not code.startswith("3"):
            fix = (
                f"Copy {name} into the web server's folder, or correct the URL in the boot entry. "
                "Then reinstall the machine."
            )
            yield verdict(Rank.NAMED, f"The web server answers {code} for {where}.", fix, facts)


@check("ignition.download", LOGS)
def ignition_download(case: Case) -> Iterator[RankedFinding]:
    """The web server refuses or lacks an Ignition file."""
    yield from _refused_files(case, r".*\.ign")


@check("boot.download", LOGS)
def boot_download(case: Case) -> Iterator[RankedFinding]:
    """The web server is out of reach, or refuses or lacks a boot image."""
    yield from _refused_files(case, _BOOT_FILE)
    for endpoint, facts in grouped(case.calls("dial", path=rf"{_BOOT_FILE}|.*\.ign"), lambda fact: fact.endpoint):
        if "unreachable" not in facts[0]["why"].lower():
            message = f"The machine cannot reach the web server {endpoint} for {facts[0]['path']}: {facts[0]['why']}."
            yield verdict(Rank.LIKELY, message, "Start the web server, open its port, or correct the URL.", facts)


@check("ignition.config_server", LOGS)
def config_server(case: Case) -> Iterator[RankedFinding]:
    """Machines wait in vain for their configuration from port 22623."""
    found = case.calls("request", why="EOF|read tcp.*", port="22623") + case.calls("status", port="22623")
    for path, facts in grouped(found, lambda fact: fact["path"]):
        normal = (
            "until the masters have taken over"
            if path.endswith("worker")
            else "until the bootstrap machine has started the server"
        )
        yield verdict(
            Rank.SYMPTOM,
            f"{facts[0].endpoint} gives no configuration for {path}: {facts[0]['why'] or facts[0]['code']}. "
            f"That is normal {normal}. "
            "If it lasts, the server never started or is not in the balancer's pool.",
            "Run: curl -kI https://BOOTSTRAP:22623/healthz; and there: journalctl -b -u release-image -u bootkube.",
            facts,
        )


@check("registry.login", LOGS)
def login(case: Case) -> Iterator[RankedFinding]:
    """A registry refuses the login."""
    found = [
        f
        for f in case.calls("pull", why="(?:unauthorized|invalid|requested|authentication).*")
        if "pull" in f.context or f["name"]
    ]
    for registry, facts in grouped(found, lambda fact: fact.endpoint.removesuffix(":443")):
        fix = (
            "Correct oreg_auth_user and oreg_auth_password, and check that the image's name is right."
            if case.generation == 3
            else f"Put a valid login for it into pullSecret, and try it with podman pull --authfile. {REGENERATE}"
        )
        yield verdict(
            _rank(facts), f"The registry {registry} refuses the pull: {facts[0]['why']}.".replace("  ", " "), fix, facts
        )


@check("registry.image", LOGS)
def image(case: Case) -> Iterator[RankedFinding]:
    """A registry lacks an image, or rations pulls."""
    for registry, facts in grouped(
        _pulls(case, "pull", why="(?:manifest|image|tag|repository|toomany).*"), lambda fact: fact.endpoint
    ):
        is_rationed = facts[0]["why"].lower() == "toomanyrequests"
        message = (
            f"The registry {registry} "
            f"{'limits the rate of pulls' if is_rationed else 'lacks an image of the install'}: {facts[0]['why']}."
        )
        fix = (
            "Log in to it, or use a mirror."
            if is_rationed
            else "Correct the tag, or mirror exactly the installer's release at the path that is configured."
        )
        yield verdict(_rank(facts), message.replace("  ", " "), fix, facts)


@check("registry.certificate", LOGS)
def certificate(case: Case) -> Iterator[RankedFinding]:
    """A registry's certificate is not trusted or does not fit, or it speaks no TLS."""
    found = _pulls(case, "x509_authority", "x509_name") + _pulls(case, "request", why="http: server gave.*|tls: .*")
    for registry, facts in grouped(found, lambda fact: fact.endpoint.removesuffix(":443")):
        trust = (
            "Put its CA under /etc/docker/certs.d or the system's trust"
            if case.generation == 3
            else "Put its CA into additionalTrustBundle"
        )
        said, fix = {
            "x509_authority": (
                "has a certificate from a CA that the machine does not trust",
                f"{trust}. For a public registry that is the CA of a proxy which inspects TLS.",
            ),
            "x509_name": ("has a certificate that does not name it in subjectAltName", "Issue one that does."),
            "request": ("speaks plain HTTP", "Give it a certificate, or list it as an insecure registry."),
        }[facts[0].kind]
        yield verdict(
            _rank(facts), f"The registry {registry} {said}, so no image can be pulled.".replace("  ", " "), fix, facts
        )


@check("registry.unreachable", LOGS)
def unreachable(case: Case) -> Iterator[RankedFinding]:
    """A registry cannot be reached."""
    found = _pulls(case, "dial", why="(?!network).*") + _pulls(
        case, "request", why="net/http.*|context.*|EOF|read tcp.*"
    )
    for registry, facts in grouped(found, lambda fact: fact.endpoint):
        yield verdict(
            _rank(facts),
            f"The machine cannot reach the registry {registry}: {facts[0]['why']}.",
            "Start the registry and open the way to it. Where the site has a proxy or no internet, "
            "the install's configuration must name the proxy or a mirror.",
            facts,
        )
