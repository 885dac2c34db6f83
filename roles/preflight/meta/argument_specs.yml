---
argument_specs:
  main:
    short_description: Find what will break an OpenShift or OKD install before it starts
    description:
      - For 3.x, judges the installer's inventory and the hosts of the play.
      - For 4.x, judges the install directory, DNS, the balancer and the web server.
      - Prints a report and writes C(report.json).
      - Cluster hosts outside the play are listed as not checked. The play needs the linear strategy and one batch.
    author: Shiftready maintainers
    options:
      shiftready_version:
        description:
          - The release or the installer's version, such as C("3.11"), C("3.10.50") or C("4.16").
          - If empty, it is worked out from the installer command, the inventory or the install directory.
        type: raw
        default: ""
      shiftready_inventory:
        description: An inventory to judge offline instead of the play's own, for one that Ansible refuses to load.
        type: str
        default: ""
      shiftready_offline:
        description: Judge the files only. No host is contacted and no socket is opened.
        type: bool
        default: false
      shiftready_installer_command:
        description: The installer's command, as a list or one line. Only its Ansible's C(--version) is run.
        type: raw
        default: []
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
      shiftready_lb_address:
        description: The address of the 4.x balancer, for a site whose DNS does not give it yet.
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
      shiftready_ignition_url:
        description: The URL of the folder that holds the C(.ign) files. By default the URLs in the boot files.
        type: str
        default: ""
      shiftready_vantage:
        description: The inventory host that holds the 4.x files and looks at the network. By default the controller.
        type: str
        default: ""
      shiftready_nodes_booted:
        description: The 4.x nodes run a temporary system with SSH, so the host checks and the rehearsal apply.
        type: bool
        default: false
      shiftready_release_image:
        description: The 4.x release image, as C(openshift-install version) prints it. By default from the install directory.
        type: str
        default: ""
      shiftready_etcd_disk_test:
        description: Time fdatasync on the etcd hosts. The test writes about 2 MB to a file without a name.
        type: bool
        default: false
      shiftready_etcd_dir:
        description: Where that test writes. If it does not exist yet, the nearest directory above it.
        type: str
        default: /var/lib/etcd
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
