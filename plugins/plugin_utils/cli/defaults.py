"""Recognising an install directory, and Ansible's default inventory, without importing either's readers."""

from __future__ import annotations

import os
from collections.abc import Iterator
from configparser import ConfigParser, Error
from contextlib import suppress
from glob import escape, glob, iglob
from pathlib import Path

from .. import limits
from ..decoding import decode
from ..files import read_up_to

_INSTALLER_FILES = ("install-config.yaml", ".openshift_install_state.json", "bootstrap.ign", "auth/kubeconfig")
_CONFIGS, _INVENTORY = (".", "~/.ansible.cfg", "/etc/ansible/ansible.cfg"), "/etc/ansible/hosts"


def is_install_dir(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in _INSTALLER_FILES)


def holds_install_dir(folder: str, *, levels: int) -> bool:
    patterns = (os.path.join(escape(folder), "*/" * level) for level in range(levels + 1))
    return any(is_install_dir(each) for pattern in patterns for each in iglob(pattern))


def saved_logs(install_dir: str, *, with_bundle: bool) -> Iterator[str]:
    """Those that the user has put there. Diagnose finds the installer's own log and the newest bundle by itself."""
    start = os.path.join(escape(install_dir), "")
    for suffix in ("log", "txt", "out"):
        yield from sorted(glob(f"{start}*.{suffix}"))
    yield from sorted(glob(f"{start}log-bundle-*"))[-1:] if with_bundle else ()


def _text(path: str) -> str:
    with suppress(OSError):
        return decode(read_up_to(Path(path), limits.FILE_SIZE) or b"")
    return ""


def has_default_inventory() -> bool:
    """Packages of Ansible bring an /etc/ansible/hosts that has only comments."""
    places = map(os.path.expanduser, filter(None, (os.environ.get("ANSIBLE_CONFIG"), *_CONFIGS)))
    files = (os.path.join(place, "ansible.cfg") if os.path.isdir(place) else place for place in places)
    parser = ConfigParser(interpolation=None, strict=False)
    with suppress(Error):
        parser.read_string(_text(next(filter(os.path.exists, files), os.devnull)))
    is_named = bool(os.environ.get("ANSIBLE_INVENTORY") or parser.get("defaults", "inventory", fallback=""))
    return is_named or any(line.strip()[:1] not in ("", "#", ";") for line in _text(_INVENTORY).splitlines())
