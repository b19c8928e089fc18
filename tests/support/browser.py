"""Chromium with no network, driven through the pipe of its DevTools protocol."""

import json
import os
import shutil
import subprocess
import time
from base64 import b64decode
from itertools import count

CHROMIUM = shutil.which("chromium") if os.name == "posix" else None
_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe
    --disable-features=IsolateSandboxedIframes"""  # so that a frame's errors are the page's
_ON_THE_PIPES = 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1'  # Chromium listens on 3 and answers on 4


class Browser:
    def __init__(self, profile):
        flags = [*_FLAGS.split(), f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        self._process = subprocess.Popen(
            ["sh", "-c", _ON_THE_PIPES, "sh", CHROMIUM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._numbers, self._unread, self._session, self._events = count(1), b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        conditions = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        self.call("Network.emulateNetworkConditions", offline=True, **conditions)

    def close(self):
        self._session = {}
        self.call("Browser.close")
        self._process.communicate()

    def call(self, method, **params):
        message = {"id": next(self._numbers), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._read()).get("id") != message["id"]:
            self._events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def _read(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has ended"
            self._unread += more
        reply, _, self._unread = self._unread.partition(b"\0")
        return json.loads(reply)

    def open(self, path, width, height, is_phone=False, ready="#picture svg"):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1 + is_phone}
        self.call("Emulation.setDeviceMetricsOverride", mobile=is_phone, **screen)
        self.call("Emulation.setTouchEmulationEnabled", enabled=is_phone)
        self.call("Page.navigate", url="about:blank")
        self._events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        self.wait_until(lambda: self.value(f"!!document.querySelector({ready!r})"))

    def value(self, expression, **where):
        reply = self.call(
            "Runtime.evaluate",
            expression=expression,
            returnByValue=True,
            awaitPromise=True,
            **where,
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def text(self, selector, **where):
        return self.value(f"document.querySelector({selector!r})?.innerText", **where)

    def boxes(self, selector):
        found = f"[...document.querySelectorAll({selector!r})]"
        return self.value(f"{found}.map(e => e.getBoundingClientRect().toJSON())")

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, self.complaints
            time.sleep(0.02)

    def press(self, *keys):
        for key in keys:
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key)

    def click(self, x, y):
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def touch(self, selector, across=0):
        """A tap on its middle, or a swipe from there."""
        box = self.boxes(selector)[0]
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        moves = [("touchMove", x + across * share) for share in (0.5, 1, 1) if across]
        for kind, at in ("touchStart", x), *moves:
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=[{"x": at, "y": y}])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def screenshot(self):
        return b64decode(self.call("Page.captureScreenshot")["data"])

    def _reported(self, *methods):
        self.value("0")  # whose answer comes after all that has happened so far
        return [event["params"] for event in self._events if event.get("method") in methods]

    @property
    def frames(self):
        """The page and then its frames, each as `value` takes it."""
        made = [event["context"] for event in self._reported("Runtime.executionContextCreated")]
        latest = {context["auxData"]["frameId"]: context["id"] for context in made}
        return [{"contextId": number} for number in latest.values()]

    @property
    def complaints(self):
        """All that the console shows."""
        return self._reported(
            "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"
        )

    @property
    def requests(self):
        urls = [event["request"]["url"] for event in self._reported("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith(("data:", "about:"))]
