# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A fragment for each public module, such as shiftready.openshift.options.check_dns, from the table of options."""

from __future__ import annotations

import json

from ..plugin_utils.options import OPTIONS, ansible_description, argument_spec, options_of_module


class ModuleDocFragment:
    pass


def _fragment(module: str) -> str:
    names = options_of_module(module).items()
    options = {name: {"description": ansible_description(row), **argument_spec(row)} for name, row in names}
    notes = ["The host needs Python 2.7 or newer, whatever version of Ansible runs on the controller."]
    if "install_dir" in options:
        notes.append("Files are read on the task's host. Unless that is the controller, paths must be absolute.")
    check_mode = {"description": "The module changes nothing, so it runs in check mode too.", "support": "full"}
    shared = {"author": "Shiftready maintainers", "attributes": {"check_mode": check_mode}, "notes": notes}
    return json.dumps({"options": options, **shared})


for _module in {module for option in OPTIONS.values() for module in option.modules}:
    setattr(ModuleDocFragment, _module.upper(), _fragment(_module))
