"""Many simulated phones."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import data_equivalence
from support import FINISH, WAIT, fresh_python

import tapwright


@pytest.mark.parametrize("settings", [{}, {"image_side": 64}])
def test_it_does_what_gymnasium_s_own_vector_does(settings):
    ours = gymnasium.make_vec("tapwright/Phone-v0", 6, max_steps=7, **settings)
    theirs = gymnasium.make_vec("tapwright/Phone-v0", 6, "sync", max_steps=7, **settings)
    assert isinstance(ours, tapwright.PhoneVectorEnv) and ours.observation_space == theirs.observation_space
    assert data_equivalence(ours.reset(seed=10), theirs.reset(seed=10), exact=True)
    endings = set()
    for _ in range(30):
        replies = tuple(ours.expert_replies())
        step = ours.step(replies)
        assert data_equivalence(step, theirs.step(replies), exact=True)
        assert step[0] in ours.observation_space
        endings.update(step[4].get("ended", []))
    assert endings >= {"finished", "step_limit"}


def test_phones_with_one_seed_start_alike():
    envs = tapwright.PhoneVectorEnv(3)
    observations, _ = envs.reset(seed=[4, 4, 5], options={"template": "contacts.add"})
    assert observations["task"][0] == observations["task"][1] != observations["task"][2]
    assert envs.step([FINISH, WAIT, WAIT])[2].tolist() == [True, False, False]


def test_wrong_calls_are_refused():
    envs = tapwright.PhoneVectorEnv(2)
    with pytest.raises(tapwright.UsageError, match="reset"):
        envs.step([WAIT, WAIT])
    envs.reset(seed=0)
    for replies in ([WAIT], "ab"):
        with pytest.raises(tapwright.UsageError, match="each of the 2"):
            envs.step(replies)
    with pytest.raises(tapwright.UsageError, match="limit"):
        envs.step([FINISH, "x" * (2 << 20)])
    assert envs.step([FINISH, WAIT])[2].tolist() == [True, False]
    with pytest.raises(tapwright.UsageError, match="1 or more"):
        tapwright.PhoneVectorEnv(0)


def test_a_thousand_phones_take_under_a_gigabyte():
    script = """
import os, resource, sys, tapwright
if os.fork():  # On Linux a process inherits the peak of the one that has started it, and a fork does not.
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
envs = tapwright.PhoneVectorEnv(1000)
envs.reset(seed=0)
for _ in range(10):
    envs.step(envs.expert_replies())
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
    assert int(fresh_python(script)) < 1e9
