"""One simulated phone."""

import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import FINISH, PROFILES, REPOSITORY, WAIT, play, program, program_json

import tapwright
from tapwright import PhoneEnv


@pytest.mark.parametrize("settings", [{}, {"screenshot": True}, {"template": "contacts.add", "language": "zh"}])
def test_gymnasium_s_checker_has_nothing_to_say(settings):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("tapwright/Phone-v0", **settings).unwrapped)


def test_an_episode_is_the_program_s(tmp_path):
    env = PhoneEnv(template="contacts.add")
    observation, info = env.reset(seed=3)
    _, reward, terminated, truncated, last = play(env)
    program("run", "contacts.add", "--seed", 3, "--policy", "expert", "--out", tmp_path / "run.zip")
    theirs, ours = tapwright.read_episode(tmp_path / "run.zip"), env.episode()
    assert (observation["task"], info["template"], info["seed"]) == (theirs.task, "contacts.add", 3)
    assert (reward, terminated, truncated, last["ended"], last["cause"]) == (1, True, False, "finished", None)
    assert last["changes"] == theirs.changes != []
    assert [it.turn.xml for it in ours.steps] == [it.turn.xml for it in theirs.steps]


@pytest.mark.parametrize("split", ["instance", "template", "described"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_expert_s_replies_solve_the_templates(split, language):
    env = PhoneEnv(split=split, language=language)
    for seed, template in enumerate(env.templates[:: len(env.templates) // 100 + 1]):
        assert env.reset(seed=seed, options={"template": template})[1]["language"] == language
        assert play(env)[1] == 1, template


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("coordinates", ["thousandths", "image-pixels", "screen-pixels"])
def test_the_expert_writes_each_profile_s_replies(profile, coordinates):
    env = PhoneEnv(profile=profile, coordinates=coordinates, screenshot=True)
    for seed in range(3):
        env.reset(seed=seed)
        assert play(env)[1] == 1


def test_a_user_s_app_has_tasks():
    env = PhoneEnv(apps=REPOSITORY / "tests/stored/2/pantry.toml")
    assert env.templates and all(name.startswith("pantry.") for name in env.templates)
    env.reset(seed=0)
    assert play(env)[1] == 1


def test_nano_does_through_text_what_it_does_in_the_program():
    nano = tapwright.Policy("nano")
    for template, seed in [("contacts.add", 1), ("clock.add_alarm", 2), ("settings.switch", 3)]:
        env = PhoneEnv(template=template, image_side=nano.image_side)
        env.reset(seed=seed)
        info, theirs = play(env, nano)[4], program_json("run", template, "--seed", seed)
        assert info["success"] == theirs["success"]
        assert [it.decision["action"] for it in env.episode().steps] == [it["action"] for it in theirs["steps"]]


def test_a_failure_has_its_cause():
    env = PhoneEnv(template="contacts.add")
    env.reset(seed=3)
    _, reward, terminated, _, info = env.step(FINISH)
    assert (reward, terminated, info["success"], info["changes"], info["steps"]) == (0, True, False, [], 1)
    assert "contact" in info["cause"] and info["cause_kind"]


def test_the_step_limit_truncates():
    env = PhoneEnv(template="contacts.add", max_steps=2)
    env.reset(seed=3)
    _, reward, terminated, truncated, info = play(env)
    assert (reward, terminated, truncated, info["ended"], info["steps"]) == (0, False, True, "step_limit", 2)


def test_an_unreadable_reply_is_a_step_that_does_nothing():
    env = PhoneEnv(template="contacts.add")
    first, _ = env.reset(seed=3)
    observation, reward, terminated, _, info = env.step("__import__('os') \ud800")
    assert (observation, reward, terminated) == (first, 0, False) and info["unreadable"]
    assert play(env)[1] == 1


def test_a_screenshot_is_an_array_that_later_steps_leave_alone():
    env = PhoneEnv(template="contacts.add", image_side=320)
    pixels = env.reset(seed=3)[0]["screenshot"]
    kept = pixels.copy()
    assert pixels.dtype == np.uint8 and max(pixels.shape) == 320 and pixels.shape[2] == 3
    assert pixels.flags.c_contiguous and pixels.flags.writeable and len(np.unique(pixels)) > 20
    assert np.array_equal(pixels, env.turn.screenshot)
    assert not np.array_equal(env.step(env.expert_reply())[0]["screenshot"], kept)
    assert np.array_equal(pixels, kept)


@pytest.mark.parametrize("make_copy", [PhoneEnv.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_on_by_itself(make_copy):
    env = PhoneEnv(split="instance")
    for seed in range(20):
        env.reset(seed=seed)
        env.step(WAIT)
        twin, quitter = make_copy(env), make_copy(env)
        assert quitter.step('do(action="Take Over", message="No.")')[2]
        assert play(twin) == play(env)
        assert [it.turn.xml for it in twin.episode().steps] == [it.turn.xml for it in env.episode().steps]
        assert len(quitter.episode().steps) == 2


def test_a_seed_decides_the_later_resets_too():
    def starts(seed):
        env = PhoneEnv()
        return [(it["template"], it["seed"]) for it in [env.reset(seed=seed)[1], env.reset()[1], env.reset()[1]]]

    assert starts(5) == starts(np.int64(5)) != starts(6)
    assert len(set(starts(5) + starts(None) + starts(None))) == 9


def test_validation_has_other_tasks_than_training():
    seeds = [{PhoneEnv(validation=it).reset(seed=seed)[1]["seed"] for seed in range(10)} for it in (False, True)]
    assert len(seeds[0] | seeds[1]) == 20


@pytest.mark.parametrize(
    "settings, kind, words",
    [
        ({"template": "contacts.ad"}, tapwright.UsageError, "contacts.add"),
        ({"template": []}, tapwright.UsageError, "empty"),
        ({"templat": "contacts.add"}, TypeError, "templat"),
        ({"split": "all of it"}, tapwright.UsageError, "instance"),
        ({"language": "fr"}, tapwright.UsageError, "zh"),
        ({"max_steps": 0}, tapwright.UsageError, "max.steps"),
        ({"max_steps": -1}, tapwright.UsageError, "max_steps"),
        ({"image_side": 10**6}, tapwright.UsageError, "image_side"),
        ({"apps": "no/such/folder"}, tapwright.Error, "no/such/folder"),
    ],
)
def test_a_wrong_setting_is_named(settings, kind, words):
    with pytest.raises(kind, match=words):
        PhoneEnv(**settings)


def test_a_refused_call_loses_nothing():
    env = PhoneEnv(template="contacts.add")
    with pytest.raises(tapwright.UsageError, match="reset"):
        env.step(WAIT)
    env.reset(seed=3)
    for call in [
        lambda: env.reset(options={"template": "nothing"}),
        lambda: env.reset(seed=-1),
        lambda: env.step("x" * (2 << 20)),
    ]:
        with pytest.raises(tapwright.UsageError):
            call()
    with pytest.raises(TypeError):
        env.step(3)
    assert env.turn.history == [] and play(env)[1] == 1
    with pytest.raises(tapwright.UsageError, match="over"):
        env.step(WAIT)
    env.close()
    with pytest.raises(tapwright.UsageError, match="closed"):
        env.reset()
