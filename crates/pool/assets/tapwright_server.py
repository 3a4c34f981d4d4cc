"""AndroidWorld's server, with the routes that Tapwright needs to run the benchmark by its rules.

Run it from the root of AndroidWorld's repository, in place of `python3 -m server.android_server`.
`tapwright android-world` prints this file.
"""

import argparse
import base64
import contextlib
import secrets
import socket
import socketserver
import threading
from typing import Annotated, Any

import fastapi
import uvicorn
from android_world import suite_utils
from android_world.env import adb_utils
from server.android_server import AndroidEnv, AndroidSuite, app

# The version changes with the routes, so that Tapwright notices a copy from another release.
PREFIX = "/tapwright/v1"
MARK_FILE = "/data/local/tmp/tapwright-server"

# The routes are `async` like the server's own, so that no two of them use the device at once.


async def mark(env: AndroidEnv) -> dict[str, Any]:
    """Leaves a random word on the device, by which a client can tell that its adb reaches the same one."""
    word = secrets.token_hex(16)
    adb_utils.check_ok(adb_utils.issue_generic_request(["shell", f"echo {word} > {MARK_FILE}"], env.controller))
    return {"mark": word}


async def start(task_type: str, task_idx: int, env: AndroidEnv, suite: AndroidSuite) -> dict[str, Any]:
    """Does what AndroidWorld's runner and agents do between a task's set-up and its first step."""
    task = suite[task_type][task_idx]
    env.reset(go_home=task.start_on_home_screen)
    env.hide_automation_ui()
    return {"goal": task.goal, "max_steps": suite_utils._allocate_step_budget(task.complexity)}


async def screen(env: AndroidEnv) -> dict[str, Any]:
    """The latest accessibility forest. A `uiautomator dump` would unbind its forwarder."""
    forest = env.controller.get_a11y_forest()
    width, height = env.logical_screen_size
    encoded = base64.b64encode(forest.SerializeToString()).decode()
    return {"forest": encoded, "width": width, "height": height, "rotation": env.orientation}


async def score(
    task_type: str,
    task_idx: int,
    answer: Annotated[str, fastapi.Body(embed=True)],
    env: AndroidEnv,
    suite: AndroidSuite,
) -> dict[str, Any]:
    """Scores the task. The server's own `answer` action would also put the text into a shell command, unquoted."""
    env.interaction_cache = answer
    return {"score": float(suite[task_type][task_idx].is_successful(env))}


def forward(source: socket.socket, target: socket.socket) -> None:
    """Copies until `source` ends, and then ends `target`, which stops the copy in the other direction."""
    with contextlib.suppress(OSError):
        while chunk := source.recv(1 << 16):
            target.sendall(chunk)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def relay_adb(host: str, port: int, emulator_port: int) -> None:
    """The emulator listens on the container's loopback alone, where a published port does not reach it."""

    class Handler(socketserver.StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", emulator_port)) as emulator:
                emulator.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                threading.Thread(target=forward, args=(emulator, self.connection), daemon=True).start()
                forward(self.connection, emulator)

    class Relay(socketserver.ThreadingTCPServer):
        allow_reuse_address = daemon_threads = True

    # It has threads of its own, since the routes block the event loop.
    threading.Thread(target=Relay((host, port), Handler).serve_forever, daemon=True).start()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1", help="where to listen; in a container give 0.0.0.0")
    parser.add_argument("--port", type=int, default=5000, help="the server's port (default: 5000)")
    parser.add_argument("--adb-port", type=int, help="relay this port to the emulator, for `adb connect`")
    parser.add_argument("--emulator-port", type=int, default=5555, help="the emulator's adb port (default: 5555)")
    args = parser.parse_args()

    for method, route in [("POST", mark), ("POST", start), ("GET", screen), ("POST", score)]:
        app.add_api_route(f"{PREFIX}/{route.__name__}", route, methods=[method])
    if args.adb_port is not None:
        relay_adb(args.host, args.adb_port, args.emulator_port)
    uvicorn.run(app, host=args.host, port=args.port)


if __name__ == "__main__":
    main()
