"""Connects the jobs and checks to Ansible's tasks."""

from __future__ import annotations

from ansible.errors import AnsibleError

from ..packages import REQUIREMENTS, missing_packages

# Every action imports this first. A failed import would end in a traceback. Only a filter uses jmespath.
if _problem := missing_packages(module for module in REQUIREMENTS if module != "jmespath"):
    raise AnsibleError(_problem)
