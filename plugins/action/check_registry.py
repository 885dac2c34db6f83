"""Checks the registries, repositories and proxy that a host will use."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.logins import inventory_secrets
from ..plugin_utils.ansible_adapter.site_action import SiteAction
from ..plugin_utils.collect.openshift3.pull_sources import content_requests
from ..plugin_utils.collect.openshift4.site import REGISTRY
from ..plugin_utils.collect.secrets import Secrets
from ..plugin_utils.collect.survey import HOST_SURVEY, Requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.pulls import TASK_LOGIN, Source
from ..plugin_utils.model.requirements import Requirements
from ..plugin_utils.option_values import user_path
from ..plugin_utils.readers.installer.images import Image, parse_image
from ..plugin_utils.readers.text import without_login


class ActionModule(SiteAction):
    survey = HOST_SURVEY
    network_parts = (REGISTRY,)
    needs_one_of = ("install_dir",)

    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        if not (options["images"] or options["install_dir"] or in_cluster):
            raise InputError("give images or install_dir: the host is in none of the installer's groups")
        if bool(options["username"]) != bool(options["password"]):
            raise InputError("give both username and password, or neither")
        by_registry: dict[str, list[Image]] = {}
        for text in options["images"]:
            if (image := parse_image(text)) is None:
                raise InputError(
                    "each of images must look like REGISTRY/REPOSITORY:TAG, without a scheme or credentials"
                )
            by_registry.setdefault(image.registry, []).append(image._replace(reference=image.reference or "latest"))
        if options["password"] and len(by_registry) != 1:
            raise InputError("with a password, give images of exactly one registry: it is sent to no other")
        login, proxy = TASK_LOGIN if options["password"] else "", without_login(options["proxy"] or "") or True
        return Requirements(
            sources=tuple(
                Source(registry, tuple(images), login, proxy, not options["validate_certs"])
                for registry, images in by_registry.items()
            )
        )

    def secrets(self, host: str, options: dict[str, Any], task_vars: dict[str, Any]) -> Secrets:
        secrets = Secrets() if options["images"] else inventory_secrets(self._loader, task_vars, host)
        secrets.add_login(TASK_LOGIN, options["username"], options["password"])
        secrets.add_url(options["proxy"])
        try:
            secrets.trust = user_path(options["ca_file"]).read_text("utf-8", "replace") if options["ca_file"] else ""
        except OSError as error:
            raise InputError(f"cannot read {options['ca_file']}: {error.strerror}") from error
        return secrets

    def second_run(self, site: Site3) -> Requests:
        return content_requests(site)[site.subjects[0]]

    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        if options["images"]:
            return CheckAction.collect(self, host, requirements, {**options, "version": None}, task_vars)
        if options["install_dir"]:
            return super().collect(host, requirements, options, task_vars)
        return CheckAction.collect(self, host, requirements, options, task_vars)
