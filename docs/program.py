"""Runs the program for the scripts that make the figures of results.md."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any


def tapwright(*arguments: object, one_core: bool = False) -> str:
    command = ["tapwright", *map(str, arguments)]
    env = os.environ | ({"RAYON_NUM_THREADS": "1"} if one_core else {})
    return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(record: Path, *arguments: object, one_core: bool = False) -> Any:
    """What a command prints with `--json`. `record` keeps it, so that a stopped script does not run it again."""
    if not record.exists():
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(tapwright(*arguments, "--json", one_core=one_core))
    return json.loads(record.read_text())
