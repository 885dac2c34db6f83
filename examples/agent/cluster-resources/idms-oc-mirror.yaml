---
apiVersion: config.openshift.io/v1
kind: ImageDigestMirrorSet
metadata:
  name: idms-release-0
spec:
  imageDigestMirrors:
    - mirrors:
        - mirror.example.test:5000/openshift/release
      source: quay.io/openshift-release-dev/ocp-v4.0-art-dev
    - mirrors:
        - mirror.example.test:5000/openshift/release-images
      source: quay.io/openshift-release-dev/ocp-release
status: {}
