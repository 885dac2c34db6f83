"""The traffic between the machines of a 4.x cluster. Source: Red Hat's "Network connectivity requirements"."""

EVERY_MACHINE, CONTROL_PLANE = "every machine", "control plane"
# From, to, ports, purpose.
BETWEEN_MACHINES = (
    (EVERY_MACHINE, EVERY_MACHINE, "ICMP", "reachability tests"),
    (EVERY_MACHINE, EVERY_MACHINE, "1936/tcp", "router metrics"),
    (EVERY_MACHINE, EVERY_MACHINE, "9000-9999/tcp, 9000-9999/udp", "host services, such as the node exporter"),
    (EVERY_MACHINE, EVERY_MACHINE, "10250-10259/tcp", "the kubelet and other Kubernetes services"),
    (EVERY_MACHINE, EVERY_MACHINE, "4789/udp, 6081/udp", "the pod network: VXLAN and Geneve"),
    (EVERY_MACHINE, EVERY_MACHINE, "500/udp, 4500/udp, ESP", "IPsec, if enabled"),
    (EVERY_MACHINE, EVERY_MACHINE, "30000-32767/tcp, 30000-32767/udp", "NodePort services"),
    (EVERY_MACHINE, CONTROL_PLANE, "6443/tcp", "the API"),
    (CONTROL_PLANE, CONTROL_PLANE, "2379-2380/tcp", "etcd"),
    (EVERY_MACHINE, "name servers", "53/udp, 53/tcp", "DNS"),
    (EVERY_MACHINE, "time servers", "123/udp", "NTP"),
)
