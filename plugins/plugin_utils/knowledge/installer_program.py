"""What openshift-install does when it validates, and how it words the result.

Source: openshift/installer 4.18, and the copies of it that other projects vendored in February and August 2026.
"""

from __future__ import annotations

from .releases4 import Minors

PLAIN, BAREMETAL, FIPS = NAMES = ("openshift-install", "openshift-baremetal-install", "openshift-install-fips")
# Users keep several side by side. Any other ending may be a script that ignores its arguments and installs.
NAME = r"openshift-(?:baremetal-)?install(?:[-_.](?:fips|linux|okd|ocp|rhel\d+|amd64|arm64|v?\d+))*"
VALIDATE = ("create", "install-config")
VALIDATE_AGENT = ("agent", "create", "cluster-manifests")
NMSTATECTL, OC = "nmstatectl", "oc"
RELEASE_OVERRIDE = "OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE"
# These change its verdict, and hold no secret.
SETTINGS = rf"PATH|{RELEASE_OVERRIDE}|OPENSHIFT_INSTALL_(?:SKIP|EXPERIMENTAL)_\w+"

# On any other it logs in to the platform (platformValidation in pkg/asset/installconfig/installconfig.go).
VALIDATED_PLATFORMS = ("none", "external", "baremetal", "vsphere")
# Until 80152b4, validating a baremetal section connected to libvirt and requested the OS images.
CONNECTS_TO_LIBVIRT = Minors(last=5)
# An older one may print its own architecture for a multi-architecture release.
KNOWS_RELEASE_ARCHITECTURE = Minors(18)
HOST_ORDER = {"master": -1, "": 1}  # it sorts platform.baremetal.hosts by role before it numbers them

# The names in its messages that the files spell otherwise, in lower case.
FIELD_ALIASES = {
    "apivips": "apivip",
    "ingressvips": "ingressvip",
    "machinenetwork": "machinecidr",
    "servicenetwork": "servicecidr",
    "clusternetwork": "clusternetworks",
    "networktype": "type",
    "username": "user",
    "host": "role",
}

ABOUT_INSTALL_CONFIG = r'invalid (?:"install-config\.yaml" file|install-config configuration|install config)'
ABOUT_AGENT_CONFIG = r"invalid (?:Agent Config|Hosts) configuration|hosts defined|staticNetwork|rendezvousIP"
HAS_READ_AGENT_INSTALL_CONFIG = r"Configuration has \d+ master replicas"
# Any other error may be the machine's, and is no verdict on the files.
REFUSAL = (
    r"failed to (?:unmarshal|upconvert)|could not decode YAML|invalid [\w -]{1,40} configuration: |invalid host defin"
    r"|hosts defined \(\d+\) exceeds|missing rendezvousIP"
)
FROM_NMSTATECTL = r"nmstatectl"
NMSTATE_REFUSAL = (
    r"InvalidArgument|NmstateValueError|ValidationError|not valid N(?:m|etworkState)|Invalid YAML"
    r"|unknown (?:field|variant)"
)
NO_NMSTATECTL = r'"nmstatectl": executable file not found'
NEEDS_FIPS_HOST = r"target cluster is in FIPS mode"
# It is given an oc that fails: the real one would send the pull secret to the registry without verifying its TLS.
ABOUT_OC = r"Release Image arch could not be found|Unable to validate the release image arch"
NOT_VALIDATED = r"unable to (?:log into|find finder for) vCenter|skipping validation|Could not determine release arch"
NOTICE = r"deprecated|Found override for release image"
