"""Which hosts and runs a check of OpenShift 3 is for."""

from __future__ import annotations

from ...model.openshift3.site import Site3

# The roles whose variables the installer's sanity checks read; a host that only serves GlusterFS has none of them.
CONFIGURED = ("master", "node", "etcd", "lb", "nfs")


def in_cluster_run(site: Site3) -> bool:
    """For checks that compare hosts, which a module that looks at one host cannot do."""
    return not site.single_host
