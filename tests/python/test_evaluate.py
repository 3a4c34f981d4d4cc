"""Evaluation of Python's functions."""

import signal
import threading

import pytest
from support import FINISH, WAIT, play, program_json

import tapwright

SETTINGS = {"split": "template", "episodes": 12, "seed": 4}


def test_a_function_gets_the_program_s_report():
    theirs = program_json("eval", "--split", "template", "--episodes", 12, "--seed", 4)
    nano = tapwright.Policy()
    assert 0 < theirs["success_rate"] < 1
    for ours in [
        tapwright.evaluate("nano", **SETTINGS),
        tapwright.evaluate(nano, **SETTINGS),
        tapwright.evaluate(lambda turn: nano(turn), image_side=nano.image_side, **SETTINGS),
        tapwright.evaluate(lambda turn: nano(turn), image_side=nano.image_side, jobs=3, **SETTINGS),
    ]:
        assert ours | {"policy": None} == theirs | {"policy": None}


def test_a_function_runs_on_the_calling_thread():
    threads = set()
    tapwright.evaluate(lambda _: threads.add(threading.get_ident()) or FINISH, **SETTINGS)
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize("jobs", [1, 3])
def test_its_exception_is_raised_and_is_no_failure(jobs):
    with pytest.raises(ZeroDivisionError):
        tapwright.evaluate(lambda turn: 1 / 0 if turn.history else WAIT, jobs=jobs, **SETTINGS)
    with pytest.raises(TypeError, match="NoneType"):
        tapwright.evaluate(lambda _: None, jobs=jobs, **SETTINGS)


def test_ctrl_c_stops_it_and_a_second_call_resumes(tmp_path):
    calls = []
    # A shell starts its background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def policy(turn):
        calls.append(turn.task)
        if len(calls) == 6:
            signal.raise_signal(signal.SIGINT)
        return FINISH

    saved = {"out": tmp_path / "eval", "name": "quitter", **SETTINGS}
    with pytest.raises(KeyboardInterrupt):
        tapwright.evaluate(policy, **saved)
    assert len(calls) == 6
    assert tapwright.evaluate(policy, resume=True, **saved)["episodes"] == 12
    assert len(calls) == 13 and (tmp_path / "eval/report.html").is_file()


def test_a_function_is_scored_on_recorded_steps(tmp_path):
    env = tapwright.PhoneEnv(template="settings.switch")
    env.reset(seed=0)
    play(env)
    env.episode().save(tmp_path / "one.zip")
    answers = [step.answer for step in env.episode().steps]
    right = tapwright.evaluate(lambda turn: answers[len(turn.history)], data=tmp_path)
    wrong = tapwright.evaluate(lambda _: WAIT, data=tmp_path)
    assert (right["step_accuracy"], wrong["step_accuracy"]) == (1, 0)
