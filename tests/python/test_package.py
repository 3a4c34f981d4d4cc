"""The package as a whole: its import, its types, its guide, and how it shares a process."""

import importlib.resources
import inspect
import subprocess
import sys
import threading

import pytest
from support import SAMPLES, SETTINGS, fresh_python, program, python_blocks

import tapwright


def test_it_has_the_program_s_version():
    assert program("--version").split() == ["tapwright", tapwright.__version__]


def test_importing_it_loads_no_heavy_package():
    heavy = "{'gymnasium', 'numpy', 'PIL', 'tqdm', 'torch'}"
    assert fresh_python(f"import sys, tapwright; print({heavy} & set(sys.modules))") == "set()"


@pytest.mark.parametrize("imports", ["gymnasium, tapwright", "tapwright, gymnasium", "tapwright.env, gymnasium"])
def test_gymnasium_knows_it_in_any_order_of_imports(imports):
    assert (
        fresh_python(f"import {imports}; print(gymnasium.make('tapwright/Phone-v0').reset(seed=1)[1]['seed'])") == "1"
    )


@pytest.mark.parametrize("extra", ["trl", "verl"])
def test_a_missing_extra_is_named(extra):
    with pytest.raises(ModuleNotFoundError, match=rf"\[{extra}\]"):
        importlib.import_module(f"tapwright.{extra}")


def test_the_stubs_agree_with_the_module(tmp_path):
    assert importlib.resources.files("tapwright").joinpath("py.typed").is_file()
    # PyO3 adds these two, and a type checker needs neither.
    (tmp_path / "allowed").write_text("tapwright._native.__all__\ntapwright._native.ReplayBuffer.__class_getitem__")
    command = [sys.executable, "-m", "mypy.stubtest", "tapwright._native", "--allowlist", "allowed"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 0, run.stdout


def test_every_public_name_has_a_docstring():
    for name in set(tapwright.__all__) - {"__version__"}:
        item = getattr(tapwright, name)
        assert item.__doc__, name
        for member in vars(item) if inspect.isclass(item) else []:
            value = getattr(item, member)
            if member[0] != "_" and (callable(value) or inspect.isdatadescriptor(value)):
                assert inspect.getdoc(value), f"{name}.{member}"


def test_the_guide_s_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "screen.xml").write_bytes(SETTINGS.read_bytes())
    (tmp_path / "screen.png").write_bytes((SAMPLES / "settings.png").read_bytes())
    names = {}
    for block in python_blocks("python.md"):
        exec(block, names)
    assert names["report"]["episodes"] == 20
    assert tapwright.read_episode("contact.zip").success


@pytest.mark.parametrize("work", ["prune", "step", "decide"])
def test_other_threads_run_meanwhile(work):
    env, nano, xml = tapwright.PhoneEnv(screenshot=True), tapwright.Policy(), SETTINGS.read_text()
    env.reset(seed=0)
    turn, twins = env.turn, [env.copy() for _ in range(500)]
    call = {
        "prune": lambda: tapwright.prune(xml),
        "step": lambda: twins.pop().step('do(action="Home")'),
        "decide": lambda: nano(turn),
    }[work]
    # The first call imports modules, and reading their files frees the GIL too.
    call()
    go, has_run = threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), has_run.append(True)))
    usual = sys.getswitchinterval()
    # The other thread now only runs if this one gives the GIL up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(call() and has_run for _ in range(499))
    finally:
        sys.setswitchinterval(usual)
        other.join()


def test_a_forked_process_can_do_all_that_its_parent_has_done():
    script = f"""
import multiprocessing, pathlib, tapwright
def work(_):
    envs = tapwright.PhoneVectorEnv(4, screenshot=True)
    envs.reset(seed=0)
    envs.step(envs.expert_replies())
    pruned = tapwright.prune_batch([pathlib.Path({str(SETTINGS)!r})] * 8)
    rate = tapwright.evaluate("nano", template="launcher.open", episodes=4)["success_rate"]
    return pruned, tapwright.Policy()(envs.envs[0].turn), rate
own = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map_async(work, range(2)).get(120) == [own, own])
"""
    assert fresh_python(script) == "True"
