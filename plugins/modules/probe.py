#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Loads the parts of the probe that come with its arguments, and runs the last. For Python 2.7 and later.

It takes JSON arguments instead of building on AnsibleModule, which current ansible-core cannot run on RHEL 7 or 8.
Such a module cannot import others of the collection. The parts are in plugin_utils/probe.
"""

import gc
import json
import os
import sys
import time
import types

DOCUMENTATION = """
module: probe
short_description: Read files, run commands and try connections on a host (internal)
description:
  - The other modules of this collection run this one for you. Its options may change in any release.
author: Shiftready maintainers
options:
  parts:
    description: The name and source of each part, with those that it imports before it.
    type: list
    elements: list
  requests:
    description: What to do, by the key under which each result comes back. All requests run in parallel.
    type: dict
  seconds:
    description: The deadline.
    type: float
  detach:
    description: Keep running in a detached process that answers at this local socket.
    type: dict
  collect:
    description: Fetch the results of a detached process and stop it.
    type: dict
"""
EXAMPLES = """
- name: Read a file
  shiftready.openshift.probe:
    parts: "{{ parts }}"
    seconds: 5
    requests:
      hosts: {op: read, path: /etc/hosts}
"""
RETURN = """
results_by_key:
  description: One result for each request.
  returned: success
  type: dict
"""

ARGUMENTS = r"""<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>"""
PACKAGE = "shiftready_probe"


def load(name, source):
    # type: (str, str) -> types.ModuleType
    module = sys.modules[name] = types.ModuleType(name)
    module.__package__ = PACKAGE
    exec(compile(source, name, "exec"), module.__dict__)
    return module


def main():
    # type: () -> None
    gc.disable()  # the process is short-lived
    arguments = json.loads(ARGUMENTS)
    load(PACKAGE, "__path__ = []")
    parts = [load("%s.%s" % (PACKAGE, str(name)), source) for name, source in arguments["parts"]]
    start = time.time()
    results = parts[-1].perform(arguments)
    sys.stdout.write(
        "\n" + json.dumps({"changed": False, "results_by_key": results, "clock": [start, time.time()]}) + "\n"
    )
    sys.stdout.flush()
    os._exit(0)  # a thread may still hang in a lookup


if __name__ == "__main__":
    main()
