"""The instance's name in cloud-init's instance-data.json."""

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
# The file also holds passwords and user data, so only these fields leave the host.
FIELDS = sorted({*_SHORT_NAME_FIELDS, *(name for names in _NAME_FIELDS.values() for name in names)})


def _first(fields: Mapping[str, object], names: tuple[str, ...]) -> str | None:
    words = (word for name in names if isinstance(value := fields.get(name), str) for word in value.split()[:1])
    return next(words, None)


def instance_name(fields: Mapping[str, object], provider: str) -> str | None:
    name = _first(fields, _NAME_FIELDS.get(provider, ()))
    return name and (name.partition(".")[0] if provider == "gce" else name).lower()


def short_name(fields: Mapping[str, object]) -> str | None:
    """cloud-init's own idea of the host name. It drops the domain, so it only hints at the instance's name."""
    return _first(fields, _SHORT_NAME_FIELDS)
