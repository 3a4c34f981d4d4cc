"""The OpenEnv server, with OpenEnv's own client and validator."""

import asyncio
import base64
import io
import subprocess
import sys
from pathlib import Path

import pytest
from openenv.core import GenericEnvClient
from PIL import Image
from support import FINISH, python_blocks, serving

import tapwright


@pytest.fixture(scope="module")
def url():
    with serving("--openenv-port", "0") as (url,):
        yield url


def test_the_validator_passes(url):
    run = subprocess.run([Path(sys.executable).with_name("openenv"), "validate", "--url", url], capture_output=True)
    assert run.returncode == 0 and b"Verdict: PASS" in run.stdout and b"FAIL" not in run.stdout


def test_the_guide_s_example_solves_its_task(url):
    names = {}
    exec(python_blocks("openenv.md")[0].replace("http://127.0.0.1:8000", url), names)
    assert names["result"].reward == 1 and names["result"].metadata["changes"]


def test_screenshots_and_messages_come_on_request(url):
    env = tapwright.PhoneEnv(template="contacts.add", screenshot=True)
    height, width, _ = env.reset(seed=3)[0]["screenshot"].shape
    with GenericEnvClient(base_url=url).sync() as client:
        seen = client.reset(seed=3, template="contacts.add", screenshot=True, messages=True).observation
        assert Image.open(io.BytesIO(base64.b64decode(seen["screenshot"]))).size == (width, height)
        assert seen["messages"] == env.turn.openai_messages()
        with pytest.raises(RuntimeError, match="contacts.add"):
            client.reset(template="contacts.ad")


def test_many_clients_play_at_once(url):
    async def play(seed):
        async with GenericEnvClient(base_url=url) as client:
            result = await client.reset(seed=seed)
            while not result.done:
                result = await client.step({"reply": (await client.state())["expert_reply"] if seed % 2 else FINISH})
            return result.reward

    async def play_all():
        return await asyncio.gather(*map(play, range(32)))

    assert asyncio.run(play_all()) == [0, 1] * 16
