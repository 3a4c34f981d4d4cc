"""What several test files need."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
SAMPLES = REPOSITORY / "www/public/samples"
SETTINGS = SAMPLES / "settings.xml"
PROFILES = ["general", "mobilerl", "autoglm", "qwen3vl", "qwen35", "guiowl", "maiui", "uitars"]
WAIT, FINISH = 'do(action="Wait")', "finish()"


def program(*arguments, code=0):
    run = subprocess.run([os.environ["TAPWRIGHT"], *map(str, arguments)], capture_output=True, text=True)
    assert run.returncode == code, run.stderr
    return run.stdout if code == 0 else run.stderr


def program_json(*arguments):
    return json.loads(program(*arguments, "--json"))


@contextmanager
def serving(*flags, lines=1):
    """The addresses that `tapwright sim serve` prints."""
    with subprocess.Popen([os.environ["TAPWRIGHT"], "sim", "serve", *flags], stdout=subprocess.PIPE, text=True) as it:
        try:
            yield [it.stdout.readline().strip() for _ in range(lines)]
        finally:
            it.kill()


def fresh_python(script):
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def play(env, policy=None):
    """Plays the episode to its end, by default as the expert. Gives the last step's five values."""
    while True:
        step = env.step(policy(env.turn) if policy else env.expert_reply())
        if step[2] or step[3]:
            return step
        assert step[1] == 0


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs" / page).read_text(), re.DOTALL)
