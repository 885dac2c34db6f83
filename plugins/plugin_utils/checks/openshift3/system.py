"""The operating system, and what an earlier install left on it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...knowledge import systems
from ...model.host import Host
from ...model.openshift3.settings import is_enterprise
from ...model.openshift3.site import Site3
from ...readers.host.machine import version_numbers
from ..api import SITE3, Finding, MissingEvidence, check, fail, passed, warn
from ..hosts import each_host
from .sanity_checks import sanity_failure, sanity_skipped

_CLUSTER = ("master", "node", "etcd")
_ETCD_DATA, _ETCD_CA, _MASTER_CA = "/var/lib/etcd/member", "/etc/etcd/ca.crt", "/etc/origin/master/ca.crt"
_SUPPORTED = "This release supports the operating system and the architecture."
_NODE_KUBECONFIG = "/etc/origin/node/node.kubeconfig"
_UNINSTALL = "Run the installer's playbooks/adhoc/uninstall.yml, or reinstall the host."


@check("system.os", SITE3, each=each_host(*_CLUSTER), live=True)
def operating_system(site: Site3, host: Host) -> Iterator[Finding]:
    """The operating system is a supported minor release of RHEL or CentOS 7, or Fedora for Origin."""
    system = host.system
    name = system.os.get("NAME", "Linux")
    seen = [host.saw(f"{name} {system.os_version} on {system.architecture}", "/etc/os-release")]
    major, minor = [*version_numbers(system.os_version), 0, 0][:2]
    oldest = next(number for span, number in systems.OLDEST_RHEL if span.covers(site.release))
    is_ocp = is_enterprise(host)
    if not (span := systems.ARCHITECTURES_3.get(system.architecture)) or not span.overlaps(site.release):
        yield fail("This release has no packages or images for the host's architecture.", "Use x86_64.", seen)
    if system.is_fedora and not is_ocp:
        if "python3" not in host.text("ansible_python_interpreter"):
            effect = "its tasks may fail" if sanity_skipped(site) else "the installer stops"
            message = f"On Fedora {effect} unless Ansible runs Python 3 there, which old Ansible does not choose."
            yield warn(message, "Set ansible_python_interpreter=/usr/bin/python3.", seen)
        else:
            yield passed(_SUPPORTED, seen)
    elif not system.is_enterprise_linux or major != systems.ENTERPRISE_LINUX:
        message = "The host does not run RHEL 7 or CentOS 7, so the installer fails when it installs their packages."
        yield fail(message, "Install RHEL 7, or CentOS 7 for Origin.", seen)
    elif is_ocp and system.os.get("ID") != "rhel":
        yield warn("OpenShift Container Platform requires RHEL.", "Install RHEL 7, or deploy origin.", seen)
    elif "." not in system.os_version:
        yield passed("This release supports the operating system's major version and the architecture.", seen)
    elif minor >= oldest:
        yield passed(_SUPPORTED, seen)
    else:
        message = f"This release needs 7.{oldest} or later; Docker and the SELinux policy are too old before that."
        yield warn(message, "Run yum update, and reboot.", seen)


@check("system.init", SITE3, each=each_host(*_CLUSTER), live=True)
def init(site: Site3, host: Host) -> Iterator[Finding]:
    """The host runs systemd, with cgroup v1."""
    if not host.system.has("/run/systemd/system"):
        message = "The host was not booted with systemd, so the installer cannot start its services."
        yield fail(
            message,
            "Use a physical or virtual machine, not a container.",
            [host.saw("there is no /run/systemd/system")],
        )
    elif host.system.has("/sys/fs/cgroup/cgroup.controllers"):
        message = "The host uses cgroup v2, on which this release's Docker and kubelet do not start."
        seen = [host.saw("/sys/fs/cgroup/cgroup.controllers exists")]
        yield fail(message, "Boot with systemd.unified_cgroup_hierarchy=0.", seen)
    elif not host.system.has("/sys/fs/cgroup/memory"):
        message = "The memory cgroup is disabled, so the kubelet does not start."
        yield fail(message, "Boot without cgroup_disable=memory.", [host.saw("there is no /sys/fs/cgroup/memory")])
    else:
        seen = [host.saw("/run/systemd/system and /sys/fs/cgroup/memory exist")]
        yield passed("Each host runs systemd, with cgroup v1 and its memory controller.", seen)


@check("system.kernel", SITE3, each=each_host(*_CLUSTER, "lb", "nfs"), live=True, releases=systems.CHECKS_RHEL_KERNEL)
def kernel(site: Site3, host: Host) -> Iterator[Finding]:
    """On RHEL 7.5 to 7.7 the running kernel is as new as the installer requires."""
    system = host.system
    oldest = systems.OLDEST_RHEL_KERNELS.get(system.os_version) if system.os.get("ID") == "rhel" else None
    if oldest and version_numbers(system.kernel) < version_numbers(oldest):
        message = f'The kernel is older than {oldest}. The installer stops at "Ensure minimum kernel version".'
        yield fail(message, "Run yum update kernel, and reboot.", [host.saw(f"kernel {system.kernel}")])
    elif oldest:
        seen = [host.saw(f"kernel {system.kernel} on RHEL {system.os_version}")]
        yield passed("The kernel is as new as the installer requires.", seen)


@check("system.selinux", SITE3, each=each_host("master", "node"), live=True)
def selinux(site: Site3, host: Host) -> Iterator[Finding]:
    """SELinux is enabled, also after a reboot. For OpenShift Container Platform it enforces the targeted policy."""
    mode, settings = host.system.selinux_mode, host.system.selinux_settings
    policy, seen = settings.get("SELINUXTYPE", "targeted"), [host.saw(f"getenforce: {mode}")]
    fix = "Set SELINUX=enforcing and SELINUXTYPE=targeted in /etc/selinux/config, touch /.autorelabel, and reboot."
    is_required = is_enterprise(host) and not host.flag("openshift_use_crio")
    if is_required and (mode, policy) != ("enforcing", "targeted"):
        finding = sanity_failure(
            site,
            "SELinux does not enforce the targeted policy.",
            'Current installers stop at "Verify SELinux is enabled".',
            "OpenShift requires it.",
            "Run setenforce 1, and set SELINUX=enforcing." if (mode, policy) == ("permissive", "targeted") else fix,
            [*seen, host.saw(f"SELINUXTYPE={policy}", "/etc/selinux/config")],
            on=host,
        )
        yield finding if systems.CHECKS_SELINUX.covers(site.release) else replace(finding, status="warn")
    elif mode == "disabled":
        yield warn("SELinux is disabled. OpenShift requires it, and tasks that set its booleans may fail.", fix, seen)
    elif settings.get("SELINUX", "").lower() == "disabled":
        seen.append(host.saw("SELINUX=disabled", "/etc/selinux/config"))
        yield warn("SELinux will be disabled after the next reboot.", "Set SELINUX=enforcing.", seen)
    elif "SELINUX" in settings:
        seen.append(host.saw(f"SELINUX={settings['SELINUX']}", "/etc/selinux/config"))
        yield passed("SELinux is enabled, also after a reboot.", seen)
    else:
        raise MissingEvidence("/etc/selinux/config does not set the mode after a reboot.", evidence=seen)


def _is_scale_up(site: Site3) -> bool:
    return any(site.inventory.members(group) for group in ("new_masters", "new_nodes", "new_etcd"))


def _cluster_has_ca(site: Site3) -> bool:
    if site.single_host:
        raise MissingEvidence("The host has node credentials. Without the master, their cluster is not known.")
    return site.first_master.system.has(_MASTER_CA)


@check("system.leftovers", SITE3, each=each_host(*_CLUSTER), live=True)
def leftovers(site: Site3, host: Host) -> Iterator[Finding]:
    """No host has etcd data or node credentials from another cluster."""
    system = host.system
    if not system.is_root:
        raise MissingEvidence("Only root can see what an earlier install left.", "installer.become")
    if system.has(_ETCD_DATA) and host.roles & {"etcd", "master"}:
        seen = [host.saw(f"{_ETCD_DATA} exists")]
        if not system.has(_ETCD_CA):
            yield fail(
                "etcd data exists without its certificates, so it is from another cluster. etcd starts with that "
                'cluster\'s members and fails with "cluster ID mismatch", or serves its old objects.',
                "Move /var/lib/etcd/member away.",
                seen,
            )
        elif not _is_scale_up(site):
            message = "An earlier install left its etcd data. A second run reuses it, with its member names."
            yield warn(message, f"Unless that is intended: {_UNINSTALL}", seen)
    if "master" in host.roles and system.master_ca_count > 1:
        yield warn(
            f"{_MASTER_CA} from an earlier install contains several certificates, which current installers refuse.",
            "Keep only the signing certificate in it, and the others in ca-bundle.crt.",
            [host.saw(f"{system.master_ca_count} certificates", _MASTER_CA)],
        )
    if system.has(_NODE_KUBECONFIG) and not system.has(_MASTER_CA) and not _cluster_has_ca(site):
        yield fail(
            'The node has the credentials of another cluster. It keeps them and fails with "x509: certificate signed '
            'by unknown authority".',
            _UNINSTALL,
            [host.saw(f"{_NODE_KUBECONFIG} exists")],
        )
    paths = [_ETCD_DATA, _NODE_KUBECONFIG] if host.roles & {"etcd", "master"} else [_NODE_KUBECONFIG]
    seen = [host.saw("; ".join(f"{path}: {'exists' if system.has(path) else 'absent'}" for path in paths))]
    yield passed("No etcd data or node credentials of another cluster were found.", seen)
