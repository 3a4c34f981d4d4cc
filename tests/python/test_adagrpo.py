"""SPA, advantages, AdaPR and FCF, on numbers worked out by hand."""

import math
import pickle

import numpy as np
import pytest
from support import REPOSITORY

import tapwright


def test_spa_pays_less_for_a_slower_success():
    assert tapwright.spa_rewards([1, 1, 0], [4, 8, 1]) == [1, 0.5, 0]
    assert tapwright.spa_rewards(np.array([1.0, 1.0, 0.0]), np.array([4, 8, 1]), alpha=0.5) == [1, 0.75, 0]
    assert tapwright.spa_rewards([0, 0], [3, 5]) == [0, 0]


def test_advantages_use_the_population_s_deviation():
    assert tapwright.group_advantages([1, 0, 0, 0]) == pytest.approx([3**0.5] + [-(3**-0.5)] * 3)
    assert tapwright.group_advantages([0.1] * 3) == [0, 0, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda: tapwright.spa_rewards([1], [1, 2]),
        lambda: tapwright.spa_rewards([2], [1]),
        lambda: tapwright.group_advantages([math.nan]),
        lambda: tapwright.ReplayBuffer(kappa=2),
        lambda: tapwright.Curriculum(["a", "a"]),
        lambda: tapwright.Curriculum(["a"]).record("b", True),
    ],
)
def test_wrong_numbers_are_refused(call):
    with pytest.raises(tapwright.UsageError):
        call()


def test_the_best_trajectory_is_replayed_twice_and_negatives_are_pruned():
    buffer = tapwright.ReplayBuffer()
    mixed = buffer.mix([(3.0, "best"), (-1.0, "a"), (-1.0, "b"), (-1.0, "c")])
    assert sorted(advantage for advantage, _ in mixed) == [-1, -1, 3] and len(buffer) == 1
    assert [(3.0, "best") in buffer.mix([(-1.0, "d")] * 4) for _ in range(3)] == [True, True, False]


def end_epoch(curriculum):
    curriculum.record("easy", True)
    curriculum.record("hard", False)
    curriculum.end_epoch()
    return curriculum.status("hard")


def test_a_task_that_keeps_failing_cools_down_and_is_removed():
    curriculum = tapwright.Curriculum(["easy", "hard"])
    assert [end_epoch(curriculum) for _ in range(2)] == ["active", "cooldown"]
    assert curriculum.weight("hard") == pytest.approx(math.exp(-2))
    assert [end_epoch(curriculum) for _ in range(3)] == ["cooldown", "cooldown", "removed"]
    assert curriculum.sample_epoch(3) == ["easy"] * 3


def used_states():
    buffer, curriculum = tapwright.ReplayBuffer(kappa=0.5, gamma=0.5, seed=1), tapwright.Curriculum(["easy", "hard"])
    buffer.mix([(float(index), f"episode {index}") for index in range(-4, 12)])
    end_epoch(curriculum), end_epoch(curriculum), curriculum.sample_epoch()
    curriculum.record("hard", True)
    return buffer, curriculum


def next_draws(buffer, curriculum):
    drawn = curriculum.sample_epoch(20)
    curriculum.end_epoch()
    return buffer.mix([(-1.0, "new")] * 8), drawn, curriculum.status("hard")


def test_a_pickled_state_goes_on_as_the_original_does():
    assert next_draws(*pickle.loads(pickle.dumps(used_states()))) == next_draws(*used_states())


def test_a_state_that_a_release_has_pickled_opens():
    buffer, curriculum = pickle.loads((REPOSITORY / "tests/stored/2/adagrpo.pickle").read_bytes())
    assert (len(buffer), curriculum.tasks, curriculum.status("hard")) == (8, ["easy", "hard"], "cooldown")
    assert next_draws(buffer, curriculum) == next_draws(*used_states())
