# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A fragment for each public module, such as shiftready.openshift.options.check_dns, from the table of options."""

from __future__ import annotations

import json
from pathlib import Path

import yaml

from ..plugin_utils.options import FIRST_RELEASE, OPTIONS, ansible_description, argument_spec, options_of_module
from .requirements import ModuleDocFragment as OnController

_ACTION_GROUPS = yaml.safe_load((Path(__file__).parents[2] / "meta/runtime.yml").read_bytes())["action_groups"]
_REQUIREMENTS = [
    *yaml.safe_load(OnController.DOCUMENTATION)["requirements"],
    "Python 2.7 or newer on the host, whatever version of Ansible runs on the controller",
]


class ModuleDocFragment:
    pass


def _option(name: str) -> dict[str, object]:
    """An option without a version is as old as its module."""
    option = {"description": ansible_description(name), **argument_spec(name)}
    added = OPTIONS[name].version_added_to_modules or OPTIONS[name].version_added
    return option if added == FIRST_RELEASE else {**option, "version_added": added}


def _attributes(module: str) -> dict[str, object]:
    attributes: dict[str, object] = {
        "action": {"description": "An action plugin does the work on the controller.", "support": "full"},
        "async": {"description": "Runs with the C(async) keyword.", "support": "none"},
        "check_mode": {"description": "The module changes nothing, so it runs in check mode too.", "support": "full"},
        "diff_mode": {"description": "Shows what it changes in diff mode.", "support": "none"},
    }
    if groups := [f"shiftready.openshift.{group}" for group, members in _ACTION_GROUPS.items() if module in members]:
        keys = " or ".join(f"C(group/{group})" for group in groups)
        attributes["action_group"] = {
            "description": f"Use {keys} in C(module_defaults) to set defaults for this module.",
            "support": "full",
            "membership": groups,
            "version_added": "0.3.0",
        }
    return attributes


def _fragment(module: str) -> str:
    options = {name: _option(row) for name, row in options_of_module(module).items()}
    page = {
        "author": "Shiftready maintainers (!UNKNOWN)",  # Ansible's mark for an author without a GitHub account
        "requirements": _REQUIREMENTS,
        "attributes": _attributes(module),
        "options": options,
    }
    if "install_dir" in options:
        page["notes"] = ["Files are read on the task's host. Unless that is the controller, paths must be absolute."]
    return json.dumps(page)


for _module in {module for option in OPTIONS.values() for module in option.modules}:
    setattr(ModuleDocFragment, _module.upper(), _fragment(_module))
