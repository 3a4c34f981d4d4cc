"""Drives a simulated phone with uiautomator2's own client, and lets Tapwright read it through that client's server.

Usage: client.py SERIAL TAPWRIGHT
"""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import uiautomator2


def nodes(xml: str) -> list[str]:
    """The attributes of each node, in an order that does not depend on that of the windows."""
    return sorted(str(node.attrib) for node in ElementTree.fromstring(xml).iter("node"))


def main(serial: str, tapwright: str) -> None:
    phone = uiautomator2.connect(serial)
    assert "Killed" in phone.shell("uiautomator dump").output
    size = phone.info["displayWidth"], phone.info["displayHeight"]
    assert phone.window_size() == size == phone.screenshot().size

    phone.xpath('//*[@text="Settings"]').click()
    assert phone.info["currentPackageName"] == "com.android.settings"
    top = phone.dump_hierarchy()
    phone.swipe(0.5, 0.8, 0.5, 0.2)
    scrolled = phone.dump_hierarchy()
    assert scrolled != top
    assert "com.android.systemui" in scrolled
    assert "com.android.systemui" not in phone.dump_hierarchy(root_in_active=True)
    assert 0 < len(nodes(phone.dump_hierarchy(max_depth=1))) < len(nodes(scrolled))

    subprocess.run([tapwright, "capture", "--out", "screen"], check=True)
    assert nodes(Path("screen.xml").read_text(encoding="utf-8")) == nodes(scrolled)
    assert "Killed" in phone.shell("uiautomator dump").output, "Tapwright has stopped a server that is not its own"

    phone.press("home")
    assert phone.info["currentPackageName"] == "com.android.launcher3"
    phone.stop_uiautomator()
    assert "dumped to" in phone.shell("uiautomator dump").output


if __name__ == "__main__":
    main(*sys.argv[1:])
