"""Asking the machine config server as a new worker would."""

from __future__ import annotations

from ...evidence.network import ServedConfig
from ...knowledge.adding_nodes import accept_header
from ...model.openshift4.joining import config_fetches
from ...model.openshift4.site import Site4
from ...readers.certificates import read_der
from ..vantage import Vantage
from .connections import CONNECT_SECONDS


def ask_machine_config(site: Site4, vantage: Vantage) -> dict[str, ServedConfig]:
    """Nothing is sent to a server that the file's own CAs do not verify."""
    requests = {
        each.key: {
            "op": "machine_config",
            "url": each.url,
            "address": each.address,
            "accept": accept_header(each.spec),
            "trust": {"pem": each.ignition.trusted_pem},
        }
        for each in config_fetches(site)
    }
    return {
        key: ServedConfig(
            result.get("outcome", ""),
            "trusted_by" in result,
            result.get("reason", ""),
            read_der(result["der"], "") if "der" in result else [],
            result.get("status", 0),
            result.get("version"),
        )
        for key, result in (vantage.run(requests, CONNECT_SECONDS) if requests else {}).items()
    }
