"""Taking a snapshot of an installed cluster."""

from __future__ import annotations

import os
from urllib.parse import urlsplit

from ...evidence.cluster_snapshot import ClusterSnapshot
from ...evidence.document import PostflightEvidence, now
from ...evidence.inputs import Input
from ...knowledge.cluster import ADMIN_KUBECONFIG_3, ADMIN_KUBECONFIG_4
from ...knowledge.site4 import API
from ...model.postflight.cluster3 import Cluster3
from ...model.postflight.cluster4 import Cluster4
from ...readers.cluster.kubeconfig import Kubeconfig
from ...readers.source import Problem
from ..openshift4.discovery.install_dirs import install_dir_of
from ..openshift4.site import DNS, collect_site
from ..vantage import Controller, Vantage
from . import openshift3, openshift4
from .api import Api
from .login import Login, listed_files, load_kubeconfig, note_login

UNDECIDED = 0  # in place of a generation: the API will show it
_GIVE_ONE = (
    "Provide a kubeconfig (shiftready_kubeconfig or KUBECONFIG), or for 4.x the install directory "
    "(shiftready_install_dir). For 3.x provide the inventory (-i)."
)


class ClusterCollector:
    """`vantage` has the files that the user names, and queries the API with that kubeconfig. `master` is one of 3.x."""

    def __init__(self, evidence: PostflightEvidence, vantage: Vantage, master: Vantage | None = None) -> None:
        self._evidence, self._section = evidence, evidence.postflight
        self._vantage, self._master = vantage, master
        self._inputs: list[Input] = []
        self._lacks_site = False  # its files were read without a kubeconfig

    def collect(self) -> None:
        """Adds to the evidence, replacing an earlier snapshot."""
        snapshot = ClusterSnapshot()
        self._evidence.inputs = [each for each in self._evidence.inputs if each not in self._inputs]
        self._inputs = []
        user = self._log_in(snapshot)
        if user and self._section.generation == UNDECIDED:
            self._section.generation = self._generation(user)
        if self._section.generation == 3:
            self._collect_3(snapshot, user)
        elif user:
            self._collect_4(snapshot, user)
        elif (site := self._evidence.openshift4) and site.files is None:  # for the cluster's name
            collect_site(self._evidence, site.options, self._vantage, ())
            self._lacks_site = True
        self._section.snapshot = snapshot
        self._evidence.inputs += self._inputs
        self._evidence.collected_at = now()

    def _load(self, vantage: Vantage, files: list[str]) -> Login:
        login = load_kubeconfig(vantage, files)
        self._inputs += [each for each in login.inputs if each not in self._inputs]
        return login

    def _log_in(self, snapshot: ClusterSnapshot) -> Kubeconfig | None:
        site, typed = self._evidence.openshift4, self._section.kubeconfig
        install_dir = install_dir_of(self._vantage, site.options) if site and not typed else ""
        if not (typed or install_dir or self._evidence.hosts) and isinstance(self._vantage, Controller):
            typed = os.environ.get("KUBECONFIG", "")
        if typed:
            return note_login(snapshot, self._load(self._vantage, listed_files(self._vantage, typed)))
        if install_dir:
            return note_login(snapshot, self._load(self._vantage, [f"{install_dir}/{ADMIN_KUBECONFIG_4}"]))
        if self._master:
            return note_login(snapshot, self._load(self._master, [ADMIN_KUBECONFIG_3]))
        if self._evidence.hosts:
            fix = "Let Ansible reach a master, or provide a kubeconfig (shiftready_kubeconfig)."
            snapshot.problems.append(Problem(ADMIN_KUBECONFIG_3, 0, "this run logged in to no master", fix))
        else:
            snapshot.problems.append(Problem("", 0, "none was given", _GIVE_ONE))
        return None

    def _generation(self, user: Kubeconfig) -> int:
        snapshot = ClusterSnapshot()
        signs = {
            "cluster_versions": openshift4.RESOURCES["cluster_versions"],
            "deployment_configs": openshift3.DEPLOYMENT_CONFIGS,
        }
        Api(self._vantage, user).read_into(snapshot, signs)
        if snapshot.cluster_versions:
            return 4
        is_three = snapshot.replies["cluster_versions"].status == 404 and snapshot.replies["deployment_configs"].is_ok
        return 3 if is_three else UNDECIDED

    def _collect_3(self, snapshot: ClusterSnapshot, user: Kubeconfig | None) -> None:
        cluster, master = Cluster3(self._evidence), self._master
        cluster.snapshot = snapshot
        is_given = bool(self._section.kubeconfig)
        if master:
            # The user's own may trust only the certificate of the public name.
            admin = self._load(master, [ADMIN_KUBECONFIG_3]).user if is_given else user
            if isinstance(admin, Kubeconfig):
                openshift3.query_control_plane(cluster, master, admin)
            else:
                snapshot.master_gap = f"{ADMIN_KUBECONFIG_3} cannot be used on {master.name}."
            openshift3.query_etcd(cluster, master)
        else:
            snapshot.master_gap = snapshot.etcd_gap = "This is tested from a master, and this run logged in to none."
        if user and master and not is_given:
            openshift3.read_api(cluster, master, openshift3.bypassing_lb(cluster, user))
        elif user:
            openshift3.read_api(cluster, self._vantage, user)
        openshift3.query_routers(cluster, master or self._vantage, self._vantage)

    def _collect_4(self, snapshot: ClusterSnapshot, user: Kubeconfig) -> None:
        if self._evidence.require_openshift4().files is None or self._lacks_site:
            self._lacks_site = False
            self._read_site(user)
        cluster = Cluster4(self._evidence)
        cluster.snapshot = snapshot
        openshift4.collect(cluster, self._vantage, user)

    def _read_site(self, user: Kubeconfig) -> None:
        """DNS is asked only to tell which node a name in a list or a pool means."""
        label, _, domain = (urlsplit(user.server).hostname or "").partition(".")
        options = self._evidence.require_openshift4().options
        options.logged_domain = domain if label == API else ""
        collect_site(self._evidence, options, self._vantage, (DNS,), only_for_nodes=True)
