"""The API objects of healthy clusters, each by its path, and the steps by which tests change them."""

from functools import cache

from tests.support.installer_output import encoded
from tests.support.kubeconfigs import issue, signing_request

SECRET = "s3cr3t-in-the-cluster"
NODES = "/api/v1/nodes"
REQUESTS = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
VERSION = "/apis/config.openshift.io/v1/clusterversions/version"
OPERATORS = "/apis/config.openshift.io/v1/clusteroperators"
PLATFORM = "/apis/config.openshift.io/v1/infrastructures/cluster"
INGRESS = "/apis/operator.openshift.io/v1/namespaces/openshift-ingress-operator/ingresscontrollers/default"
REGISTRY = "/apis/imageregistry.operator.openshift.io/v1/configs/cluster"
CLAIM = "/api/v1/namespaces/openshift-image-registry/persistentvolumeclaims/image-registry-storage"
CONSOLE = "/apis/route.openshift.io/v1/namespaces/openshift-console/routes/console"
SIGNERS = "/api/v1/namespaces/openshift-config-managed/configmaps/kubelet-serving-ca"
ROUTERS = "/api/v1/namespaces/openshift-ingress/pods"
CONTROL_PLANE = "/api/v1/namespaces/kube-system/pods"
HOSTED = "/api/v1/namespaces/default/pods"
DEPLOYMENTS = "/apis/apps.openshift.io/v1/namespaces/default/deploymentconfigs"
BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
ROUTER_LABELS = {"ingresscontroller.operator.openshift.io/deployment-ingresscontroller": "default"}


def conditions(message="", **states):
    return [{"type": kind, "status": str(state), "message": message} for kind, state in states.items()]


def node(address, role="worker", cordoned=False, **states):
    return {
        "metadata": {"labels": {f"node-role.kubernetes.io/{role}": ""}},
        "spec": {"unschedulable": cordoned},
        "status": {
            "addresses": [{"type": "InternalIP", "address": address}],
            "conditions": conditions(**{"Ready": True, "DiskPressure": False, **states}),
        },
    }


def pod(node_name, address, labels=None, trouble=""):
    container = {"name": "main", "image": "main", "env": [{"name": "STATS_PASSWORD", "value": SECRET}]}
    state = {"waiting": {"reason": trouble}} if trouble else {"running": {}}
    return {
        "metadata": {"labels": labels or {}},
        "spec": {"nodeName": node_name, "containers": [container]},
        "status": {
            "phase": "Running",
            "hostIP": address,
            "conditions": conditions(Ready=not trouble),
            "containerStatuses": [{"name": "main", "image": "main", "ready": not trouble, "state": state}],
        },
    }


def operator(message="", **states):
    healthy = {"Available": True, "Degraded": False, "Progressing": False, "Upgradeable": True}
    return {"status": {"conditions": conditions(message, **{**healthy, **states})}}


def cluster_version(history=("Completed",), version="4.16.8", **states):
    healthy = {"Available": True, "Failing": False, "Progressing": False, "RetrievedUpdates": True}
    return {
        "status": {
            "desired": {"version": version},
            "history": [{"state": state, "version": version} for state in history],
            "conditions": conditions(**{**healthy, **states}),
        }
    }


def registry(state="Managed", **storage):
    return {"spec": {"managementState": state, "httpSecret": SECRET, "storage": {"managementState": state, **storage}}}


def claim(phase):
    spec = {"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "100Gi"}}}
    return {"spec": spec, "status": {"phase": phase}}


def ingress(strategy="HostNetwork", replicas=2):
    status = {"domain": "apps.ocp.example.test", "endpointPublishingStrategy": {"type": strategy}}
    return {"spec": {"replicas": replicas}, "status": status}


def request(node_name, serving=False, decision=""):
    signer = "kubelet-serving" if serving else "kube-apiserver-client-kubelet"
    spec = {
        "request": encoded(signing_request(f"system:node:{node_name}")),
        "signerName": f"kubernetes.io/{signer}",
        "usages": ["digital signature", "server auth" if serving else "client auth"],
        "username": f"system:node:{node_name}" if serving else BOOTSTRAPPER,
    }
    decisions = conditions(**dict.fromkeys(decision.split(), True))
    return {"spec": spec, **({"status": {"conditions": decisions}} if decisions else {})}


@cache
def signers(*lifetimes):
    issuer = issue("openshift-kube-controller-manager-operator_csr-signer-signer@1")
    bundle = (issue(f"kube-csr-signer_@{n}", issuer, days=days).certificate for n, days in enumerate(lifetimes))
    return {"data": {"ca-bundle.crt": "".join(bundle)}}


def openshift4():
    addresses = {"master0": 21, "master1": 22, "master2": 23, "worker0": 31, "worker1": 32}
    names = ("authentication", "console", "etcd", "image-registry", "ingress")
    return {
        **{f"{NODES}/{n}.ocp.example.test": node(f"192.0.2.{last}", n[:-1]) for n, last in addresses.items()},
        **{f"{OPERATORS}/{name}": operator() for name in names},
        **{
            f"{ROUTERS}/router-{n}": pod(f"worker{n}.ocp.example.test", f"192.0.2.3{n + 1}", ROUTER_LABELS)
            for n in (0, 1)
        },
        VERSION: cluster_version(),
        PLATFORM: {"status": {"platformStatus": {"type": "None"}}},
        INGRESS: ingress(),
        REGISTRY: registry(pvc={"claim": ""}),
        CLAIM: claim("Bound"),
        CONSOLE: {"spec": {"host": "console-openshift-console.apps.ocp.example.test"}},
        SIGNERS: signers((-10, 20)),
    }


def openshift3(addresses):
    """`addresses` has each node's, by its name."""
    objects = {f"{NODES}/{name}": node(address, name.partition(".")[0][:-1]) for name, address in addresses.items()}
    for name, address in addresses.items():
        for component in ("api", "controllers", "etcd") if name.startswith("master") else ():
            objects[f"{CONTROL_PLANE}/master-{component}-{name}"] = pod(name, address)
        for owner in ("router", "docker-registry") if name.startswith("infra") else ():
            objects[f"{HOSTED}/{owner}-1-abcde"] = pod(name, address, {"deploymentconfig": owner})
            objects[f"{DEPLOYMENTS}/{owner}"] = {"spec": {"replicas": 1}}
    return objects


def put(path, value):
    return lambda site: site.objects.update({path: value})


def drop(*prefixes):
    def step(site):
        paths = [path for path in site.objects if path.startswith(prefixes)]
        assert paths
        for path in paths:
            del site.objects[path]

    return step
