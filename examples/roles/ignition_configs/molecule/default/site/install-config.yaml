apiVersion: v1
baseDomain: example.test
metadata:
  name: ocp
controlPlane:
  name: master
  replicas: 3
compute:
  - name: worker
    replicas: 2
networking:
  networkType: OVNKubernetes
  machineNetwork:
    - cidr: 192.0.2.0/24
  clusterNetwork:
    - cidr: 10.128.0.0/14
      hostPrefix: 23
  serviceNetwork:
    - 172.30.0.0/16
platform:
  none: {}
pullSecret: '{"auths":{"quay.io":{"auth":"bm9ib2R5Om5vdC1hLXJlYWwtcGFzc3dvcmQ="}}}'
sshKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIIkj/4hV3CPALW9OnKy8awNFVTbPGT0z+3u8XsVB83Rv admin@example.test
