"""Reads the instance name from the fields that the probe takes from cloud-init's instance-data.json.

Sample input::

    {"ds.meta_data.local-hostname": "ip-192-0-2-21.ec2.internal",
     "v1.local_hostname": "ip-192-0-2-21"}
"""

from __future__ import annotations

from collections.abc import Mapping

# Where each provider's kubelet takes the node name from. cloud-init 18.2 wrote meta-data, later ones meta_data.
_NAME_FIELDS = {
    "openstack": ("ds.meta_data.name", "ds.meta-data.name", "ds.meta_json.name"),
    "aws": ("ds.meta_data.local-hostname", "ds.meta-data.local-hostname", "ds.meta_data.local_hostname"),
    "gce": ("ds.meta_data.local-hostname", "ds.meta-data.local-hostname", "v1.local_hostname"),
    "azure": ("ds.meta_data.imds.compute.name", "ds.meta_data.local-hostname"),
}
_SHORT_NAME_FIELDS = ("v1.local_hostname", "v1.local-hostname")
# The file also contains passwords and user data, so only these fields leave the host.
FIELDS = sorted({*_SHORT_NAME_FIELDS, *(name for names in _NAME_FIELDS.values() for name in names)})


def _first(fields: Mapping[str, object], names: tuple[str, ...]) -> str | None:
    words = (word for name in names if isinstance(value := fields.get(name), str) for word in value.split()[:1])
    return next(words, None)


def instance_name(fields: Mapping[str, object], provider: str) -> str | None:
    name = _first(fields, _NAME_FIELDS.get(provider, ()))
    return name and (name.partition(".")[0] if provider == "gce" else name).lower()


def short_name(fields: Mapping[str, object]) -> str | None:
    """cloud-init's host name. It has no domain, so it only hints at the instance name."""
    return _first(fields, _SHORT_NAME_FIELDS)
