"""Certificates that were not trusted or did not fit, and the balancers behind that."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.causes4 import REGENERATE
from ...knowledge.logs.signature import Rank
from ...knowledge.site4 import CLUSTER_ISSUERS
from ...model.diagnosis import Case, is_cluster_name
from ...readers.addresses import is_address
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, grouped, verdict


def _foreign_issuers(case: Case) -> list[Fact]:
    own = re.compile(rf"(?i).*CN ?= ?(?:openshift-signer.*|{CLUSTER_ISSUERS.pattern})")
    return [fact for fact in case.all("issuer") if not own.fullmatch(fact["issuer"])]


@check("lb.ends_tls", LOGS)
def ends_tls(case: Case) -> Iterator[RankedFinding]:
    """The balancer ends TLS, so client certificates never reach the API."""
    anonymous = [fact for fact in case.all("anonymous") if fact.program in ("ansible", "installer", "")]
    untrusted = [f for f in case.calls("x509_authority", "x509_name") if f["port"] in ("6443", "8443", "22623", "")]
    foreign, direct = _foreign_issuers(case), case.all("identified")
    anonymous = [fact for fact in anonymous if foreign or not fact["doubtful"]]  # an old kubeconfig says so too
    fix = "Have the balancer pass TCP through. A certificate of your own belongs on a separate public name."
    if anonymous:
        yield verdict(
            Rank.PROVEN if foreign or direct else Rank.LIKELY if anonymous[0].program else Rank.POSSIBLE,
            "Calls with the admin's certificate reach the API as system:anonymous. "
            f"The balancer{f' at {foreign[0].target}' if foreign else ''} ends TLS, "
            "and the client certificate with it.",
            fix,
            anonymous,
            foreign,
            direct,
        )
    elif foreign and (
        mine := [fact for fact in untrusted if fact.target in ("", foreign[0].target) and "pull" not in fact.context]
    ):
        message = (
            f"{foreign[0].target} shows a certificate from {foreign[0]['issuer']}, not the cluster's: "
            "a balancer ends TLS, or a named certificate covers the internal name."
        )
        yield verdict(Rank.PROVEN, message, fix, mine, foreign)
    for target, facts in grouped(
        case.calls("request", why="http: server gave.*|tls: .*", port="6443|22623|8443"), lambda fact: fact.endpoint
    ):
        if "pull" not in facts[0].context:
            yield verdict(
                Rank.LIKELY,
                f"{target} answers TLS in plain HTTP: the balancer is in HTTP mode.",
                "Set mode tcp for that port.",
                facts,
            )


@check("certs.untrusted", LOGS)
def untrusted(case: Case) -> Iterator[RankedFinding]:
    """A part of the cluster does not trust another's certificate."""
    found = [fact for fact in case.calls("x509_authority") if case.is_needed(fact) and "pull" not in fact.context]
    for target, facts in grouped(found, lambda fact: fact.target):
        call = facts[0]
        if call["path"].endswith((".ign", ".img")):
            message, fix = (
                f"Booting machines do not trust the web server {target}.",
                "Serve the files over plain HTTP, or embed its CA.",
            )
            rank = Rank.LIKELY
        elif case.generation == 4 and target and not is_cluster_name(target) and call["port"] not in ("6443", "22623"):
            message = f"The CA of {target} is not trusted where the call was made."
            fix = "Add it to that host's trust (update-ca-trust), and to additionalTrustBundle for the cluster."
            rank = Rank.LIKELY if call.program == "installer" else Rank.POSSIBLE
        elif case.generation == 4 and ".apps." not in target:
            is_sure = call.program == "ignition" or (call["candidate"] and call.program in ("installer", ""))
            message = (
                f"The certificate of {target or 'the API'} is not from the CA that the caller knows. "
                "The files come from different runs of "
                "the installer, a machine of an earlier attempt is still in the balancer, or the balancer ends TLS."
            )
            rank, fix = Rank.LIKELY if is_sure else Rank.POSSIBLE, f"Stop the old machines. {REGENERATE}"
        else:
            message = (
                f"The certificate of {target or 'the server'} is not from the CA that the caller knows. "
                "Something else answers there, or certificates of an earlier attempt are left."
            )
            fix = (
                f"Run: openssl s_client -connect {call.endpoint or 'HOST:PORT'} | grep issuer. "
                "No named certificate may cover the internal cluster name."
            )
            rank = Rank.POSSIBLE
        yield verdict(rank, message, fix, facts)


@check("certs.wrong_name", LOGS)
def wrong_name(case: Case) -> Iterator[RankedFinding]:
    """A server is called by a name or address that its certificate lacks."""
    found = [f for f in case.calls("x509_name") if (case.is_needed(f) or not f.program) and "pull" not in f.context]
    for wanted, facts in grouped(found, lambda fact: fact["wanted"]):
        names = [name.strip() for name in facts[0]["names"].split(",") if name.strip()]
        is_other_service = names and (names[0].startswith("*.") or is_cluster_name(wanted)) and not is_address(wanted)
        yield verdict(
            Rank.LIKELY if facts[0].program not in ("container", "") else Rank.POSSIBLE,
            f"The server reached as {wanted} shows a certificate for {listing(names) or 'other names'}.",
            f"Check where DNS and the balancer send {wanted}, and that the cluster's domain is the one in the files."
            if is_other_service
            else "Call it by one of those, or correct the inventory and make the certificates again.",
            facts,
        )
