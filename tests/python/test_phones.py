"""Phones over adb, through the same classes."""

import pytest
from support import FINISH, WAIT, play

import tapwright
from tapwright import PhoneEnv, PhoneVectorEnv

QUICK = {"settle": 0, "template": "settings.switch"}


def test_an_adb_phone_plays_as_the_simulator_does(lab):
    local = PhoneEnv(template="settings.switch")
    with PhoneEnv(phone=f"adb:{lab.serials[0]}", image_side=320, **QUICK) as env:
        observation, _ = env.reset(seed=3)
        assert observation["task"] == local.reset(seed=3)[0]["task"] and max(observation["screenshot"].shape) == 320
        with pytest.raises(tapwright.UsageError, match="only a simulated phone"):
            env.copy()
        ours, theirs = play(env), play(local)
        assert (ours[1], ours[4]["changes"]) == (1, theirs[4]["changes"])
        assert env.episode().steps[0].turn.screenshot is not None


def test_a_fault_raises_and_is_no_reward(lab):
    with PhoneEnv(phone=f"adb:{lab.serials[0]}", **QUICK) as env:
        env.reset(seed=3)
        lab.shell("sim fault no-injection")
        with pytest.raises(tapwright.PhoneFault):
            env.step('do(action="Tap", element=[10,10,20,20])')
        assert env.episode().score is None
        with pytest.raises(tapwright.UsageError, match="reset"):
            env.step(FINISH)
        lab.shell("sim mend")
        env.reset(seed=3)
        assert play(env)[1] == 1


def test_a_missing_phone_is_a_fault(lab):
    with pytest.raises(tapwright.PhoneFault, match="no-such-serial"):
        PhoneEnv(phone="adb:no-such-serial", **QUICK).reset()


def test_a_full_pool_refuses_at_once(lab):
    with PhoneEnv(phone="adb:all", **QUICK) as one, one.spawn() as two, one.spawn() as three:
        assert one.phones == 2
        one.reset(seed=1), two.reset(seed=2)
        with pytest.raises(tapwright.UsageError, match="all 2 phone"):
            three.reset(seed=3)
        two.step(FINISH)
        three.reset(seed=3)
        assert (play(one)[1], play(three)[1]) == (1, 1)
    with pytest.raises(tapwright.UsageError, match="only 2"):
        PhoneVectorEnv(3, phone="adb:all", **QUICK)


def test_one_phone_s_fault_keeps_the_others_steps(lab):
    envs = PhoneVectorEnv(2, phone="adb:all", **QUICK)
    envs.reset(seed=0)
    envs.step([WAIT, WAIT])
    lab.shell("sim fault no-injection")
    with pytest.raises(tapwright.PhoneFault) as raised:
        envs.step(['do(action="Back")'] * 2)
    assert sorted(type(it).__name__ for it in raised.value.results) == ["PhoneFault", "tuple"]
    envs.close()


def test_a_task_file_is_judged_by_its_checks(lab, tmp_path):
    tasks = tmp_path / "tasks.toml"
    tasks.write_text('[[task]]\nname = "sum"\n')
    with pytest.raises(tapwright.UsageError, match="instruction"):
        PhoneEnv(phone="adb:all", tasks=tasks)
    tasks.write_text('[[task]]\nname = "sum"\ninstruction = "What is 2 + 2?"\ncheck.answer = "4"\n')
    with PhoneEnv(phone="adb:all", tasks=tasks, settle=0) as env:
        assert env.reset()[0]["task"] == "What is 2 + 2?"
        with pytest.raises(tapwright.UsageError, match="expert"):
            env.expert_reply()
        _, reward, _, _, info = env.step('finish(message="5")')
        assert reward == 0 and "check.answer" in info["cause"]
        env.reset()
        assert env.step('finish(message="4")')[1] == 1
