"""Drives a headless Chromium or Firefox with real key and mouse events.

Each has a small protocol of its own, so no WebDriver program is needed. Neither
can resolve a host name, and both only ever open local files.
"""

import base64
import json
import os
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

PATIENCE = 120
# For each key with a name: its code in Chromium, and its character in WebDriver.
NAMED_KEYS = {"Enter": (13, "\ue006"), "Escape": (27, "\ue00c"), "PageDown": (34, "\ue00f")}


class Chromium:
    """Speaks the DevTools protocol over a pair of pipes."""

    def __init__(self, profile: Path) -> None:
        flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
                 "--no-proxy-server", "--disable-smooth-scrolling", "--remote-debugging-pipe",
                 f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null', "-", *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.DEVNULL)
        self.unread = b""
        self.sent = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        self.sent += 1
        request = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                more = os.read(self.process.stdout.fileno(), 1 << 20)
                assert more, "Chromium has ended"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            reply = json.loads(text)
            if reply.get("id") == self.sent:
                assert "error" not in reply, reply
                return reply["result"]

    def run(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def load(self, address: str) -> None:
        self.call("Page.navigate", url="about:blank")
        self.call("Page.navigate", url=address)
        self.run("new Promise((done) => document.readyState === 'complete' ? done() : onload = () => done())")

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                  mobile=False)

    def press(self, key: str) -> None:
        more = {"windowsVirtualKeyCode": NAMED_KEYS[key][0]} if key in NAMED_KEYS else {"text": key}
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, **more)

    def point(self, x: int, y: int, click: bool) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def close(self) -> None:
        # It ends when its pipe closes.
        self.process.communicate(timeout=PATIENCE)


class Firefox:
    """Speaks Marionette, on a port of this machine that Firefox picks."""

    def __init__(self, profile: Path) -> None:
        settings = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
                    "network.connectivity-service.enabled": False, "dom.ipc.processPrelaunch.enabled": False,
                    "network.captive-portal-service.enabled": False, "browser.startup.page": 0,
                    "browser.newtabpage.enabled": False, "general.smoothScroll": False}
        profile.mkdir()
        (profile / "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                                 for name, value in settings.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={**os.environ, "HOME": str(profile)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port = profile / "MarionetteActivePort"
        deadline = time.monotonic() + PATIENCE
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError("Firefox did not start")
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession")

    def receive(self) -> Any:
        length = b""
        while (digit := self.stream.read(1)) != b":":
            assert digit, "Firefox has ended"
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, method: str, **params: Any) -> Any:
        request = json.dumps([0, 0, method, params]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def run(self, expression: str) -> Any:
        return self.call("WebDriver:ExecuteScript", script=f"return {expression}", args=[])["value"]

    def load(self, address: str) -> None:
        self.call("WebDriver:Navigate", url="about:blank")
        self.call("WebDriver:Navigate", url=address)

    def resize(self, width: int, height: int) -> None:
        frame = self.run("outerHeight - innerHeight")
        self.call("WebDriver:SetWindowRect", width=width, height=height + frame)

    def act(self, device: str, *actions: dict[str, Any]) -> None:
        self.call("WebDriver:PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    def press(self, key: str) -> None:
        value = NAMED_KEYS[key][1] if key in NAMED_KEYS else key
        self.act("key", {"type": "keyDown", "value": value}, {"type": "keyUp", "value": value})

    def point(self, x: int, y: int, click: bool) -> None:
        buttons = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp") if click]
        self.act("pointer", {"type": "pointerMove", "x": x, "y": y, "duration": 0}, *buttons)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False)["value"])

    def close(self) -> None:
        self.call("Marionette:Quit", flags=["eForceQuit"])
        self.stream.close()
        self.process.wait(PATIENCE)


BROWSERS = {"chromium": Chromium, "firefox-esr": Firefox}
