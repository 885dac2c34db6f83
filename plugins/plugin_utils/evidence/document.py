"""The evidence document. schemas/evidence.schema.json is generated from these types."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Annotated, ClassVar, Optional

from ..codec import Key
from ..errors import InputError
from .cluster_snapshot import Postflight
from .diagnosis import Diagnosis, Logs
from .host import HostEvidence
from .inputs import Input
from .install import InstallerRun
from .inventory import InstallerCommand, InventoryEvidence
from .network import Network
from .run_options import RunOptions
from .site_files import SiteFiles
from .site_options import SiteOptions


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


@dataclass
class Site4Evidence:
    options: Annotated[SiteOptions, Key("given")]
    files: Annotated[Optional[SiteFiles], Key("contents")] = None
    network: Annotated[Optional[Network], Key("network")] = None
    failure: Annotated[str, Key("failure")] = ""  # of the vantage host


@dataclass
class Evidence:
    """The evidence of a preflight. Each other kind adds a section to it."""

    KIND: ClassVar[str] = "preflight"

    collected_at: Annotated[str, Key("collected_at")] = field(default_factory=now)
    # Identifies this run's packets and random DNS names.
    token: Annotated[str, Key("token")] = field(default_factory=lambda: secrets.token_hex(8))
    version: Annotated[Optional[str], Key("version")] = None
    offline: Annotated[bool, Key("offline")] = False
    check_mode: Annotated[bool, Key("check_mode")] = False
    single_host: Annotated[Optional[str], Key("alone")] = None  # the task's host, if a module collected by itself
    run_options: Annotated[RunOptions, Key("asked")] = field(default_factory=RunOptions)
    installer: Annotated[InstallerCommand, Key("installer")] = field(default_factory=InstallerCommand)
    inventory: Annotated[Optional[InventoryEvidence], Key("inventory")] = None
    openshift4: Annotated[Optional[Site4Evidence], Key("openshift4")] = None
    hosts: Annotated[dict[str, HostEvidence], Key("hosts")] = field(default_factory=dict)
    inputs: Annotated[list[Input], Key("inputs")] = field(default_factory=list)  # besides those that a section lists
    is_anonymous: Annotated[bool, Key("anonymous")] = False

    @property
    def timestamp(self) -> float:
        return datetime.fromisoformat(self.collected_at).timestamp()

    def require_openshift4(self) -> Site4Evidence:
        if self.openshift4 is None:
            raise InputError("the evidence holds no OpenShift 4 site")
        return self.openshift4

    def require_inventory(self) -> InventoryEvidence:
        if self.inventory is None:
            raise InputError("the evidence holds no OpenShift 3 inventory")
        return self.inventory


@dataclass
class DiagnosisEvidence(Evidence):
    KIND: ClassVar[str] = "diagnosis"

    diagnosis: Annotated[Diagnosis, Key("diagnosis")] = field(default_factory=lambda: Diagnosis(Logs()))


@dataclass
class PostflightEvidence(Evidence):
    KIND: ClassVar[str] = "postflight"

    postflight: Annotated[Postflight, Key("postflight")] = field(default_factory=lambda: Postflight(0))


@dataclass
class Install:
    preflight: Annotated[Evidence, Key("preflight")]
    run: Annotated[InstallerRun, Key("run")]
    skip: Annotated[list[str], Key("skip")] = field(default_factory=list)
    postflight: Annotated[Optional[PostflightEvidence], Key("postflight")] = None
    diagnosis: Annotated[Optional[DiagnosisEvidence], Key("diagnosis")] = None

    @property
    def phases(self) -> list[Evidence]:
        return [phase for phase in (self.preflight, self.postflight, self.diagnosis) if phase]


@dataclass
class InstallEvidence(Evidence):
    KIND: ClassVar[str] = "install"

    install: Annotated[Install, Key("install")] = field(default_factory=lambda: Install(Evidence(), InstallerRun()))


KINDS = {kind.KIND: kind for kind in (Evidence, DiagnosisEvidence, PostflightEvidence, InstallEvidence)}
