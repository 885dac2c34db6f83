"""Where users keep secrets. Each SECRET becomes one of its own."""
# ruff: noqa: E501

from tests.lab.content import NAME, REGISTRY

INVENTORY = f"""
# root's password is SECRET
; oreg_auth_password=SECRET
ansible_become_pass=SECRET
openshift_additional_registry_credentials=[{{'host': '{NAME}:5001', 'user': 'joe', 'password': 'SECRET SECRET'}}]
openshift_master_htpasswd_users={{'joe': '$apr1$SECRET$SECRET'}}
openshift_master_identity_providers=[{{'name': 'ldap', 'kind': 'LDAPPasswordIdentityProvider', 'bindPassword': 'SECRET', 'url': 'ldap://joe:SECRET@ldap.example.test/'}}, {{'name': 'hub', 'kind': 'GithubProvider', 'clientID': 'a', 'clientSecret': 'SECRET'}}]
openshift_cloudprovider_aws_access_key=SECRET
openshift_cloudprovider_aws_secret_key=SECRET/SECRET+SECRET
openshift_cloudprovider_azure_client_secret=SECRET
openshift_cloudprovider_openstack_password=SECRET
openshift_cloudprovider_vsphere_password="SECRET\\"SECRET"
openshift_hosted_registry_storage_s3_accesskey=SECRET
openshift_hosted_registry_storage_s3_secretkey=SECRET
openshift_storage_glusterfs_heketi_admin_key=SECRET
rhsub_user=joe
rhsub_pass=SECRET
rhsub_ak=SECRET
openshift_master_session_auth_secrets=['SECRET']
openshift_master_session_encryption_secrets=['SECRET', 'SECRET']
openshift_http_proxy=http://joe@corp.test:SECRET#SECRET@proxy.example.test:3128
openshift_additional_repos=[{{'id': 'a', 'name': 'a', 'baseurl': 'http://joe:SECRET@{NAME}/a?token=SECRET', 'password': 'SECRET'}}, {{'id': 'b', 'name': 'b', 'baseurl': 'http://SECRET@{NAME}/b'}}]
openshift_docker_additional_registries=joe:SECRET@{NAME}:5002
openshift_docker_insecure_registries=https://SECRET@{NAME}:5003
openshift_docker_blocked_registries=joe@corp.test:SECRET@{NAME}:5004
openshift_docker_options=--log-driver=splunk --log-opt splunk-token=SECRET
openshift_master_named_certificates=[{{'certfile': 'named.crt', 'keyfile': 'named.key', 'names': ['console.example.test']}}]
openshift_hosted_router_certificate={{'certfile': 'with-key.pem', 'keyfile': 'other.key', 'cafile': 'with-key.pem'}}
openshift_hosted_registry_routecertificates={{'certfile': 'named.crt', 'keyfile': "{{{{ lookup('file', inventory_dir + '/named.key') }}}}"}}
our_database_login=SECRET
openshift_our_own_setting=SECRET
oreg_auth_pasword=SECRET
openshift_master_openid_ca={{{{ 'SECRET' | no_such_filter }}}}
openshift_master_ldap_ca={{{{ SECRET
openshift_hosted_routers=[{{'name': 'a', 'stats_password': 'SECRET'
openshift_master_cluster_method=native # the balancer's login is admin SECRET
openshift_use_crio=false ; SECRET
openshift_hosted_router_selector=region=infra openshift_logging_es_password=SECRET
openshift_master_console_port=8443,our_login=SECRET
openshift_portal_nett=172.30.0.0/16
openshift_master_api_portt=8443 # SECRET
"""
# Each has a misspelt name, which fixes/ would patch.
HOST_LINES = {
    "master1": "ansible_ssh_pass=SECRET openshift_schedulabel=true # console: SECRET",
    "node1": "ansible_password=SECRET our_ipmi=SECRET openshift_schedulabel=true",
}
BESIDE_INVENTORY = {
    "group_vars/OSEv3/plain.yml": """
# SECRET
openshift_logging_elasticsearch_password: SECRET
openshift_master_cluster_public_hostnme: console.example.test # SECRET
our_logins: {joe: SECRET}
shiftready_waivers: [{id: corp, reason: "See https://joe:SECRET@tickets.example.test/1"}]
shiftready_findings: [{id: corp.login, status: warn, message: "{{ openshift_logging_elasticsearch_password }} is old", fix: "Run with token=SECRET", evidence: "http://SECRET@corp.example.test/"}]
openshift_master_oauth_templates: {login: "{{ our_logins.joe }}"}
openshift_node_groups:
  - {name: node-config-master-infra, labels: [node-role.kubernetes.io/master=true], edits: [{key: a, value: SECRET}]}
""",
    "host_vars/node1.example.test.yml": "ansible_become_password: SECRET\noreg_auth_password: SECRET\n",
    "more.yml": """
OSEv3:
  vars:
    openshift_cloudprovider_gce_key: SECRET # SECRET
    openshift_master_htpasswd_user: {joe: SECRET}
  hosts:
    node1.example.test: {our_token: SECRET, openshift_public_ipp: 192.0.2.22}
""",
}
VAULTED_FILE = "openshift_hosted_registry_storage_azure_blob_accountkey: SECRET\nopenshift_use_crioo: false\n"

HOST_FILES = {
    "/etc/hosts": "127.0.0.1 localhost # root: SECRET\n# iLO: SECRET\n",
    "/etc/resolv.conf": "# the name server's console: SECRET\nsearch example.test ; SECRET\nnameserver 192.0.2.1\n",
    "/etc/yum.conf": "[main]\n# SECRET\nproxy=http://proxy.example.test:3128\nproxy_username=joe\nproxy_password=SECRET\n",
    "/etc/yum.repos.d/own.repo": f"""[login]
baseurl=http://joe:SECRET@{NAME}/a
        http://SECRET@{NAME}/b?SECRET
gpgkey=http://joe:SECRET@{NAME}/key
#baseurl=http://joe:SECRET@{NAME}/old
[variable]
baseurl=http://{NAME}/$token/a
proxy=_none_
enabled=1 # SECRET
[list]
mirrorlist=http://{NAME}/list?auth=SECRET
username=joe
password=SECRET SECRET
s3_secret=SECRET
""",
    "/etc/yum/vars/token": "SECRET\n",
    "/root/.docker/config.json": f'{{"auths": {{"{REGISTRY}": {{"auth": "SECRET", "identitytoken": "SECRET"}}}}}}',
    "/run/cloud-init/instance-data.json": '{"v1": {"local_hostname": "a"}, "ds": {"meta_data": {"admin_pass": "SECRET"}, "user_data": "SECRET"}}',
    "/etc/ansible/facts.d/openshift.fact": '{"common": {"http_proxy": "http://joe:SECRET@a"}, "master": {"session_auth_secrets": ["SECRET"]}}',
    "/etc/chrony.conf": "server 192.0.2.1 iburst key 1 # SECRET\n# SECRET\n",
    "/etc/chrony.keys": "1 SHA1 SECRET\n",
    "/etc/sysconfig/docker-storage-setup": "# SECRET\nSTORAGE_DRIVER=overlay2 # SECRET\n",
    "/root/.bashrc": "export https_proxy='http://joe:SECRET/SECRET@proxy.example.test:3128' OS_PASSWORD=SECRET\n",
}

INSTALL_CONFIG = """# vCenter: SECRET
proxy:
  httpProxy: http://joe@corp.test:SECRET/SECRET@192.0.2.41:3128
  httpsProxy: http://joe:SECRET@192.0.2.41:3128
  noProxy: .example.test
imageContentSources:
  - source: registry.example.test/other
    mirrors: ["joe:SECRET@mirror.example.test:5000/ocp"]
password: SECRET
"""
PLATFORMS = """  vsphere:
    password: SECRET
    vcenters: [{server: vc.example.test, user: joe, password: SECRET}]
  baremetal:
    hosts:
      - {name: master0, bmc: {address: "redfish://joe:SECRET@192.0.2.121/", username: root, password: SECRET}}
"""
IGNITION = """{"ignition": {"version": "3.2.0",
"config": {"merge": [{"source": "http://joe@corp.test:SECRET@192.0.2.5:8080/bootstrap.ign?sig=SECRET",
"httpHeaders": [{"name": "Authorization", "value": "Bearer SECRET"}]}]},
"proxy": {"httpsProxy": "http://joe:SECRET@192.0.2.41:3128"}},
"passwd": {"users": [{"name": "core", "passwordHash": "$6$SECRET"}]},
"storage": {"files": [{"path": "/etc/wifi", "contents": {"source": "data:,psk%3DSECRET"}},
{"path": "/etc/far", "contents": {"source": "https://joe:SECRET@192.0.2.5/far"}}]},
"systemd": {"units": [{"name": "a.service", "contents": "[Service]\\nEnvironment=A=SECRET"}]}}
"""
# Added to the example's files.
SITE_FILES = {
    "install/stub.ign": IGNITION,
    "install/damaged.ign": '{"ignition": {"version": "3.2.0"}, "passwd": "SECRET" "SECRET"}',
    "install/auth/kubeadmin-password": "SECRET",
    "install/.openshift_install.log": 'level=info msg="Login to the console with user: \\"kubeadmin\\", and password: \\"SECRET\\""\n',
    "haproxy.cfg": """
userlist admins
  user joe insecure-password SECRET
  user ann password $6$SECRET
listen stats # SECRET
  bind *:9000
  mode http
  stats enable
  stats auth joe:SECRET
listen checked
  bind *:9001
  option httpchk GET /health?token=SECRET "HTTP/1.1\\r\\nAuthorization: Basic SECRET"
  http-request set-header X-Token SECRET
  server a 192.0.2.21:9001 check # SECRET
""",
    "named-keys.conf": 'key "update" { algorithm hmac-sha256; secret "SECRET"; };\nzone "ocp.example.test" { type master; file "forward.zone"; };\n',
    "forward.zone": '; the console: SECRET\n_acme-challenge IN TXT "SECRET"\nipmi IN A 192.0.2.121 ; SECRET\n',
    "dnsmasq.conf": """dhcp-boot=http://joe:SECRET@192.0.2.5:8080/boot.ipxe
txt-record=a.example.test,SECRET
host-record=ipmi.ocp.example.test,192.0.2.121 # SECRET
dhcp-host=52:54:00:00:01:21,ipmi,192.0.2.121 # SECRET
""",
    "dhcpd.conf": """key update { algorithm hmac-md5; secret SECRET; }
key other { algorithm hmac-md5
  secret "SECRET"; }
host spare { hardware ethernet 52:54:00:00:00:40; filename "http://joe:SECRET@192.0.2.5:8080/a"; } # SECRET
""",
    "pxelinux.cfg": """MENU MASTER PASSWD SECRET
LABEL worker-spare
  MENU PASSWD SECRET
  KERNEL http://joe:SECRET@192.0.2.5:8080/live-kernel
  APPEND initrd=http://joe:SECRET@192.0.2.5:8080/live-initramfs.img coreos.live.rootfs_url=http://SECRET@192.0.2.5:8080/absent.img coreos.inst.install_dev=/dev/sda3 coreos.inst.ignition_url=http://joe@corp.test:SECRET@192.0.2.5:8080/worker.ign?sig=SECRET rd.iscsi.password=SECRET
""",
    "boot.ipxe": """:worker-spare
set password SECRET
kernel http://joe:${password}@192.0.2.5:8080/live-kernel coreos.inst.ignition_url=http://joe:SECRET/SECRET@192.0.2.5:8080/worker.ign
initrd http://joe:SECRET@192.0.2.5:8080/live-initramfs.img?sig=SECRET
""",
    "grub.cfg": "password_pbkdf2 root grub.pbkdf2.sha512.10000.SECRET\npassword joe SECRET\n",
}
IGNITION_URL = "http://joe@corp.test:SECRET@192.0.2.5:8080"

# As programs print them. Each is put beside an error, so that diagnose quotes it.
IN_LOGS = """proxyconnect http://joe:SECRET@proxy.example.test:3128
https://SECRET@git.example.test/a
https://s3.example.test/a.ign?X-Amz-Signature=SECRET
"bindPassword": "SECRET SECRET"
"clientSecret": "SECRET"
oreg_auth_password=SECRET
rhsub_pass=SECRET
openshift_cloudprovider_aws_secret_key=SECRET/SECRET
{"auths":{"quay.io":{"auth":"SECRET"}}}
docker login -u joe -p SECRET registry
subscription-manager register --password SECRET
subscription-manager register --activationkey SECRET
oc login --token=SECRET
sshpass -p SECRET ssh
ipmitool -U root -P SECRET power on
curl --user joe:SECRET
Authorization: Bearer SECRET
X-Api-Key: SECRET
stats auth joe:SECRET
secret "SECRET";
client-key-data: SECRET
sha256~SECRET"""
PASTE = """$ cat /etc/hosts
192.0.2.21 master0.ocp.example.test # root: SECRET
127.0.0.1 localhost api-int.ocp.example.test # SECRET
$ cat /etc/resolv.conf
nameserver 127.0.0.1 # SECRET
$ cat /etc/haproxy/haproxy.cfg
defaults
  mode tcp
listen api
  bind *:6443
  mode http
  stats auth joe:SECRET
  option httpchk GET /readyz?token=SECRET
  server master0 192.0.2.21:6443 check # SECRET
$ curl -k -u joe:SECRET https://api-int.ocp.example.test:22623/config/master
curl: (7) Failed to connect to api-int.ocp.example.test port 22623: Connection refused
"""

INSTALLER_ARGUMENTS = ["-e", "oreg_auth_password=SECRET", "-e", '{"rhsub_pass": "SECRET SECRET"}', "--token", "SECRET"]
INSTALLER_OUTPUT = """level=info msg="Login to the console with user: \\"kubeadmin\\", and password: \\"SECRET\\""
level=debug msg="using the proxy http://joe:SECRET@192.0.2.41:3128"
level=fatal msg="pullSecret: Invalid value: {\\"auths\\": SECRET}"
"""
# Each is in the copy that the installer validates, and it prints them back in the order of ECHOES.
VALIDATED = """platform:
  baremetal:
    apiVIPs: [192.0.2.8]
    ingressVIPs: [192.0.2.9]
    hosts:
      - {name: master0, bmc: {address: "redfish://joe:SECRET@192.0.2.121/", username: root, password: SECRET}}
proxy:
  httpProxy: http://joe:SECRET%zz@192.0.2.41:3128
"""
ECHOES = r"""
value() { sed -n "s/.*$1: *[\"']\?\([^ }\"']*\).*/\1/p" "$copy/install-config.yaml"; }
echo "level=warning msg=Platform.BareMetal.Hosts[0].BMC.Password: $(value password) is ignored"
printf 'level=error msg=invalid "install-config.yaml" file: ['
printf 'platform.baremetal.hosts[0].BMC.Address: Duplicate value: "%s", ' "$(value address)"
printf 'platform.baremetal.hosts: Invalid value: baremetal.BMC{Password:"%s"}: too few, ' "$(value password)"
printf 'proxy.httpProxy: Invalid value: "%s": parse "%s": bad escape, ' "$(value httpProxy)" "$(value httpProxy)"
printf 'pullSecret: Invalid value: "%s": auths required]\n' "$(sed -n 's/"/\\"/g; s/^pullSecret: //p' "$copy/install-config.yaml")"
exit 3
"""
