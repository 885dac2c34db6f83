---
ancestor: null
releases:
  0.1.0:
    changes:
      release_summary: First release.
    release_date: '2026-12-26'
  0.2.0:
    changes:
      breaking_changes:
        - Input past a limit is refused (see ``docs/limits.md``), and a host that
          does not answer in time is reported as unreachable (see ``docs/openshift-3.md``).
        - 'Preflight also checks the hosts'' systems, clocks, links, registries, repositories,
          proxies and certificates, so a site that passed may now fail. ``shiftready_skip:
          [system, time, registry, proxy, certs]`` leaves most of that out, and no
          registry, repository or NTP server is then contacted.'
        - The play now stops in the task "Stop on a failure", which follows "Report".
      minor_changes:
        - Each run writes more than ``report.json`` into the report directory, ``evidence.json``
          and ``fixes/`` among it.
        - Node-to-node flows are sampled with more than 20 nodes; the bound was 30.
        - '``scripts/bundle`` makes an archive for a bastion with no internet.'
      release_summary: Adds checks of the hosts and of the finished cluster, and runs
        the installer between the checks.
    modules:
      - description: Check whether an installed OpenShift or OKD cluster is healthy.
        name: check_cluster
        namespace: ''
      - description: Check the registries, repositories and proxy that a host will
          use.
        name: check_registry
        namespace: ''
      - description: Check a host's hardware and operating system.
        name: check_system
        namespace: ''
      - description: Check a host's clock and its time sources.
        name: check_time
        namespace: ''
    objects:
      playbook:
        - description: Run an OpenShift or OKD installer between preflight and postflight
            or diagnose.
          name: install
          namespace: null
        - description: Check that an installed OpenShift or OKD cluster is healthy.
          name: postflight
          namespace: null
      role:
        - description: Run an OpenShift or OKD installer between preflight and postflight
            or diagnose.
          name: install
          namespace: null
        - description: Check that an installed OpenShift or OKD cluster is healthy.
          name: postflight
          namespace: null
    release_date: '2026-12-29'
  0.3.0:
    changes:
      breaking_changes:
        - >-
          Preflight fails if the release is mirrored only at ``localhost`` or a loopback
          address and cannot come from its source. Name the mirror as the machines reach
          it.
        - >-
          ``install_config.pull_secret`` fails if an OpenShift release has neither a
          mirror nor credentials for quay.io, or if the password for its registry ends
          in a newline.
        - >-
          ``registry.image`` fails if the registry shows that the repository of the
          release and that of its payload do not exist, or that the two mirrors are
          swapped.
        - >-
          Preflight fails on text or a blank line after the last certificate of
          ``additionalTrustBundle``, and on a PEM block that is indented too far. The
          installer refuses the file, or leaves that certificate out.
        - >-
          Preflight fails on ``imageDigestSources`` for 4.13, whose installer does not
          have the key, on ``apiVIPs`` and ``ingressVIPs`` for 4.10 and 4.11, and on a
          platform that the release does not have.
        - >-
          The new checks ``registry.release_source`` and ``registry.mirror_sets`` fail
          if the release image cannot be pulled through the mirrors, or if only an extra
          manifest mirrors the payload. ``registry.payload_source`` now warns if only
          the release image has a mirror. Correct the mirrors in install-config, or skip
          these checks.
        - >-
          preflight, install, check_install_config - an ``openshift-install`` on the
          PATH or in ``shiftready_installer_command`` is now run, and a configuration
          that it refuses fails the run. Online, it may log in to vCenter. To keep it
          from running, add ``installer.validation`` and ``installer.release`` to
          ``shiftready_skip``.
        - >-
          ``ignition.reused_directory`` fails for a directory whose log shows a
          completed install, also in its first 24 hours. Use a new directory for a new
          cluster, ``shiftready_add_nodes`` to add nodes, or a waiver in a playbook that
          runs preflight again after the install.
        - >-
          preflight - now fails on an ``installationDisk`` that is no whole disk, a
          single node's Ignition file that does not reach the live system, an arbiter
          that install-config lacks, ``*.apps`` or ``api-int`` in only the wrong IP
          family, and, for an agent-based install, a cluster name that points at a host
          or a wildcard under nip.io. Apply the printed fix.
        - >-
          preflight, check_load_balancer - ``address.taken`` fails if another machine
          answers at a VIP or at the address of a host of an agent-based install. Free
          the address, or skip the check.
        - >-
          More configurations that the installer refuses now fail preflight, among them
          a key that is given twice, an unknown key on 4.10, 4.11 and 4.22, overlapping
          machine networks, a mirror without a registry, and a proxy password that is
          not percent-encoded.
        - >-
          Keys of the platform's section that were not judged now give an ``unknown``
          (``install_config.platform_section``), unless openshift-install has validated
          the file. On a cloud, Nutanix or OpenStack it is never asked to, so skip the
          check there if ``unknown`` fails your run. ``credentialsMode: Passthrough`` on
          Azure Stack Hub is now a ``fail``.
        - >-
          preflight - ``agent-config.yaml`` was ``unknown``, and its mistakes are now a
          ``fail`` under the topic ``agent``. So are two machine networks of one IP family
          in such an install, and its ``UserManaged`` VIPs are checked as the nodes' own,
          because the installer drops that setting. Correct them, or waive the check.
        - >-
          A run now stops if HAProxy's SNI rules send a name that the install needs to
          no pool, or to another cluster's (``lb.server_name``). Apply the printed fix.
        - >-
          On OpenShift 4, the roles find the site's files that no variable names, in the
          install directory and in the usual places of the servers (see
          ``docs/discovery.md``). A mistake in such a file now stops the run. Apply the
          printed fix, or set ``shiftready_discover: false``.
        - A run now stops if an Ignition file in the folders of nginx or Apache is stale,
          another cluster's, or not readable for the server (``ignition.served``), also
          offline. Apply the printed fix.
        - A file of your own in the report folder is never replaced. Ours becomes
          ``report.shiftready.md`` or ``installer.shiftready.log``. Delete an ``installer.log``
          of 0.2.0 to get that name back. After a diagnosis in the same playbook run,
          postflight writes into ``postflight/``.
        - A run now stops if BIND, dnsmasq, HAProxy, nginx or Apache refuses the nodes
          (``dns.access``, ``lb.access``, ``boot.access``). Apply the printed fix.
        - A run now stops if DHCP cannot boot a node, because it lacks a range, a
          gateway or a name server (``boot.lease``). Apply the printed fix.
        - A run now stops if ``dns.file``, ``boot.file``, ``lb.file`` or ``lb.bind``
          finds a mistake that it used to miss, such as a bad MAC address or an undeclared
          ACL. Apply the printed fix.
        - A run now stops if ``firewall.balancer`` finds a closed port on IPv6, or
          in firewalld's nftables rules. Apply the printed fix.
        - A run now stops if ``openshift_master_cluster_hostname`` is set only for
          the masters, because from 3.11.155 on the installer needs it on every host.
          Move it to ``[OSEv3:vars]``.
        - A run now stops if ``shiftready_skip`` on the first master hid a fault of
          another host. It now holds for that master alone. To skip a check for all
          hosts, move it to ``[OSEv3:vars]`` or ``-e``.
        - A run now stops if a VIP on baremetal is outside the default machineNetwork,
          a network overlaps 172.17.0.0/16 up to 4.5, or a comment follows the END
          line of a PEM block. Apply the printed fix.
        - A run now stops if a cluster host, an ``lb`` host or a booted node left
          the play before the role began (``installer.unreachable``). Bring it back,
          or leave it out with ``--limit``.
        - A run now stops if a map in the load balancer's configuration hid a fault
          on another port. Apply the printed fix.
        - A run now stops if a mirror lacks an image of the release, only a shorter
          mirror source has the release, or the images have neither a mirror nor credentials
          (``registry.image``, ``registry.payload_source``). Apply the printed fix.
        - A run now stops if a pull secret's key is one that the nodes do not match,
          such as ``HOST/`` or ``HOST/v2/``. Write ``HOST``.
        - A run now stops if a variable's name is a misspelling of one of ours, such
          as ``shiftready_lb_conf``. Correct it.
        - A run now stops if diagnose is given only this collection's own reports.
          Give it logs.
        - A run now stops if it is given several clusters, or its hosts differ in
          a variable such as ``shiftready_version``. Check them one by one (see ``docs/variables.md``),
          or set the variable in one place.
        - A run now stops if large packets vanish on the way to a node (``address.mtu``).
          Apply the printed fix.
        - A run now stops if no check passed, as in an offline postflight, or a ``check_``
          module whose findings are all ``unknown`` or ``skipped``. Give the run something
          to check, or set ``fail_on`` to ``never``.
        - A run now stops if postflight finds a denied or failed certificate request,
          a missing arbiter, or a missing worker that an arbiter hid. Apply the printed
          fix.
        - A run now stops if the controller or the vantage host serves the nodes,
          and has a closed firewall, a wrong bind address, no DHCP or TFTP running,
          a TFTP file or menu missing, or no route back to a node (``firewall.helper``,
          ``ports.helper``, ``boot.server``, ``boot.tftp``, ``boot.menu``). Apply
          the printed fix. Run as root or with ``--become``, or the firewall is ``unknown``.
        - A run now stops if the nodes' view of BIND lacks a record, or a copy of
          the load balancer's configuration hid a fault. Apply the printed fix.
        - Hosts are reached only through ordinary Ansible tasks, whatever the login
          method. With SSH keys a preflight is slower than before (see ``docs/speed.md``),
          and with a password somewhat faster. It prints no progress lines during
          the connectivity test.
        - Messages, fixes, headlines and task names are reworded. For example, postflight
          says ``HEALTHY`` instead of ``SOUND``. Scripts should use the check ids,
          statuses and fields of ``report.json``, which have not changed.
        - The controller needs the Python package cattrs. ``pip install`` and the
          offline bundle include it. After a Galaxy install, run ``pip install -r
          requirements.txt`` again.
        - With a stdout callback that is not built on ``default`` or ``minimal``,
          such as ``ansible.posix.json`` or ``oneline``, the text report and the installer's
          output go to stderr. They used to corrupt JSON. To capture them, add ``2>&1``.
        - Without ``version``, the modules treat an inventory with the group ``bootstrap``,
          ``control_plane`` or ``workers`` as OpenShift 4. For a 3.x inventory with
          such a group, give ``version``.
        - '``evidence.json`` has schema 2, states its ``kind`` and has a JSON Schema,
          ``schemas/evidence.schema.json``. Files of schema 1 still open; 0.2.0 cannot
          open the new ones.'
        - '``shiftready_findings``, ``shiftready_waivers`` and ``shiftready_preflight``
          are now variables of the roles. Rename your own variables of these names.'
        - select_findings - raises an error for the result of a task that could not
          reach its host, where it returned no findings. Test the result with ``is
          unreachable`` first.
      bugfixes:
        - >-
          A vantage host whose sudo times out during the run is no longer reported as a
          lost connection.
        - >-
          An agent-based install's masters count as schedulable by the number of
          workers, AgentClusterInstall and the manifests in openshift/, and no longer by
          manifests/.
        - >-
          A load balancer in front of a single node needs port 22623 only for a worker
          or a bootstrap machine.
        - >-
          A load balancer in front of the VIPs is found, and dns.entrance_target accepts
          its address if it forwards to them.
        - >-
          An answer from a wildcard over the whole cluster is no longer reported as a
          wrong record of each node, or as a record to delete.
        - >-
          The network request has the addresses of a UserManaged load balancer, and the
          flow to vCenter or Prism Central.
          When nodes are added, a new worker is compared with the names of the masters
          in the DNS and load balancer files, and with the MAC addresses of the
          cluster's nodes. A new master with an old master's name or address is a
          warning, since it may replace it.
        - >-
          ``agent.file`` checks ``sshKey``, ``cpuArchitecture`` and the other top-level
          keys of ``nodes-config.yaml``.
        - >-
          If ``shiftready_release_image`` has the digest of the installer's release
          image, the registry checks use the installer's name for it, as the machines
          do.
        - >-
          ``certs.expired`` no longer advises a reinstall without saying that a cluster
          may be running.
        - >-
          ``lb.control_plane_pool`` no longer asks for the bootstrap machine after the
          bootstrap has completed.
        - >-
          ``ports.helper`` and ``firewall.helper`` only warn of a mirror that does not
          listen or is blocked if the release can come from another registry.
        - >-
          A server in another network namespace is no longer taken for the server of
          this machine.
        - >-
          A line break in the base64 of a pull secret is accepted, as it is by the
          nodes.
        - >-
          A VIP outside ``machineNetwork`` on vSphere or Nutanix is a warning, since the
          installer accepts it, unless the install is agent-based.
        - >-
          A damaged line beside a valid key in ``sshKey`` is no longer said to stop
          installers that accept it.
        - >-
          ``registry.image`` counts an image that is in any mirror of its source, and no
          longer takes an expired token for a missing image.
        - >-
          preflight and diagnose no longer report expired bootstrap certificates, or
          advise reinstalling machines, for a directory whose log shows a completed
          bootstrap.
        - >-
          ``lb.ends_tls`` knows the CA that the machine config operator issues when it
          rotates the server's certificate.
        - >-
          preflight - a load balancer with a listener for each IP family, or with one
          for IPv4 only on a dual-stack site, no longer fails.
        - >-
          preflight - a single node that bootstraps in place no longer fails for lack of
          its own A record.
        - >-
          arm64 workers with amd64 masters on baremetal no longer fail from 4.21.
        - >-
          A single VIP on baremetal or OpenStack no longer fails, as the installer has a
          default for the other one.
        - >-
          IPv4 cluster networks that differ in hostPrefix fail only from 4.19, and the
          letter case of networkType is treated as the installer treats it.
        - >-
          preflight - a directory after ``openshift-install agent create`` no longer
          fails for lack of ``install-config.yaml``.
        - >-
          diagnose - a daemon's error that ceased ten minutes before its log ends is no
          longer a cause.
        - >-
          diagnose - does not advise adding a record for ``false``, for a public domain
          or on a public name server.
        - >-
          diagnose - a task that was rescued is no longer given as the cause when a
          later task fails.
        - >-
          diagnose - a playbook that wraps a 4.x install no longer gets advice for 3.x.
        - >-
          diagnose - in a gather bundle with thousands of files, the later masters no
          longer count as not gathered.
        - A ``when`` on a role that is false only for the first host of the play stops
          the play. It used to skip the checks for all hosts.
        - A filter whose Python package is missing or too old names the package, instead
          of "No filter named".
        - A host of the play that was not checked gets the true reason, instead of
          "outside this play".
        - A play's ``module_defaults`` for one of our modules no longer reach the
          tasks inside the roles.
        - A role that is listed twice in a play, or is the dependency of two roles,
          runs each time. The second site used to go unchecked.
        - After a ``rescue`` of a failed preflight or postflight, all hosts take part
          in later plays.
        - Anonymous evidence keeps the names of a cluster's own certificate issuers.
          Replacing them caused a false ``lb.ends_tls``.
        - Filters refuse UTF-16 text instead of returning nothing.
        - There are no more alarms for documents and backups in a given folder, a
          guessed zone name, an unused default machineNetwork, reservations in a closed
          DHCP pool, or slow health checks.
        - '``lb.routers`` no longer warns about the router pod of a deleted node.'
        - check_registry - ``images`` are also requested from a host that is only
          in the group ``lb`` or ``etcd``.
      major_changes:
        - The command ``shiftready`` runs each job and prints only its report. It
          comes with ``pip install`` and the offline bundle (see ``docs/command.md``).
        - '``shiftready_findings`` adds the results of your own tasks to the report
          and the gate (see ``docs/policy.md``).'
        - '``shiftready_waivers`` accepts known problems by check and host, with a
          reason and an optional end date. The ``check_`` modules take it as ``waivers``
          (see ``docs/policy.md``).'
      minor_changes:
        - >-
          The network request of an agent-based install lists the DHCP reservations, the
          records of backend servers that are known only by name, and the flow from the
          installer's host to the mirror.
        - >-
          Preflight warns of a ``cpuPartitioningMode`` that the installer takes for
          ``None``.
        - >-
          ``shiftready_mirror_files`` takes the output of oc-mirror or ``oc adm release
          mirror``, and ``registry.mirror_files`` compares it with install-config.
          Discovery finds oc-mirror's files too.
        - >-
          ``registry.image`` names the images that a mirror lacks, shows its progress,
          and finds the release by its tag where the installer's is not known.
        - >-
          The package tomli is installed with the command on Python 3.9 and 3.10, to
          read an agent's ``mirror/registries.conf``. Without it, that file gives a
          warning.
        - >-
          preflight, check_install_config, check_agent_config - take the version,
          release image and architecture from ``openshift-install``, and have it
          validate a private copy of the configuration. Its reasons are reported with
          their file and line. The modules take ``installer_command``.
        - >-
          preflight - ``shiftready_add_nodes`` (``--add-nodes``, and ``add_nodes`` in
          the modules) checks what a new worker of a running OpenShift 4 cluster needs:
          its records and pools, the hosts in ``nodes-config.yaml``, that the CA in
          ``worker.ign`` verifies port 22623, and that the boot image reads the served
          Ignition spec.
        - >-
          preflight - ``arbiter`` is a role, in ``shiftready_nodes``, as the inventory
          group ``arbiters`` and in the site's files, with its own size, ports and
          Ignition file.
        - >-
          preflight - for a single node by bootstrap-in-place, checks
          ``installationDisk``, the generated files and how the Ignition file reaches
          the live system, also in ``coreos-installer iso ignition embed``.
        - >-
          preflight - compares A and AAAA records separately with the VIPs, the nodes
          and the cluster's IP families, and the load balancer's listeners and pools for
          each family. A node's ``address`` may be a list.
        - >-
          preflight - an agent-based install needs only the DNS records that its shape
          requires, and none for a host that has a ``hostname``.
        - >-
          preflight - ``time.ntp_sources`` queries the NTP servers of an agent-based
          install from the vantage host.
        - >-
          ``examples/agent`` is a disconnected agent-based cluster with a bond, a VLAN
          and VIPs.
        - >-
          Preflight applies the installer's rules on install-config that need no
          platform, each for the releases that have it: capabilities, feature sets and
          gates, the arbiter, fencing, bootstrapInPlace, credentialsMode,
          clusterNetworkMTU, ovnKubernetesConfig, the lists of VIPs and the order of IP
          families. ``install_config.agent`` adds the rules of the agent-based
          installer.
        - >-
          preflight - reads ``agent-config.yaml`` with its NMState, also from the state
          file and ``cluster-manifests/``. Its hosts become the site's nodes, and the
          network request lists port 8090.
        - >-
          diagnose - a bootstrap-in-place install has its own stages, a missing wildcard
          record is one finding, and only etcd requests of a second or more count as
          slow.
        - >-
          diagnose - the earliest failure that was never recovered is the cause, in the
          program's own words, also if no signature knows it. ``TOPIC.fatal_error`` can
          therefore be a ``fail``, and its topic is now that of the program, not of
          words in the message.
        - >-
          diagnose - reads every one-line format of ``journalctl``, also ``with-unit``,
          and the errors of any program that the log shows to be on the install's path.
        - >-
          diagnose - new checks ``hostname.not_a_name`` and ``lb.health_check``.
        - >-
          diagnose - follows each host through the tasks in the output of the ``json``,
          ``oneline``, ``minimal`` and ``unixy`` callbacks too, and takes a failed
          command's error line from stdout if stderr has none.
        - >-
          diagnose - reads the messages of a must-gather's faulty operators and their
          containers like logs, so a missing ``*.apps`` record is named as the cause.
        - >-
          diagnose - a command that completed, such as ``create ignition-configs``, is
          reported as such, and an error in an older status of the installer no longer
          counts.
        - >-
          diagnose - fixes name the settings of the install method in use, and do not
          ask for an archive that was given.
        - >-
          diagnose - reads journals in the export, verbose and JSON formats of
          ``journalctl``, and logs that Windows PowerShell saved as UTF-16. For a binary
          journal it says how to export it.
        - >-
          diagnose - reads a gather bundle several times as fast, and keeps the lines
          around the errors and failed units of a large log.
        - >-
          diagnose - knows boot images that do not fit the release, tools of mixed
          versions, errors of live systems, and those of vCenter and BMCs.
        - >-
          diagnose - the log signatures follow the wording of current releases, and each
          records its source. The installer's warning about an unknown key, and CRI-O's
          note before a pull, are no longer taken for causes.
        - >-
          install - diagnoses at intervals while the installer runs, and prints a proven
          cause at once. ``shiftready_watch_interval`` sets the interval, and 0 turns it
          off.
        - >-
          shiftready diagnose - ``--watch`` follows a running install from a second
          terminal, until a cause is proven or the installer ends.
        - >-
          diagnose - connects to ``api-int`` from the bootstrap machine, and names a
          firewall in front of the load balancer (``firewall.load_balancer``) or the
          nodes' DNS (``dns.on_bootstrap``). It also reads the journals of the
          first-boot units, the agent's units and all failed units.
        - >-
          diagnose - explains agent-based and assisted installs from the output of
          ``agent wait-for``, an ``agent-gather`` archive or the assisted installer's
          cluster logs. Failed validations and host errors are reported under their
          topics, and these installs have seven stages of their own.
        - >-
          diagnose - judges the output of ``oc adm must-gather`` and ``oc adm inspect``
          with the checks of postflight, as of its own time, and lists the root of the
          trouble first. The new check ``cluster.pods`` quotes the last words of a
          container that keeps crashing.
        - >-
          diagnose - in a gather bundle, an error in a service's record counts for that
          service's script, and only until the script has got further.
        - Large zone files are read several times faster, and a job imports only the code that it uses.
        - The ``virt-install`` and ``coreos-installer`` commands of a script count as boot
          entries. So do those of a README that ``shiftready_boot_files`` names.
        - The new check ``boot.ignition_hash`` compares each ``--ignition-hash`` of a script
          with its Ignition file.
        - 'An offline run with ``shiftready_vantage: localhost`` reads the files, with
          the play''s ``become``.'
        - A failed playbook ends on the verdict and the failed checks, without an excerpt
          of the role's YAML.
        - Every report starts with the cluster's name and release, and ``report.json``
          has the field ``cluster``. Reports of two clusters are not compared.
        - The network request also lists the flows to the mirror registry and to the
          DHCP, TFTP, NTP and Ignition servers.
        - The page and the Markdown sum up the site, list passed checks as sentences,
          and leave out hints about variables and flags (see ``docs/report.md``).
        - >-
          ``shiftready_install_dir`` may be a folder that holds the install directory
          with the site's other files.
        - A run in which a backend server gets no connection takes up to 65 s longer.
        - Each Molecule scenario creates and destroys what it needs, and fails if
          it tested nothing. The new ``default`` needs no root (see ``docs/molecule.md``).
        - Each role has a README with an example. The pages of plugins and roles state
          ``version_added``, and those of plugins their ``requirements``.
        - New examples show a role that depends on preflight, and a helper-node playbook
          wrapped with a waiver and a site rule.
        - Registries and the API are asked again after a 429.
        - The action groups ``shiftready.openshift.checks`` and ``shiftready.openshift.site``
          set ``module_defaults`` for many modules at once.
        - The changelog is now ``CHANGELOG.rst``, generated from ``changelogs/changelog.yaml``.
        - The modules that check a host, and the filter ``required_ports``, know the
          hosts of OpenShift 4.
        - The preflight role registers ``shiftready_preflight``. It, ``shiftready_diagnosis``
          and ``shiftready_postflight`` have the fields of the report, also in a replay,
          and are ``failed`` if the role stops the play.
        - Variables count on any host of the play, unless they would open the gate
          for the others. Every list also takes text with commas.
        - With ``skip_sanity_checks``, what only those checks refuse is a ``warn``.
        - '``fail_on`` takes the new value ``unknown``, and ``shiftready_skip`` may
          be a host''s own variable.'
        - '``shiftready_kubeconfig`` takes a list, and with nothing else given postflight
          uses the controller''s ``KUBECONFIG``.'
        - check_ports, check_firewall - take port ranges such as ``30000-32767`` and
          ``9000-9999/udp``.
        - report - ``inputs`` lists every file. One that no check can read, such as
          ``agent-config.yaml``, is ``unknown`` (``installer.unsupported_file``).
        - report - a ``pass`` names what was examined in ``evidence``, and its message
          claims no more. A check that does not apply is left out, so there are fewer
          passes, and more checks that lack their data are ``unknown``.
        - report - a server on the helper node that runs with another or an older
          configuration than the one given is ``unknown``.
        - report - causes of equal rank are listed in the order of the log, so the
          first finding of a diagnosis can differ.
        - report - evidence of 0.2.0 gives ``unknown`` for ``address.mtu``, and for
          ``registry.image`` with a mirror.
        - report - one fault on many lines or hosts is one finding.
        - select_findings - takes the result of a loop, and lists of results. The
          parsing filters take the registered results of ``command`` and ``slurp``.
      release_summary: 'Adds waivers and site rules, and many checks of helper nodes.
        Read the porting guide before you upgrade: the controller needs one more Python
        package, and some runs that used to succeed now stop.'
      removed_features:
        - The internal modules ``collect``, ``install`` and ``postflight`` are gone,
          and so is the old ``report``, whose name another internal module now has.
          Use the roles.
      security_fixes:
        - Anonymous evidence keeps only a listed set of words.
        - Diagnose forwards no agent to a 4.x machine.
        - Every secret that a run knows is hidden by its value, and so are more forms
          of others (see ``docs/secrets.md``).
        - With ansible-core 2.19 or newer, Ansible's warnings no longer quote lines
          of ``shiftready_inventory``.
    modules:
      - description: Check the agent-config.yaml of an agent-based install.
        name: check_agent_config
        namespace: ''
    release_date: '2026-12-30'
