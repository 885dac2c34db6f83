"""The names of the control plane pods on an OpenShift 3 master."""

from __future__ import annotations

from ..model.openshift3.naming import STATIC_POD_COMPONENTS, static_pod_name
from ..results import text_in


def static_pod_names(node_name: object) -> list[str]:
    return [static_pod_name(component, text_in(node_name).strip()) for component in STATIC_POD_COMPONENTS]
