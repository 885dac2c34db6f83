"""One look at an installed cluster."""

from __future__ import annotations

import os
from dataclasses import asdict
from datetime import datetime, timezone
from urllib.parse import urlsplit

from ...knowledge.cluster import ADMIN_KUBECONFIG_3, ADMIN_KUBECONFIG_4
from ...knowledge.site4 import API
from ...model.openshift4.site import SECTION as SITE4
from ...model.openshift4.site import Site4
from ...model.postflight.cluster3 import Cluster3
from ...model.postflight.cluster4 import Cluster4
from ...evidence.cluster_snapshot import SECTION, Seen
from ...readers.cluster.kubeconfig import Kubeconfig
from ...readers.source import Problem
from ..evidence import Evidence
from ..openshift4.site import DNS, visit
from ..vantage import Controller, Vantage
from . import openshift3, openshift4
from .api import Api
from .login import Login, listed_files, load_kubeconfig, note_login

UNDECIDED = 0  # in place of a generation: the API is to tell
_GIVE_ONE = (
    "Set shiftready_kubeconfig or KUBECONFIG, or shiftready_install_dir for 4.x. For 3.x give the inventory with -i."
)


def new_section(generation: int, kubeconfig: str, skip: list[str]) -> dict[str, object]:
    return {"generation": generation, "kubeconfig": kubeconfig, "skip": skip}


class Onlooker:
    """`holder` has the files that the user names, and calls the API with that kubeconfig. `master` is one of 3.x."""

    def __init__(self, evidence: Evidence, holder: Vantage, master: Vantage | None = None) -> None:
        self._evidence, self._section = evidence, evidence[SECTION]
        self._holder, self._master = holder, master
        self._inputs: list[dict[str, str]] = []

    def look(self) -> None:
        """Adds to the evidence, in place of what an earlier look saw."""
        seen = Seen()
        self._evidence["inputs"] = [each for each in self._evidence.get("inputs", []) if each not in self._inputs]
        self._inputs = []
        user = self._log_in(seen)
        if user and self._section["generation"] == UNDECIDED:
            self._section["generation"] = self._generation(user)
        if self._section["generation"] == 3:
            self._look_at_3(seen, user)
        elif user:
            self._look_at_4(seen, user)
        self._section["seen"] = asdict(seen)
        self._evidence["inputs"] += self._inputs
        self._evidence["collected_at"] = datetime.now(timezone.utc).isoformat(timespec="seconds")

    def _load(self, vantage: Vantage, files: list[str]) -> Login:
        login = load_kubeconfig(vantage, files)
        self._inputs += [each for each in login.inputs if each not in self._inputs]
        return login

    def _log_in(self, seen: Seen) -> Kubeconfig | None:
        install_dir = self._evidence[SITE4]["given"]["install_dir"] if SITE4 in self._evidence else ""
        typed = self._section["kubeconfig"]
        if not (typed or install_dir or self._evidence["hosts"]) and isinstance(self._holder, Controller):
            typed = os.environ.get("KUBECONFIG", "")
        if typed:
            return note_login(seen, self._load(self._holder, listed_files(self._holder, typed)))
        if install_dir:
            return note_login(seen, self._load(self._holder, [f"{install_dir}/{ADMIN_KUBECONFIG_4}"]))
        if self._master:
            return note_login(seen, self._load(self._master, [ADMIN_KUBECONFIG_3]))
        if self._evidence["hosts"]:
            fix = "Let Ansible reach a master, or set shiftready_kubeconfig."
            seen.problems.append(Problem(ADMIN_KUBECONFIG_3, 0, "no master in this play could be reached", fix))
        else:
            seen.problems.append(Problem("", 0, "none was given", _GIVE_ONE))
        return None

    def _generation(self, user: Kubeconfig) -> int:
        seen = Seen()
        signs = {
            "cluster_versions": openshift4.RESOURCES["cluster_versions"],
            "deployment_configs": openshift3.DEPLOYMENT_CONFIGS,
        }
        Api(self._holder, user).read_into(seen, signs)
        if seen.cluster_versions:
            return 4
        is_three = seen.replies["cluster_versions"].status == 404 and seen.replies["deployment_configs"].is_ok
        return 3 if is_three else UNDECIDED

    def _look_at_3(self, seen: Seen, user: Kubeconfig | None) -> None:
        cluster, master = Cluster3(self._evidence), self._master
        cluster.seen = seen
        is_given = bool(self._section["kubeconfig"])
        if master:
            # The user's own may trust only the certificate of the public name.
            admin = self._load(master, [ADMIN_KUBECONFIG_3]).user if is_given else user
            if isinstance(admin, Kubeconfig):
                openshift3.call_control_plane(cluster, master, admin)
            else:
                seen.master_gap = f"{ADMIN_KUBECONFIG_3} cannot be used on {master.name}."
            openshift3.call_etcd(cluster, master)
        else:
            seen.master_gap = seen.etcd_gap = "This is asked from a master, and none in this play could be reached."
        if user and master and not is_given:
            openshift3.read_api(cluster, master, openshift3.around_balancer(cluster, user))
        elif user:
            openshift3.read_api(cluster, self._holder, user)
        openshift3.call_routers(cluster, master or self._holder, self._holder)

    def _look_at_4(self, seen: Seen, user: Kubeconfig) -> None:
        if "contents" not in self._evidence[SITE4]:
            self._read_site(user)
        cluster = Cluster4(self._evidence)
        cluster.seen = seen
        openshift4.look(cluster, self._holder, user)

    def _read_site(self, user: Kubeconfig) -> None:
        """DNS is asked only to tell which node a name in a list or a pool means."""
        label, _, domain = (urlsplit(user.server).hostname or "").partition(".")
        self._evidence[SITE4]["given"]["logged_domain"] = domain if label == API else ""
        given = Site4(self._evidence).given
        visit(self._evidence, given, self._holder, (DNS,) if given.nodes or given.lb_config or given.boot_files else ())
