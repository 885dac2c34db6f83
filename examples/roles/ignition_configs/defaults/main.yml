---
ignition_configs_release: "4.16"
ignition_configs_installer: openshift-install
