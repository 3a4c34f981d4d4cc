#!/usr/bin/env python3
"""Stands in for Android's `emulator`: its flags, its console, and a simulated phone on its adb port.

It works in $HOME. There it logs to `events`, and a file `crash-PORT` makes that emulator fail as it starts.
With a file `damaged-NAME`, that snapshot does not load.
"""

import argparse
import fcntl
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

AVD, SNAPSHOTS, TOKEN = "Pixel_6", ("default_boot", "clean"), "let-me-in"
HOME = Path.home()


def flags():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in ("avd", "snapshot", "gpu", "memory"):
        parser.add_argument(f"-{name}")
    parser.add_argument("-port", type=int, default=5554)
    switches = "list-avds read-only no-snapshot-save force-snapshot-load no-window no-audio no-boot-anim"
    for name in switches.split():
        parser.add_argument(f"-{name}", action="store_true")
    return parser.parse_args()


def log(port, event):
    with open(HOME / "events", "a") as events:
        print(event, port, os.getpid(), file=events)


def boot(port):
    """The phone is a child, as the real emulator's helpers are."""
    command = [os.environ["TAPWRIGHT"], "sim", "serve", "--adb-port", str(port + 1)]
    phone = subprocess.Popen(command, stdout=subprocess.PIPE)
    phone.stdout.readline()
    with open(HOME / "events", "a") as events:
        print("phone", port, phone.pid, file=events)
    return phone


def announce(port):
    request = f"host:emulator:{port + 1}"
    with socket.create_connection(("127.0.0.1", int(os.environ["ANDROID_ADB_SERVER_PORT"]))) as server:
        server.sendall(f"{len(request):04x}{request}".encode())


def answer(line, args):
    match line.split():
        case ["auth", token] if token == TOKEN:
            return "Android Console: type 'help' for a list of commands\r\nOK"
        case ["avd", "snapshot", "load", _] if args.read_only:
            return 'KO: Snapshot load is disabled because "-read-only" was specified'
        case ["avd", "snapshot", "load", name] if name in SNAPSHOTS:
            log(args.port, "load")
            return "OK"
        case ["avd", "snapshot", "load", _]:
            return "KO: snapshot does not exist"
    return "KO: unknown command, try 'help'"


def main():
    args = flags()
    if args.list_avds:
        return print(f"INFO    | Storing crashdata in: {HOME}\n{AVD}")
    log(args.port, "start")
    if args.avd != AVD or args.port % 2 or (HOME / f"crash-{args.port}").exists():
        sys.exit("INFO    | Android emulator\nERROR   | x86_64 emulation currently requires hardware acceleration!")
    if (HOME / f"damaged-{args.snapshot}").exists():
        if args.force_snapshot_load:
            sys.exit(f"ERROR   | Failed to load snapshot '{args.snapshot}'")
        args.snapshot = None
    lock = os.open(HOME / "avd.lock", os.O_CREAT)
    try:
        fcntl.flock(lock, (fcntl.LOCK_SH if args.read_only else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit("ERROR   | Running multiple emulators with the same AVD needs the -read-only flag.")
    (HOME / ".emulator_console_auth_token").write_text(TOKEN)
    console = socket.create_server(("127.0.0.1", args.port))
    time.sleep(0.3)
    log(args.port, f"booted-from-{args.snapshot}")
    boot(args.port)
    # A real one does so always. Those of a pool do not, as if the server had missed it.
    if not args.read_only:
        announce(args.port)

    while True:
        with console.accept()[0] as connection, connection.makefile("r") as lines:
            banner = ["Android Console: Authentication required", "Android Console: type 'auth <auth_token>'"]
            banner += ["Android Console: you can find your <auth_token> in", f"'{HOME}'", "OK", ""]
            connection.sendall("\r\n".join(banner).encode())
            for line in lines:
                connection.sendall(f"{answer(line, args)}\r\n".encode())


main()
