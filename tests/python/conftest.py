"""The installed wheel is tested beside the program that `TAPWRIGHT` names."""

import os
import socket
import subprocess
import time

import pytest
from support import serving


class Lab:
    """Two simulated phones behind a real adb server of its own."""

    def __init__(self, serials):
        self.serials = serials

    def adb(self, *arguments):
        return subprocess.run(["adb", *arguments], capture_output=True, text=True, check=True, timeout=60).stdout

    def shell(self, line):
        return self.adb("-s", self.serials[0], "shell", line)


@pytest.fixture
def lab(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for name in ("ANDROID_SERIAL", "ANDROID_ADB_SERVER_ADDRESS", "ADB_SERVER_SOCKET"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))
    monkeypatch.setenv("HOME", str(tmp_path))
    # The server must find none of the user's own phones.
    blind = dict.fromkeys(["ADB_USB", "ADB_EMU", "ADB_MDNS", "ADB_MDNS_AUTO_CONNECT"], "0")
    blind["ADB_LOCAL_TRANSPORT_MAX_PORT"] = "5553"
    server = subprocess.Popen(["adb", "-P", str(port), "server", "nodaemon"], env=os.environ | blind)
    try:
        while not is_listening(port):
            assert server.poll() is None
            time.sleep(0.02)
        with serving("--adb-port", "0", "--count", "2", lines=2) as serials:
            lab = Lab(serials)
            for serial in serials:
                lab.adb("connect", serial)
                lab.adb("-s", serial, "wait-for-device")
            yield lab
    finally:
        server.kill()
        server.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
