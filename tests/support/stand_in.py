"""A script in place of openshift-install. Its answers are written in the forms that release 4.18 prints."""

import shlex

from tests.support.site4 import both, given, put

PROGRAM = "bin/openshift-install"
IMAGE = f"quay.io/openshift-release-dev/ocp-release@sha256:{'5e' * 32}"
IDENTITY = f"openshift-install 4.16.8\nbuilt from commit 0a1b2c\nrelease image {IMAGE}\nrelease architecture amd64"
_LOADING = 'failed to fetch Install Config: failed to load asset "Install Config": failed to create install config'
AGENT_CONFIG = """apiVersion: v1beta1
kind: AgentConfig
rendezvousIP: 192.0.2.21
hosts:
  - hostname: master0
    role: master
    interfaces:
      - name: eno1
        macAddress: 52:54:00:00:00:21
      - name: eno2
        macAddress: 52:54:00:00:01:21
"""


def script(body="", identity=IDENTITY):
    """`body` validates the folder $copy."""
    version = f'[ "$1" = version ] && {{ printf "%s\\n" {shlex.quote(identity)}; exit; }}'
    return f"#!/bin/sh\n{version}\nfor copy; do :; done\n{body}\n"


def says(text, status=0):
    return f'printf "%s\\n" {shlex.quote(text)} >&2; exit {status}'


def refusal(*reasons):
    listed = f"[{', '.join(reasons)}]" if reasons[1:] else reasons[0]
    return f'level=error msg={_LOADING}: invalid "install-config.yaml" file: {listed}'


def installer(body="", identity=IDENTITY):
    return both(put(PROGRAM, script(body, identity)), given(installer_command=[PROGRAM, "create", "cluster"]))


def refuses(*reasons):
    return installer(says(refusal(*reasons), 3))


def for_agent(plan):
    plan.files["install/agent-config.yaml"] = AGENT_CONFIG
