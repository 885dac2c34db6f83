"""A compact agent-based site with a VLAN on a bond and VIPs, and the steps by which tests change it."""

import json

import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.knowledge.agent_config import NEEDED_MANIFESTS

from tests.support.site4 import CONFIG, FILES, edit

AGENT = "install/agent-config.yaml"
STATE = "install/.openshift_install_state.json"
NETWORKS = "install/cluster-manifests/nmstateconfig.yaml"
HEAD = "apiVersion: v1beta1\nkind: AgentConfig\nmetadata:\n  name: ocp\nrendezvousIP: 192.0.2.21\nhosts:\n"
NMSTATE = """\
  networkConfig:
    interfaces:
    - name: bond0
      type: bond
      link-aggregation: {{mode: 802.3ad, port: [eno1, eno2]}}
    - name: bond0.120
      type: vlan
      state: up
      vlan: {{base-iface: bond0, id: 120}}
      ipv4:
        enabled: true
        address:
        - {{ip: 192.0.2.{0}, prefix-length: 24}}
    dns-resolver:
      config:
        server: [192.0.2.5]
    routes:
      config:
      - destination: 0.0.0.0/0
        next-hop-address: 192.0.2.1
        next-hop-interface: bond0.120
"""
HOST = """\
- hostname: {1}
  role: {2}
  interfaces:
  - {{name: eno1, macAddress: "52:54:00:ab:{0}:01"}}
  - {{name: eno2, macAddress: "52:54:00:ab:{0}:02"}}
"""
LABELS = {"cluster": "ocp"}
VIPS = {"baremetal": {"apiVIPs": ["192.0.2.10"], "ingressVIPs": ["192.0.2.11"]}}


def host(number, name, role="master", *, static=True):
    return (HOST + NMSTATE * static).format(number, name, role)


def agent_config(masters=3, workers=0, **how):
    hosts = [host(21 + n, f"master{n}", **how) for n in range(masters)]
    return HEAD + "".join((*hosts, *(host(31 + n, f"worker{n}", "worker", **how) for n in range(workers))))


def agent(*steps, masters=3, workers=0, platform=VIPS, files=(), **how):
    """`files` are the options that keep the example's files of the load balancer, DNS or DHCP."""

    def step(plan):
        config = yaml.safe_load(FILES[CONFIG]) | {"platform": platform}
        config["controlPlane"]["replicas"], config["compute"][0]["replicas"] = masters, workers
        plan.files |= {CONFIG: yaml.safe_dump(config), AGENT: agent_config(masters, workers, **how)}
        plan.options |= {name: [] for name in ("lb_config", "dns_files", "boot_files") if name not in files}
        plan.options |= {"version": "4.18", "discover": False}
        for each in steps:
            each(plan)

    return step


def first(old, new):
    """Changes the first host, or the top of the file."""
    return edit(AGENT, old, new, 1)


def last(old, new):
    def step(plan):
        before, found, after = plan.files[AGENT].rpartition(old)
        assert found, old
        plan.files[AGENT] = before + new + after

    return step


def consumed(plan):
    """As after `agent create image`."""
    config, hosts = (yaml.safe_load(plan.files.pop(name)) for name in (CONFIG, AGENT))
    state = {"*agent.OptionalInstallConfig": {"config": config}, "*agentconfig.AgentConfig": {"Config": hosts}}
    plan.files |= {STATE: json.dumps(state), "install/rendezvousIP": hosts.get("rendezvousIP", "")}


def manifests(plan):
    """As `agent create cluster-manifests` writes them. Both files stay, until a later step removes them."""
    config, hosts = (yaml.safe_load(plan.files[name]) for name in (CONFIG, AGENT))
    ((platform, own),) = config["platform"].items()
    counts = {
        "controlPlaneAgents": config["controlPlane"]["replicas"],
        "workerAgents": config["compute"][0]["replicas"],
    }
    install = {"networking": config["networking"], "provisionRequirements": counts, "sshPublicKey": config["sshKey"]}
    specs = {
        "AgentClusterInstall": install | own | {"platformType": {"baremetal": "BareMetal", "none": "None"}[platform]},
        "ClusterDeployment": {"baseDomain": config["baseDomain"], "clusterName": config["metadata"]["name"]},
        "ClusterImageSet": {"releaseImage": "quay.io/openshift-release-dev/ocp-release:4.18.3-x86_64"},
        "InfraEnv": {
            "additionalNTPSources": hosts.get("additionalNTPSources"),
            "nmStateConfigLabelSelector": {"matchLabels": LABELS},
        },
    }
    made = {kind: {"spec": spec} for kind, spec in specs.items()}
    made["Secret"] = {"kind": "Secret", "stringData": {".dockerconfigjson": config["pullSecret"]}}
    plan.files |= {f"install/cluster-manifests/{NEEDED_MANIFESTS[kind]}": yaml.safe_dump(made[kind]) for kind in made}
    networks = (
        {"kind": "NMStateConfig", "metadata": {"name": f"ocp-{number}", "labels": LABELS}}
        | {"spec": {"interfaces": each["interfaces"], "config": each["networkConfig"]}}
        for number, each in enumerate(hosts["hosts"])
    )
    plan.files[NETWORKS] = "".join(f"{yaml.safe_dump(each)}---\n" for each in networks)
