"""Finding the secrets that a job is given, so that its output and evidence can hide them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from glob import escape

from ..collect.install_secrets import learn_install_secrets
from ..collect.vantage import Controller
from ..installer.command import named_folders
from ..option_values import user_path
from ..options import Options
from ..readers.known_secrets import KNOWN_SECRETS
from ..readers.secret_values import SecretFinder


def learn_option_secrets(options: Options, variables: Mapping[str, object] | None = None) -> None:
    """Searches the options, other variables, the environment, and the install directories on the controller."""
    found = SecretFinder()
    found.search({**vars(options), "output": ""})
    found.search({name: value for name, value in os.environ.items() if not name.endswith("PWD") or "_" in name})
    found.search(variables)
    found.search_command(options.installer_command)
    KNOWN_SECRETS.add(found.values, found.names)
    learn_install_secrets(Controller(), _local_folders(options))


def _local_folders(options: Options) -> Iterator[str]:
    """A folder of logs is often the install directory, or contains it."""
    install_dir = "" if options.vantage else options.install_dir
    for typed in filter(None, (install_dir, *named_folders(options.installer_command))):
        yield escape(str(user_path(typed)))
    for path in map(user_path, options.logs):
        yield from (escape(str(path)), f"{escape(str(path))}/*") if os.path.isdir(path) else [escape(str(path.parent))]
