#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Loads the parts of the probe that come with its arguments, and runs the last. For Python 2.7 and later.

It takes JSON arguments instead of building on AnsibleModule, which current ansible-core cannot run on RHEL 7 or 8.
Such a module cannot import others of the collection. The parts are in plugin_utils/probe.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: probe
short_description: Internal. Read files, run commands and test connections on a host
version_added: 0.1.0
description: [The other modules of this collection run this one for you.]
extends_documentation_fragment: [shiftready.openshift.internal]
requirements: [Python 2.7 or newer on the host]
options:
  parts:
    description: The name and source of each part. Imported parts come first.
    type: list
    elements: list
    version_added: 0.2.0
  requests: {type: dict, description: What to do in parallel. Each result is returned under its request's key.}
  seconds: {type: float, description: The time limit.}
  detach: {type: dict, description: Keep running in a detached process that answers at this local socket.}
  collect: {type: dict, description: Fetch the results of a detached process and stop it.}
"""

EXAMPLES = """
- name: Use a check module instead
  shiftready.openshift.check_resolv_conf:
"""

import gc
import json
import os
import sys
import time
import types

ARGUMENTS = r"""<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>"""
PACKAGE = "shiftready_probe"


def load(name, source):
    # type: (str, str) -> types.ModuleType
    module = sys.modules[name] = types.ModuleType(name)
    module.__package__ = PACKAGE
    exec(compile(source, name, "exec", dont_inherit=True), module.__dict__)  # without the future imports above
    return module


def main():
    # type: () -> None
    gc.disable()  # the process is short-lived
    arguments = json.loads(ARGUMENTS)
    load(PACKAGE, "__path__ = []")
    parts = [load("%s.%s" % (PACKAGE, str(name)), source) for name, source in arguments["parts"]]
    start = time.time()
    results = parts[-1].perform(arguments)
    answer = {"changed": False, "results_by_key": results, "clock": [start, time.time()]}
    sys.stdout.write("\n%s\n" % json.dumps(answer))  # a login banner may lack its line end
    sys.stdout.flush()
    os._exit(0)  # a thread may still hang in a lookup


if __name__ == "__main__":
    main()
