"""How long it takes to check a release of 190 images in a distant mirror, as a ratio to asking for them one by one.

Run it as root: python -m benchmarks.mirror
"""

from __future__ import annotations

import json
import sys
from statistics import median
from typing import Any

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.pull_tests import (
    PAYLOAD_WINDOW,
    release_requests,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.secrets import Secrets
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.pulls import Source
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.images import Image

from tests.lab import content, release
from tests.lab.network import Lab, wait_until
from tests.support.ansible_run import ROOT
from tests.support.pki import CA

_REPEATS = 3
_ONE_WAY_SECONDS = 0.02
_RELEASE = Source(content.REGISTRY, (Image(content.REGISTRY, release.RELEASE_PATH, release.TAG),), "reader")
_PAYLOAD = Source(content.REGISTRY, (Image(content.REGISTRY, release.PAYLOAD_PATH),), "reader", payload=release.PAYLOAD)


def timed(lab: Lab, **settings: Any) -> float:
    requests = release_requests([_RELEASE, _PAYLOAD], "amd64", logs_in=True, payload_window=PAYLOAD_WINDOW)
    requests = Secrets({"reader": release.LOGIN}, trust=CA.pem).filled(requests)
    requests[_PAYLOAD.key] |= settings
    program = probe_program(requests=requests, seconds=PAYLOAD_WINDOW)
    answer = json.loads(lab.controller.run([sys.executable, "-"], stdin=program).stdout)
    statuses = answer["results_by_key"][_PAYLOAD.key]["components"]
    if statuses != dict.fromkeys(release.PAYLOAD_NAMES, 200):
        raise SystemExit(f"not every image was found: {statuses}")
    return float(answer["clock"][1] - answer["clock"][0])


def main() -> None:
    with Lab() as lab:
        release.mirror_release(content.add_content_server(lab))
        lab.controller.write("/etc/hosts", f"{content.SERVER} {content.NAME}\n")
        lab.controller.spawn([sys.executable, str(ROOT / "tests/lab/delay_line.py"), "v1", str(_ONE_WAY_SECONDS)])
        wait_until(lambda: "master slow" in lab.run("ip link show v1").stdout, lab.controller)
        rounds = [(timed(lab, connections=1), timed(lab)) for _ in range(_REPEATS)]
    serial, parallel = map(median, zip(*rounds))
    print(f"{len(release.PAYLOAD_NAMES)} images, {2000 * _ONE_WAY_SECONDS:.0f} ms a round trip")
    print(f"one by one {serial:.1f} s, preflight {parallel:.1f} s: {serial / parallel:.1f} times as fast")


if __name__ == "__main__":
    main()
