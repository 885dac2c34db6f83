---
argument_specs:
  main:
    short_description: Prove an installed OpenShift or OKD cluster sound
    description:
      - Reads the cluster's API and calls its routers. For 3.x it also visits the hosts of the play and calls etcd.
      - Prints a report, writes C(report.json) and registers C(shiftready_postflight), with C(findings) and C(version).
      - The play needs the linear strategy and one batch.
    author: Shiftready maintainers
    options:
      shiftready_kubeconfig:
        description:
          - The kubeconfig, on the controller, or for 4.x on the vantage host.
          - By default C(auth/kubeconfig) in the install directory, and for 3.x the first master's own.
          - Several, as a list or joined by colons, are merged as C(oc) merges E(KUBECONFIG).
        type: raw
        default: ""
      shiftready_wait:
        description: Seconds to wait for the cluster to settle. By default 0.
        type: int
      shiftready_version:
        description: The release that the cluster should run. If empty, it is worked out from the inventory or the cluster.
        type: raw
        default: ""
      shiftready_offline:
        description: Contact nothing. Every check is then reported as skipped.
        type: bool
        default: false
      shiftready_install_dir:
        description: The directory of C(openshift-install). Giving it selects the checks for OpenShift 4.
        type: str
        default: ""
      shiftready_cluster_domain:
        description: The 4.x cluster's name and base domain, for a site that has no install directory yet.
        type: str
        default: ""
      shiftready_nodes:
        description: The 4.x nodes, as mappings of C(name), C(role) and C(address). By default from the inventory or the files.
        type: raw
        default: []
      shiftready_lb_config:
        description: Files or folders with the configuration of HAProxy or nginx, for 4.x.
        type: raw
        default: []
      shiftready_dns_files:
        description: Files or folders with BIND zones, C(named.conf) or the configuration of dnsmasq, for 4.x.
        type: raw
        default: []
      shiftready_boot_files:
        description: Files or folders with PXELINUX, iPXE or GRUB entries and the configuration of DHCP, for 4.x.
        type: raw
        default: []
      shiftready_nameservers:
        description: The name servers of the 4.x nodes. By default those in the boot files, else the vantage host's.
        type: raw
        default: []
      shiftready_vantage:
        description: The inventory host that holds the 4.x files and looks at the network. By default the controller.
        type: str
        default: ""
      shiftready_skip:
        description: Topics, check ids or globs to leave out. They are reported as skipped.
        type: list
        elements: str
        default: []
      shiftready_fail_on:
        description: The mildest status that stops the play. Unless it is V(never), so does a run in which no check passed.
        type: str
        choices: [fail, warn, unknown, never]
        default: fail
      shiftready_report_dir:
        description: Where to write the report. A relative path starts where the command was run.
        type: str
        default: shiftready-report
      shiftready_evidence:
        description: A saved C(evidence.json) to judge instead. No host is contacted and nothing is started.
        type: str
        default: ""
      shiftready_anonymize:
        description: Also write C(evidence-anonymous.json), which has other host names, domains and addresses.
        type: bool
        default: false
