apiVersion: v1
baseDomain: example.test
metadata:
  name: ocp
controlPlane:
  name: master
  replicas: 3
compute:
  - name: worker
    replicas: 0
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
  baremetal:
    apiVIPs:
      - 192.0.2.10
    ingressVIPs:
      - 192.0.2.11
imageDigestSources:
  - source: quay.io/openshift-release-dev/ocp-release
    mirrors:
      - mirror.example.test:5000/openshift/release-images
  - source: quay.io/openshift-release-dev/ocp-v4.0-art-dev
    mirrors:
      - mirror.example.test:5000/openshift/release
pullSecret: '{"auths":{"mirror.example.test:5000":{"auth":"bm9ib2R5Om5vdC1hLXJlYWwtcGFzc3dvcmQ="}}}'
sshKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIIkj/4hV3CPALW9OnKy8awNFVTbPGT0z+3u8XsVB83Rv admin@example.test
additionalTrustBundle: |
  -----BEGIN CERTIFICATE-----
  MIIBOjCB4qADAgECAgEBMAoGCCqGSM49BAMCMBwxGjAYBgNVBAMMEUV4YW1wbGUg
  bWlycm9yIENBMCAXDTI0MDEwMTAwMDAwMFoYDzIwNzQwMTAxMDAwMDAwWjAcMRow
  GAYDVQQDDBFFeGFtcGxlIG1pcnJvciBDQTBZMBMGByqGSM49AgEGCCqGSM49AwEH
  A0IABBSpFw0YWon/uGOMZbQo3xileyNnuJi/TnyjIook4JgFaeHq0T1zQIywIJ6E
  4r/QZYGaPnTVEbr+JmOzrMSyWbijEzARMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZI
  zj0EAwIDRwAwRAIgB8NS8TmYEg4ZxQUJrL460QjF/WTzHnFXjnwxTTiTeIUCIFCO
  WuRKIVK4NIerxOMDeD5SyZox+L9qpdDbwu5lJDsg
  -----END CERTIFICATE-----
