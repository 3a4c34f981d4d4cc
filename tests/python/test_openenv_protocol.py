"""The OpenEnv server's limits and errors, over plain WebSockets. `trainers` tries it with OpenEnv's own client."""

import json
import urllib.error
import urllib.request

import pytest
from support import FINISH, program, serving
from websockets.sync.client import connect

import tapwright


@pytest.fixture(scope="module")
def url():
    with serving("--openenv-port", "0", "--template", "contacts.add", "--language", "zh") as (url,):
        yield url


def session(url):
    return connect(url.replace("http", "ws") + "/ws", proxy=None)


def ask(socket, kind, **data):
    socket.send(json.dumps({"type": kind, "data": data}))
    return json.loads(socket.recv(60))["data"]


def test_each_connection_has_a_phone_like_python_s(url):
    assert url.startswith("http://127.0.0.1:")
    env = tapwright.PhoneEnv(template="contacts.add", language="zh")
    expected, _ = env.reset(seed=3)
    with session(url) as one, session(url) as other:
        now = ask(one, "reset", seed=3)
        ask(other, "reset", seed=3)
        assert ask(other, "step", reply=FINISH)["reward"] == 0
        while not now["done"]:
            assert {key: now["observation"][key] for key in expected} == expected
            reply = ask(one, "state")["expert_reply"]
            now, expected = ask(one, "step", reply=reply), env.step(reply)[0]
    assert (now["reward"], now["metadata"]["changes"]) == (1, env.episode().changes)


def test_a_bad_message_gets_an_error_and_the_episode_goes_on(url):
    with session(url) as socket:
        assert "reset" in ask(socket, "step", reply=FINISH)["message"]
        ask(socket, "reset", seed=3)
        socket.send("{")
        assert json.loads(socket.recv(60))["data"]["code"] == "INVALID_JSON"
        assert ask(socket, "jump")["code"] == "UNKNOWN_TYPE"
        for kind, data, cause in [
            ("step", {}, "reply"),
            ("reset", {"sed": 1}, "sed"),
            ("reset", {"template": "contacts.ad"}, "contacts.add"),
        ]:
            error = ask(socket, kind, **data)
            assert error["code"] == "VALIDATION_ERROR" and cause in error["message"]
        assert ask(socket, "step", reply=FINISH)["metadata"]["steps"] == 1


def test_a_message_over_the_limit_ends_only_its_session(url):
    with session(url) as socket, session(url) as other:
        ask(socket, "reset", seed=3)
        assert ask(socket, "step", reply="x" * 1_000_000)["metadata"]["unreadable"]
        assert "too long" in ask(socket, "step", reply="x" * (1 << 20))["message"]
        assert not ask(other, "reset")["done"]


def test_a_connection_over_the_limit_is_refused_until_another_ends():
    with tapwright.OpenEnvServer(max_connections=1) as server:
        with session(server.url) as first:
            ask(first, "reset")
            with session(server.url) as second:
                assert json.loads(second.recv(60))["data"]["code"] == "CAPACITY_REACHED"
            first.send('{"type": "close"}')
            assert list(first) == []
        with session(server.url) as third:
            assert not ask(third, "reset")["done"]


@pytest.mark.parametrize("header", [{"Origin": "http://page.example"}, {"Host": "page.example"}])
def test_a_web_page_is_refused(url, header):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert json.load(direct.open(f"{url}/health")) == {"status": "healthy"}
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(urllib.request.Request(f"{url}/health", headers=header))


def test_wrong_flags_are_named(url):
    assert "cannot listen" in program("sim", "serve", "--openenv-port", url.rsplit(":", 1)[1], code=1)
    assert "--openenv-port" in program("sim", "serve", "--adb-port", 0, "--split", "template", code=2)
    assert "--adb-port" in program("sim", "serve", "--openenv-port", 0, "--count", 2, code=2)
