"""The Python packages that the controller needs. ansible-galaxy installs none."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Iterable
from importlib.util import find_spec

# The name to import, and the line of requirements.txt.
REQUIREMENTS = {
    "cattrs": "cattrs>=25.3",
    "cryptography": "cryptography>=36",
    "dns": "dnspython>=2.2",
    "jmespath": "jmespath>=0.9.4",
    "netaddr": "netaddr>=0.8",
}


def missing_packages(modules: Iterable[str] = REQUIREMENTS) -> str:
    """A message that names those that are absent or too old, with the command that installs them. Empty if none."""
    problems = {REQUIREMENTS[module]: problem for module in modules if (problem := _problem(module))}
    if not problems:
        return ""
    command = shlex.join([sys.executable, "-m", "pip", "install", *problems])
    return (
        f"shiftready.openshift needs Python packages on the controller: {', '.join(problems.values())}. Run: {command}"
    )


def _problem(module: str) -> str:
    from importlib import metadata  # slow to import

    package, _, oldest = REQUIREMENTS[module].partition(">=")
    if find_spec(module) is None:
        return f"{package} is not installed"
    try:
        installed = metadata.version(package)
    except metadata.PackageNotFoundError:  # copied into place, so it may well be right
        return ""
    return f"{package} {installed} is too old" if installed and _numbers(installed) < _numbers(oldest) else ""


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
