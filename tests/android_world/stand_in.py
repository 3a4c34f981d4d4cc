"""Runs the wrapper on a stand-in for AndroidWorld, which has what the wrapper uses and one task.

    python stand_in.py SERIAL WRAPPER [THE WRAPPER'S FLAGS]

`FOREST` is the screen's forest in Base64, and `ANSWER` the task's right answer.
"""

import base64
import os
import runpy
import subprocess
import sys
from types import SimpleNamespace
from typing import Annotated, Any

import fastapi

SERIAL = sys.argv.pop(1)


def adb(args: list[str], controller: object = None) -> str:
    return subprocess.check_output(["adb", "-s", SERIAL, *args], text=True)


class Env:
    interaction_cache = ""
    logical_screen_size = (1080, 2400)
    orientation = 0
    controller = SimpleNamespace(
        get_a11y_forest=lambda: SimpleNamespace(SerializeToString=lambda: base64.b64decode(os.environ["FOREST"]))
    )

    def reset(self, go_home: bool = False) -> None:
        if go_home:
            adb(["shell", "input keyevent KEYCODE_HOME"])
        self.interaction_cache = ""

    def hide_automation_ui(self) -> None:
        adb(["shell", "settings put system pointer_location 0"])


class Task:
    goal = "Say it"
    complexity = 0.45
    start_on_home_screen = True

    def is_successful(self, env: Env) -> bool:
        is_at_home = "launcher" in adb(["shell", "dumpsys window | grep mCurrentFocus"])
        return is_at_home and env.interaction_cache == os.environ["ANSWER"]


def initialize() -> None:
    """Some of AndroidWorld's set-ups leave an app open."""
    adb(["shell", "monkey -p com.android.settings 1"])


def main() -> None:
    app, env, suite = fastapi.FastAPI(), Env(), {"Ask": [Task()]}
    app.add_api_route("/suite/task_list", lambda: {"task_list": list(suite)})
    app.add_api_route("/suite/reinitialize", lambda: {"status": "success"})
    app.add_api_route("/task/initialize", initialize, methods=["POST"])
    app.add_api_route("/task/tear_down", lambda: {"status": "success"}, methods=["POST"])
    modules: dict[str, Any] = {
        "android_world": SimpleNamespace(suite_utils=SimpleNamespace(_allocate_step_budget=lambda it: int(10 * it))),
        "android_world.env": SimpleNamespace(adb_utils=SimpleNamespace(issue_generic_request=adb, check_ok=str)),
        "server.android_server": SimpleNamespace(
            app=app,
            AndroidEnv=Annotated[Any, fastapi.Depends(lambda: env)],
            AndroidSuite=Annotated[Any, fastapi.Depends(lambda: suite)],
        ),
    }
    sys.modules.update(modules)
    adb(["shell", "settings put system pointer_location 1"])
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
