# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks the registries, repositories and proxy that a host will use."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.inventory_secrets import inventory_secrets
from ..plugin_utils.ansible_adapter.site_action import SiteAction
from ..plugin_utils.collect.facts import HOST_FACTS, Requests
from ..plugin_utils.collect.openshift3.pull_sources import pull_source_requests
from ..plugin_utils.collect.openshift4.site import REGISTRY
from ..plugin_utils.collect.secrets import Secrets
from ..plugin_utils.decoding import decode
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.pulls import TASK_LOGIN, Source
from ..plugin_utils.model.requirements import Requirements
from ..plugin_utils.option_values import user_path
from ..plugin_utils.readers.installer.images import Image, parse_image
from ..plugin_utils.readers.text import without_login


class ActionModule(SiteAction):
    facts = HOST_FACTS
    network_parts = (REGISTRY,)
    needs_one_of = ("install_dir",)

    def requirements(self) -> Requirements:
        arguments = self.arguments
        if not (arguments["images"] or self.options.install_dir or self.in_cluster):
            reason = "the host is in none of the installer's groups"
            reason = "no inventory names the images of OpenShift 4" if self.generation == 4 else reason
            raise InputError(f"give images or install_dir: {reason}")
        if bool(arguments["username"]) != bool(arguments["password"]):
            raise InputError("give both username and password, or neither")
        by_registry: dict[str, list[Image]] = {}
        for text in arguments["images"]:
            if (image := parse_image(text)) is None:
                raise InputError("each image must look like REGISTRY/REPOSITORY:TAG, without scheme or credentials")
            by_registry.setdefault(image.registry, []).append(image._replace(reference=image.reference or "latest"))
        if arguments["password"] and len(by_registry) != 1:
            raise InputError("with a password, give images of exactly one registry: it is sent to no other")
        login, proxy = TASK_LOGIN if arguments["password"] else "", without_login(arguments["proxy"] or "") or True
        return Requirements(
            sources=tuple(
                Source(registry, tuple(images), login, proxy, not arguments["validate_certs"])
                for registry, images in by_registry.items()
            )
        )

    def secrets(self) -> Secrets:
        arguments = self.arguments
        secrets = Secrets() if arguments["images"] else inventory_secrets(self._loader, self.task_vars, self.host)
        secrets.add_login(TASK_LOGIN, arguments["username"], arguments["password"])
        secrets.add_url(arguments["proxy"])
        try:
            secrets.trust = decode(user_path(arguments["ca_file"]).read_bytes()) if arguments["ca_file"] else ""
        except OSError as error:
            raise InputError(f"cannot read {arguments['ca_file']}: {error.strerror}") from error
        return secrets

    def second_run(self, site: Site3) -> Requests:
        return pull_source_requests(site)[site.subjects[0]]

    def collect(self) -> Evidence:
        if self.options.install_dir and not self.arguments["images"]:
            return super().collect()
        return CheckAction.collect(self)
