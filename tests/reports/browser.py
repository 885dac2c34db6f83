"""Chromium without a network, driven over its debugging pipe."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count

_FLAGS = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
_FLAGS += " --disable-sync --hide-scrollbars --remote-debugging-pipe"


def obstacle():
    if not shutil.which("chromium"):
        return "needs chromium"
    if subprocess.run("unshare --net true", shell=True, capture_output=True, check=False).returncode:
        return "needs to create a network namespace"
    return None


@contextmanager
def chromium():
    with tempfile.TemporaryDirectory() as profile:
        flags = [*_FLAGS.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        # It reads commands from descriptor 3 and answers on 4. Its helpers end with the PID namespace.
        isolated = 'exec timeout 300 unshare -npf --mount-proc --kill-child chromium "$@" 3<&0 4>&1 >/dev/null 2>&1'
        with subprocess.Popen(
            ["sh", "-c", isolated, "-", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process:
            yield Browser(process)


class Browser:
    def __init__(self, process):
        self._process, self._numbers, self._unread, self._session = process, count(1), b"", {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")

    def _next(self):
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read1(1 << 20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        number = next(self._numbers)
        command = {"id": number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._next()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=1100, height=900, media=""):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media=media)
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self._next()

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """What a reader sees of each element."""
        found = self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.innerText)")
        return [" ".join(text.split()) for text in found]

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
