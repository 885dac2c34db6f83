"""Faults and healthy look-alikes for what openshift-install says."""

from tests.rules.site_changes import Rule, more
from tests.support.site4 import both, given, put
from tests.support.stand_in import IDENTITY, PROGRAM, for_agent, installer, refuses, says

_IN_BIN = given(installer_command=["PATH=/proc/self/cwd/bin", PROGRAM])
_UNKNOWN = "level=warning msg=Platform.External.PlatformName: acme is ignored"

RULES = [
    Rule("installer.release", "warn", "4.17.2", installer("", IDENTITY.replace("4.16.8", "4.17.2")), installer()),
    Rule(
        "installer.validation",
        "fail",
        "osImageStream",
        both(
            more("osImageStream: old"), refuses('osImageStream: Unsupported value: "old": supported values: "rhel-9"')
        ),
        installer(),
    ),
    Rule(
        "installer.warnings",
        "warn",
        "ignores",
        installer(says(_UNKNOWN)),
        installer(says("level=warning msg=imageContentSources is deprecated, please use ImageDigestSources")),
    ),
    Rule(
        "installer.tools",
        "warn",
        "oc",
        both(for_agent, installer(), _IN_BIN),
        both(for_agent, installer(), _IN_BIN, put("bin/oc", "#!/bin/sh\n")),
    ),
]
