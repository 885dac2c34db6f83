"""Control planes that ran, but not under the name or in the form that was waited for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...model.names import short
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, grouped, verdict

_LOCALHOST = r"localhost[46]?(?:\.localdomain[46]?)?"


@check("hostname.pod_name", LOGS)
def pod_name(case: Case) -> Iterator[RankedFinding]:
    """The installer waits for pods under one name, and they run under another."""
    running = case.ever("static_pod", "registers") + case.all("node")
    names = {(fact["node"] or fact["name"]).lower() for fact in running}
    hosts = {fact["name"].lower() for fact in case.ever("recap")}
    for awaited, facts in grouped(case.all("awaited_pod"), lambda fact: fact["node"].lower()):
        is_missing = any(fact["missing"] for fact in facts)
        twins = [fact for fact in running if short(fact["node"] or fact["name"]) == short(awaited)]
        strangers = [
            f
            for f in case.ever("static_pod")
            if short(f["node"]) not in map(short, hosts) and f["node"].partition(".")[2] != awaited.partition(".")[2]
        ]
        others = twins or (strangers if is_missing else [])
        if others and awaited not in names:
            actual = others[0]["node"] or others[0]["name"]
            yield verdict(
                Rank.PROVEN if is_missing or others[0]["state"] == "Running" else Rank.POSSIBLE,
                f"The installer waits for the pod master-api-{awaited} and its like, "
                f"but the node goes by {actual}, so they run as master-api-{actual}.",
                "Make `hostname` and `hostname -f` both give the name that the kubelet registers. "
                "With a cloud provider that is the instance's name.",
                facts,
                others,
            )
        elif is_missing and not running:
            yield verdict(
                Rank.POSSIBLE,
                f"The API answers but has no pod master-api-{awaited}. "
                "Most often the pods run under another form of the host's name.",
                "On that master run: oc get pods -n kube-system; hostname; hostname -f. "
                "Then diagnose again with the output.",
                facts,
            )


@check("hostname.localhost", LOGS)
def localhost(case: Case) -> Iterator[RankedFinding]:
    """A node calls itself localhost."""
    on_bootstrap = {(fact.location.file, fact.host) for fact in case.ever("on_bootstrap")}
    found = case.all("registers", "node_not_found", "static_pod", node=_LOCALHOST) + case.all("node", name=_LOCALHOST)
    # The bootstrap machine does not join, so it may have any name.
    if found := [
        f
        for f in found
        if f.kind == "node"
        or (
            (f.location.file, f.host) not in on_bootstrap
            and not re.search(r"(?:^|/)bootstrap/", f.location.file or "")
            and short(f.host) != "bootstrap"
        )
    ]:
        yield verdict(
            Rank.NAMED,
            f"A node runs as {found[0]['node'] or found[0]['name']}, as it got no host name. "
            "Such nodes do not join, or join as one.",
            "Give each node a name: by DHCP's host-name, in ip=, or by a PTR record. Then reinstall it.",
            found,
        )


@check("installer.ansible_version", LOGS)
def ansible_version(case: Case) -> Iterator[RankedFinding]:
    """Ansible 2.8 or newer hides the results for which an older installer waits."""
    renamed, hidden = case.ever("renamed_results"), case.all("hidden_results")
    awaited = {fact["node"] for fact in case.all("awaited_pod")}
    running = [fact for fact in case.all("static_pod", state="Running") if fact["node"] in awaited]
    versions = case.all("ansible_version", version=r"2\.(?:[89]|\d\d)\..*")
    if case.has_failed and (hidden or renamed):
        yield verdict(
            Rank.PROVEN if hidden or running else Rank.POSSIBLE,
            "From 2.8 on, Ansible renames the key `results` that this installer reads, "
            "so its waits never end even if the pods are ready."
            + (f" This run used Ansible {versions[0]['version']}." if versions else ""),
            "Use Ansible 2.6 or 2.7, or openshift-ansible 3.11.119 or newer.",
            hidden or renamed,
            renamed[:1],
            versions[:1],
            running,
        )
