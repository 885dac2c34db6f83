"""Words that logs and names are full of."""

_PASSWORDS = """
access account admin administrator ansible apache atomic auth azure bastion bootstrap centos changeme cloud cluster
compute config console container control core coreos database default demo deploy developer docker domain dummy
elastic empty etcd example false fedora foobar foreman gateway grafana guest haproxy hello helper hidden host infra
install installer internal kube kubeadmin kubelet kubernetes ldap linux local localhost login manager master mirror
monitor mysql network nexus nginx node none null openshift openstack operator oracle origin pass passwd password
podman postgres private prod production prometheus proxy public quay redhat registry release rhel root router sample
satellite secret server service squid staging storage support system temp test testing token true ubuntu unused user
username vagrant vault vcenter vmware vsphere worker
"""
_OF_MESSAGES = """
about after again all also an and any are as at attempt attempting be because been before being but by can cannot
could debug desc did do does done down during each either err error errors failure fetch fetching for from getting had
has have how if in info initializing into is it its just may might more msg must no not now of off on once only or
other out over pinging please pulling reading reason retry retrying rpc should since so some source started starting
stderr stdout still such than that the their then there these this to too try trying unable until up using waiting
warning was were when where which while will with without would writing yet you your
"""
COMMON_WORDS = frozenset((_PASSWORDS + _OF_MESSAGES).split())
