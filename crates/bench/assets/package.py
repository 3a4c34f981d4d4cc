"""Does through the Python package what `tapwright bench python` does natively.

Its one argument is a JSON file of dumps. The first line that it prints has the episodes that the expert plays. Then
each line of input names some work, and it prints the seconds that this took, or the bytes for "memory".
"""

import json
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium

import tapwright

PHONES, STEPS, IMAGE_SIDE = 64, 40, 640
# The peak of a fresh process that has 1,000 phones, each of which has played for 50 steps.
MEMORY = """
import os, resource, sys, tapwright
if os.fork():  # On Linux a process inherits the peak of the one that has started it, and a fork does not.
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
phones = tapwright.PhoneVectorEnv(1000)
phones.reset(seed=0)
for _ in range(50):
    phones.step(phones.expert_replies())
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
IMPORT = "import time; start = time.perf_counter(); import tapwright; print(time.perf_counter() - start)"


def record() -> tuple[list[list[str]], list[dict[str, Any]]]:
    """Each phone's replies, with an empty one for each reset, and the same as episodes."""
    env = tapwright.PhoneEnv()
    replies: list[list[str]] = []
    episodes: list[dict[str, Any]] = []
    for seed in range(PHONES):
        replies.append([])
        episodes.append({**env.reset(seed=seed)[1], "replies": []})
        is_over = False
        for _ in range(STEPS):
            replies[-1].append("" if is_over else env.expert_reply())
            if is_over:
                episodes.append({**env.reset()[1], "replies": []})
                is_over = False
            else:
                episodes[-1]["replies"].append(replies[-1][-1])
                is_over = any(env.step(replies[-1][-1])[2:4])
    return replies, episodes


def play_one(env: gymnasium.Env[Any, str], replies: list[list[str]]) -> None:
    for seed, own in enumerate(replies):
        env.reset(seed=seed)
        for reply in own:
            env.step(reply) if reply else env.reset()


def play_all(envs: gymnasium.vector.VectorEnv[Any, Any, Any], replies: list[list[str]]) -> None:
    envs.reset(seed=0)
    for batch in zip(*replies, strict=True):
        envs.step(batch)


def main() -> None:
    warnings.simplefilter("ignore", tapwright.DumpWarning)
    dumps = json.loads(Path(sys.argv[1]).read_bytes())
    replies, episodes = record()
    jobs: dict[str, Callable[[], object]] = {
        "prune": lambda: [tapwright.prune(dump, "compact") for dump in dumps],
        "batch": lambda: tapwright.prune_batch(dumps, "compact"),
    }
    for name, side in [("xml", None), ("pixels", IMAGE_SIDE)]:
        jobs[f"one {name}"] = partial(play_one, gymnasium.make("tapwright/Phone-v0", image_side=side), replies)
        jobs[f"all {name}"] = partial(
            play_all, gymnasium.make_vec("tapwright/Phone-v0", PHONES, image_side=side), replies
        )
    print(json.dumps({"phones": PHONES, "image_side": IMAGE_SIDE, "episodes": episodes}), flush=True)
    for line in map(str.strip, sys.stdin):
        if script := {"memory": MEMORY, "import": IMPORT}.get(line):
            print(float(subprocess.check_output([sys.executable, "-c", script])), flush=True)
            continue
        start = time.perf_counter()
        jobs[line]()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
