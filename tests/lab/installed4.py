"""The example site for OpenShift 4 after its install. The lab's controller stands in for the masters and workers."""

import json

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.site import new_site_evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.cluster_snapshot import Postflight
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import PostflightEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.context import NoInventory
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.site_options import site_options_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.watch import ClusterWatcher

from tests.lab.kubernetes import ApiServer, LabVantage, router_config
from tests.lab.site import LiveSite
from tests.support import objects
from tests.support.fake_site import options_of
from tests.support.installer_output import DOMAIN
from tests.support.judging_runs import reported
from tests.support.kubeconfigs import kubeconfig
from tests.support.saved import as_saved
from tests.support.site4 import Plan, given, put, without

SERVER = f"https://api.{DOMAIN}:6443"
KUBECONFIG = "install/auth/kubeconfig"
BOOTSTRAP = "192.0.2.20"
_LOG = 'level=info msg="It is now safe to remove the bootstrap resources"\n'


class Installed4:
    """A step may change `objects`, `files`, `options` and `refused`, which holds nftables matches."""

    def __init__(self, lab):
        self.lab, self._sites = lab, {}
        lab.run("".join(f"ip addr add 192.0.2.{last}/24 dev br0\n" for last in (20, 21, 22, 23, 31, 32)))
        self.api = ApiServer(lab, [f"api.{DOMAIN}"])
        routers = router_config(lab.controller, ["192.0.2.31", "192.0.2.32"], f"apps.{DOMAIN}")
        lab.controller.haproxy(routers, port=443)
        self.live = LiveSite(
            lab,
            given(lb_config=["haproxy.cfg"]),
            without("haproxy.cfg", "server bootstrap"),
            put(KUBECONFIG, kubeconfig(SERVER, self.api.authority, self.api.admin)),
            put("install/.openshift_install.log", _LOG),
        )

    def prepare(self, *steps):
        self.objects, self.refused, self.refused_by_lb = objects.openshift4(), [f"ip daddr {BOOTSTRAP}"], []
        self.files, self.options = dict(self.live.plan.files), dict(self.live.plan.options)
        for step in steps:
            step(self)
        self.api.hold(self.objects)
        for name in self.live.plan.files.keys() - self.files.keys():
            (self.lab.dir / name).unlink(missing_ok=True)
        Plan(self.files).write(self.lab.dir)
        for host, matches in ((self.lab.controller, self.refused), (self.live.helper, self.refused_by_lb)):
            host.nft("\n".join(f"{match} meta l4proto tcp reject with tcp reset" for match in matches))
        return self

    def watcher(self):
        """The evidence, and what fills it. Paths start at the current folder."""
        options = {"cluster_domain": "", "install_dir": "", "kubeconfig": "", "version": None, **self.options}
        site = new_site_evidence(site_options_of(options_of(options), NoInventory()))
        evidence = PostflightEvidence(
            version=options["version"], openshift4=site, postflight=Postflight(4, options["kubeconfig"])
        )
        return evidence, ClusterWatcher(evidence, LabVantage(self.lab.controller))

    def judged(self):
        evidence, watcher = self.watcher()
        # Most cases differ only in the API's objects, and reading the files and DNS takes most of a look.
        key = json.dumps([self.options, {**self.files, KUBECONFIG: ""}])
        evidence.openshift4 = self._sites.get(key, evidence.openshift4)
        watcher.watch(0, None)
        self._sites[key] = evidence.openshift4
        return reported(as_saved(evidence), hands_over=True)

    def run(self, playbook, *arguments, **options):
        return self.live.preflight(*arguments, playbook=playbook, **{**self.options, **options})
