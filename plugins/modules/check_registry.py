# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_registry
short_description: Check the registries, repositories and proxy that a host will use
version_added: 0.2.0
description:
  - From the task's host, connects to the registry, verifies its certificate, logs in and requests each manifest.
  - Nothing is pulled, except the layer of a mirrored 4.x release image that lists its other images.
  - The images are those in O(images), else the release of O(install_dir), else those of the OpenShift 3 inventory.
    With the inventory, the yum repositories and the proxy are checked too.
  - Credentials go only to their own registry and that registry's token service, once their certificates are verified.
extends_documentation_fragment: [shiftready.openshift.options.check_registry]
options:
  images:
    description: Images that must exist, each as C(REGISTRY/REPOSITORY:TAG) or with a digest.
    type: list
    elements: str
    default: []
  username:
    description: The user for O(images).
    type: str
  password:
    description: The password for O(images), which must then be in one registry.
    type: str
  ca_file:
    description: A file on the controller with CAs to trust besides the host's own.
    type: str
  validate_certs:
    description: With V(false), O(images) are requested as from an insecure registry, by any TLS or by plain HTTP.
    type: bool
    default: true
  proxy:
    description: The URL of the proxy for O(images). By default the one in the task's environment.
    type: str
  install_dir:
    description: The directory of C(openshift-install), on the task's host. Its pull secret, mirrors and proxy are used.
"""

EXAMPLES = """
- name: The inventory's images and packages are available
  shiftready.openshift.check_registry:

- name: The mirror has an image
  shiftready.openshift.check_registry:
    images: mirror.example.test:5000/openshift/origin-pod:v3.11
    username: reader
    password: "{{ mirror_password }}"
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
