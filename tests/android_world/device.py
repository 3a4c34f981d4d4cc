"""Runs the wrapper on AndroidWorld's and android-env's own code, with a simulated phone in the emulator's place.

    python device.py SERIAL WRAPPER [THE WRAPPER'S FLAGS]      in the root of AndroidWorld's repository

It downloads nothing: neither the forwarder nor the apps are installed.
"""

import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any
from unittest import mock
from xml.etree import ElementTree

import dm_env
import grpc
import numpy as np
from android_env import loader
from android_env.components import adb_call_parser, errors
from android_env.proto.a11y import a11y_pb2_grpc, android_accessibility_forest_pb2
from android_env.wrappers import a11y_grpc_wrapper

CALENDAR = "/data/data/com.simplemobiletools.calendar.pro/databases/events.db"
# Commands that the simulated phone lacks, and whose effect no task of the test reads.
IGNORED = re.compile(r"install |shell (date|service call|chmod|am force-stop|dumpsys activity recents|.*forwarder)")


class Emulator:
    """What `loader.load` gives, and the `AdbController` below it."""

    def __init__(self, serial: str, files: dict[str, bytes]) -> None:
        self.serial = serial
        # The apps' private files, which only root can reach.
        self.files = files
        self.forwarder: Any = None
        self.execute_adb_call = adb_call_parser.AdbCallParser(self).parse
        # android-env does this as it connects.
        self.shell("settings put system pointer_location 1")

    def shell(self, line: str) -> str:
        done = subprocess.run(["adb", "-s", self.serial, "shell", line], check=False, capture_output=True, text=True)
        if done.returncode != 0:
            raise errors.AdbControllerError(f"{line}: {done.stdout}{done.stderr}")
        return done.stdout

    def execute_command(self, args: list[str], timeout: float | None = None) -> bytes:
        line = " ".join(args)
        if args[0] == "pull":
            Path(args[2]).write_bytes(self.files[args[1]])
        elif args[0] == "push":
            self.files[args[2]] = Path(args[1]).read_bytes()
        elif port := re.search(r'SET_GRPC --ei "port" (\d+)', line):
            channel = grpc.secure_channel(f"127.0.0.1:{port[1]}", grpc.local_channel_credentials())
            self.forwarder = a11y_pb2_grpc.A11yServiceStub(channel)
        elif not IGNORED.match(line):
            return self.answer(line.removeprefix("shell ").strip()).encode()
        return b""

    def answer(self, line: str) -> str:
        if line == "whoami":
            return "root"
        if switch := re.fullmatch(r"svc (\w+) (enable|disable)", line):
            return self.shell(f"settings put global {switch[1]}_on {int(switch[2] == 'enable')}")
        if line.startswith("dumpsys input"):
            width, height = re.findall(r"\d+", self.shell("wm size"))
            return f"logicalFrame=[0, 0, {width}, {height}]"
        if folder := re.search(r'\[ -d "(.*?)" \]', line):
            return "Exists" if folder[1] == str(Path(CALENDAR).parent) else "Does not exist"
        if line.startswith("ls ") and "/data/data/" in line:
            details = "-rw-rw---- 1 u0_a1 u0_a1 0 2023-10-15 15:34:00.000000000 +0000"
            return "".join(f"{details} {Path(path).name}\n" for path in self.files)
        if line.startswith("rm -r /data/data/"):
            self.files.clear()
            return ""
        return self.shell(line)

    def forest(self) -> Any:
        """As the forwarder builds it, which leaves the flag for the focus unset."""
        dump = self.shell("uiautomator dump /sdcard/forest.xml >/dev/null; cat /sdcard/forest.xml")
        elements = list(ElementTree.fromstring(dump).iter("node"))
        forest = android_accessibility_forest_pb2.AndroidAccessibilityForest()
        window = forest.windows.add(window_type="TYPE_APPLICATION", is_active=True)
        for element in elements:
            get = element.attrib.get
            edges = map(int, re.findall(r"-?\d+", get("bounds", "")))
            flags = ["checkable", "checked", "clickable", "enabled", "focusable", "scrollable", "selected"]
            window.tree.nodes.add(
                unique_id=elements.index(element),
                child_ids=[elements.index(child) for child in element],
                bounds_in_screen=dict(zip(["left", "top", "right", "bottom"], edges, strict=True)),
                text=get("text"),
                content_description=get("content-desc"),
                class_name=get("class"),
                package_name=get("package"),
                view_id_resource_name=get("resource-id"),
                is_visible_to_user=True,
                actions=[{"id": 2 if get("focused") == "true" else 1}],
                **{f"is_{flag}": get(flag) == "true" for flag in flags},
            )
        return forest

    def task_extras(self, latest_only: bool = True) -> dict[str, Any]:
        """The forwarder sends ten times a second. Sending just before each read leaves nothing to timing."""
        if self.forwarder:
            self.forwarder.SendForest(self.forest())
        return {}

    def reset(self) -> Any:
        return dm_env.restart({"pixels": np.zeros((1, 1, 3), np.uint8)})

    def step(self, action: Any) -> Any:
        return dm_env.transition(0.0, self.reset().observation)

    def stats(self) -> dict[str, Any]:
        return {"relaunch_count": 1}

    def action_spec(self) -> dict[str, Any]:
        return {}

    def close(self) -> None:
        pass


def main() -> None:
    sys.path.insert(0, "")
    from android_world.env.setup_device import setup
    from android_world.task_evals.utils import sqlite_test_utils

    serial, sys.argv = sys.argv[1], sys.argv[2:]
    database = Path(sqlite_test_utils.setup_test_db())
    emulator = Emulator(serial, {CALENDAR: database.read_bytes()})
    database.unlink()
    database.parent.rmdir()
    with (
        mock.patch.object(loader, "load", return_value=emulator),
        mock.patch.object(setup, "setup_apps"),
        mock.patch.object(a11y_grpc_wrapper, "_get_accessibility_forwarder_apk", return_value=b"apk"),
        # Its pauses for the forwarder to start.
        mock.patch.object(a11y_grpc_wrapper, "time"),
    ):
        runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
