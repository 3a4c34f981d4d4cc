"""The TRL adapters, driven by the real `GRPOTrainer` on the simulated phone."""

import copy
import json
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pytest
import torch
import trl_models as tiny
from datasets import Dataset
from support import python_blocks
from trl import GRPOTrainer
from trl_models import SEED, TEMPLATE

import tapwright
from tapwright.trl import Outcome, PhoneRollout, PhoneTools, make_dataset, phone_reward

pytestmark = pytest.mark.filterwarnings("ignore:You are using `(rollout_func|environment_factory)`")

FIRST_UPDATE, WARM_UP, _ = python_blocks("trl.md")


@pytest.fixture(scope="module")
def env() -> tapwright.PhoneEnv:
    return tapwright.PhoneEnv(template=TEMPLATE)


@pytest.fixture(scope="module")
def replier(env: tapwright.PhoneEnv) -> tuple[Any, Any]:
    """A model whose chat template has no tools, and its tokenizer."""
    chats = [tiny.reply_chat(env, actions) for actions in tiny.plays(env)]
    tokenizer = tiny.make_tokenizer("smollm2", chats)
    return tiny.warm_up(tiny.text_model(tokenizer), tokenizer, chats), tokenizer


@pytest.fixture(scope="module")
def caller(env: tapwright.PhoneEnv) -> tuple[Any, Any]:
    """A model that calls tools, and its tokenizer."""
    phone = PhoneTools(env)
    chats, tools = [tiny.tool_chat(phone, actions) for actions in tiny.plays(env)], tiny.tools_of(phone)
    tokenizer = tiny.make_tokenizer("qwen2_5", chats, tools)
    return tiny.warm_up(tiny.text_model(tokenizer), tokenizer, chats, tools), tokenizer


class Run:
    """A trainer on a copy of a model, which keeps the outcomes and rewards of each batch."""

    def __init__(self, model: tuple[Any, Any], args: Any, dataset: Any, **adapter: Any) -> None:
        self.before = model[0].state_dict()
        self.batches: list[list[tuple[Outcome, float]]] = []
        self.trainer = GRPOTrainer(
            copy.deepcopy(model[0]), self.reward, args, dataset, processing_class=model[1], **adapter
        )

    def reward(self, **batch: Any) -> list[float]:
        rewards = phone_reward(**batch)
        outcomes = batch.get("outcomes") or [phone.outcome for phone in batch["environments"]]
        self.batches.append(list(zip(outcomes, rewards, strict=True)))
        return rewards

    def changed(self) -> set[str]:
        after = self.trainer.model.state_dict()
        return {name for name, weight in self.before.items() if not torch.equal(weight, after[name])}

    def check_training(self, shortest: int) -> None:
        self.trainer.train()
        assert len(self.batches) == 2
        for batch in self.batches:
            assert len({reward for _, reward in batch}) > 1
            fewest = min(outcome.steps for outcome, _ in batch if outcome.success)
            for outcome, reward in batch:
                assert reward == pytest.approx(fewest / outcome.steps if outcome.success else 0)
        kinds = {(outcome.success, outcome.steps) for batch in self.batches for outcome, _ in batch}
        assert kinds >= {(True, shortest), (True, shortest + 1), (False, 1)}
        log = self.trainer.state.log_history[0]
        assert log["phone/success"] == pytest.approx(sum(it.success for it, _ in self.batches[0]) / 12)
        assert log["grad_norm"] > 0
        assert self.changed()


def scripted(trainer: GRPOTrainer, replies: Sequence[list[int]]) -> list[list[list[int]]]:
    """Answer as vLLM would, with `replies` in turn and a log-probability of -token. Returns the contexts it is given."""
    calls: list[list[list[int]]] = []

    def generate(contexts: list[list[int]], *_: Any) -> Any:
        reply = replies[len(calls) % len(replies)]
        calls.append(contexts)
        return [list(reply) for _ in contexts], [[-float(token) for token in reply] for _ in contexts], None

    trainer._generate_single_turn = generate
    return calls


def encoded(tokenizer: Any, actions: Sequence[Any]) -> list[list[int]]:
    return [tokenizer.encode(tapwright.format_action(action) + tiny.END) for action in actions]


def rollout_run(model: tuple[Any, Any], env: tapwright.PhoneEnv, folder: Path, **changes: Any) -> Run:
    return Run(model, tiny.config(folder, **changes), make_dataset(env, [SEED]), rollout_func=PhoneRollout(env))


def tool_run(model: tuple[Any, Any], env: tapwright.PhoneEnv, folder: Path, **changes: Any) -> Run:
    args = tiny.config(folder, max_completion_length=400, max_tool_calling_iterations=8, **changes)
    return Run(model, args, make_dataset(env, [SEED]), environment_factory=lambda: PhoneTools(env, model[1]))


def first_prompts(env: tapwright.PhoneEnv, count: int = 1) -> list[Any]:
    return [make_dataset(env, [SEED])[0]["prompt"]] * count


def test_rollouts_train_a_model(replier: Any, env: tapwright.PhoneEnv, tmp_path: Path) -> None:
    rollout_run(replier, env, tmp_path).check_training(len(tiny.expert_actions(env)))


def test_tools_train_a_model(caller: Any, env: tapwright.PhoneEnv, tmp_path: Path) -> None:
    tool_run(caller, env, tmp_path).check_training(len(tiny.expert_actions(env)))


def test_tools_train_a_vision_model_on_screenshots(tmp_path: Path) -> None:
    env = tapwright.PhoneEnv(template=TEMPLATE, screenshot=True, image_side=128)
    phone = PhoneTools(env, tiny.vision_processor(tiny.make_tokenizer("qwen3_vl", [])))
    chats, tools = [tiny.tool_chat(phone, actions) for actions in tiny.plays(env)], tiny.tools_of(phone)
    processor = tiny.vision_processor(tiny.make_tokenizer("qwen3_vl", chats, tools))
    model = tiny.warm_up(tiny.vision_model(processor.tokenizer), processor, chats, tools)
    run = tool_run((model, processor), env, tmp_path)
    run.check_training(len(tiny.expert_actions(env)))
    assert any("visual" in name for name in run.changed())
    # Each step was chosen with a screenshot in view.
    assert [len(images) for images in run.trainer._logs["images"]] == [it.steps for it, _ in run.batches[-1]]


@pytest.mark.parametrize("adapter", ["rollout", "tools"])
def test_evaluation_groups_by_row(adapter: str, request: Any, env: tapwright.PhoneEnv, tmp_path: Path) -> None:
    make, model = (rollout_run, "replier") if adapter == "rollout" else (tool_run, "caller")
    run = make(request.getfixturevalue(model), env, tmp_path, num_generations_eval=2, per_device_eval_batch_size=4)
    metrics = run.trainer.evaluate(make_dataset(env, [SEED, 7, 8]))
    seeds = [outcome.start[1] for batch in run.batches for outcome, _ in batch]
    assert seeds[::2] == seeds[1::2] and sorted(seeds[::2]) == [SEED, 7, 8]
    assert metrics["eval_phone/steps"] >= 1
    assert not run.changed()


def test_rollout_tokens_are_the_chat_template_s(replier: Any, env: tapwright.PhoneEnv, tmp_path: Path) -> None:
    tokenizer, trainer, actions = replier[1], rollout_run(replier, env, tmp_path).trainer, tiny.expert_actions(env)
    calls = scripted(trainer, encoded(tokenizer, actions))
    out = PhoneRollout(env)(first_prompts(env, 2), trainer)

    whole = tokenizer.encode(tokenizer.apply_chat_template(tiny.reply_chat(env, actions), tokenize=False).rstrip())
    prompt, completion, mask = out["prompt_ids"][1], out["completion_ids"][1], out["env_mask"][1]
    assert len(out["prompt_ids"]) == 2 and out["outcomes"][1].success
    assert prompt + completion == whole
    assert [0] * len(prompt) + mask == tiny.assistant_mask(tokenizer, whole)
    assert out["logprobs"][1] == [-token * sampled for token, sampled in zip(completion, mask, strict=True)]
    assert len(calls) == len(actions) and all(whole[: len(call[1])] == call[1] for call in calls)


def test_sampled_tokens_stay_and_an_open_turn_is_closed(replier: Any, env: Any, tmp_path: Path) -> None:
    tokenizer, trainer = replier[1], rollout_run(replier, env, tmp_path).trainer
    letters = [tokenizer.encode(letter)[0] for letter in "assistant"]
    assert letters != tokenizer.encode("assistant")
    scripted(trainer, [letters])
    out = PhoneRollout(env)(first_prompts(env), trainer)
    completion, mask = out["completion_ids"][0], out["env_mask"][0]
    assert [token for token, sampled in zip(completion, mask, strict=True) if sampled] == letters * 2
    assert (completion[len(letters)], mask[len(letters)]) == (tokenizer.eos_token_id, 0)
    assert "Your last reply did nothing" in tokenizer.decode(completion)
    assert out["outcomes"][0].ended == "unreadable"


def test_a_conversation_stays_within_max_tokens(replier: Any, env: tapwright.PhoneEnv, tmp_path: Path) -> None:
    trainer, actions = rollout_run(replier, env, tmp_path).trainer, tiny.expert_actions(env)

    def play(limit: int | None) -> tuple[dict[str, Any], list[Any]]:
        calls = scripted(trainer, encoded(replier[1], actions))
        return PhoneRollout(env, limit)(first_prompts(env), trainer), calls

    needs = [len(call[0]) + trainer.max_completion_length for call in play(None)[1]]
    assert play(needs[-1])[0]["outcomes"][0].success
    out, _ = play(needs[-1] - 1)
    assert out["outcomes"] == [Outcome((TEMPLATE, SEED, None), steps=len(actions) - 1)]
    assert out["env_mask"][0][-1] == 1
    with pytest.raises(tapwright.UsageError, match="no room for a reply"):
        play(needs[0] - 1)


def test_rollouts_wait_for_a_free_phone(replier: Any, env: Any, tmp_path: Path, monkeypatch: Any) -> None:
    trainer = rollout_run(replier, env, tmp_path).trainer
    calls = scripted(trainer, encoded(replier[1], tiny.expert_actions(env)))
    monkeypatch.setattr(tapwright.PhoneEnv, "phones", 2)
    out = PhoneRollout(env)(first_prompts(env, 5), trainer)
    assert [outcome.success for outcome in out["outcomes"]] == [True] * 5
    assert max(map(len, calls)) == 2


def test_a_group_may_span_processes(replier: Any, tmp_path: Path) -> None:
    for part in replier:
        part.save_pretrained(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, str(Path(__file__).with_name("trl_processes.py")), str(tmp_path)]
    ranks = [subprocess.Popen(command, env=os.environ | shared | {"RANK": it, "LOCAL_RANK": it}) for it in "01"]
    try:
        assert [rank.wait(timeout=180) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    quick, slow = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in "01")
    assert quick["rewards"] == [1.0]
    assert slow["rewards"] == [pytest.approx(quick["steps"] / slow["steps"])] != [1.0]
    assert quick["generations"] == slow["generations"] == slow["steps"]


@pytest.mark.parametrize("adapter", ["rollout", "tools"])
def test_one_fault_stops_the_update(adapter: str, request: Any, env: Any, tmp_path: Path, monkeypatch: Any) -> None:
    make, model = (rollout_run, "replier") if adapter == "rollout" else (tool_run, "caller")
    run = make(request.getfixturevalue(model), env, tmp_path)
    step, faults = tapwright.PhoneEnv.step, [tapwright.PhoneFault("the phone is offline")]

    def failing_once(self: tapwright.PhoneEnv, reply: str) -> Any:
        if faults:
            raise faults.pop()
        return step(self, reply)

    monkeypatch.setattr(tapwright.PhoneEnv, "step", failing_once)
    with pytest.raises(tapwright.PhoneFault, match="offline"):
        run.trainer.train()
    assert not run.batches and not run.changed()
    run.trainer.train()
    assert run.changed()


def test_tools_can_do_what_the_expert_does() -> None:
    env, used = tapwright.PhoneEnv(split="instance"), set()
    phone = PhoneTools(env)
    for template in env.templates:
        actions = tiny.expert_actions(env, template)
        phone.reset(template, SEED)
        for name, arguments in map(tiny.tool_call, actions):
            getattr(phone, name)(**arguments)
            used.add(name)
        assert (phone.outcome.success, phone.outcome.steps) == (True, len(actions)), template
    assert used >= {"tap", "long_press", "type_text", "swipe", "launch", "back", "finish"}


def test_tools_report_mistakes_and_stop_at_the_end(env: tapwright.PhoneEnv) -> None:
    phone = PhoneTools(env)
    phone.reset(TEMPLATE, SEED)
    with pytest.raises(tapwright.ReplyError):
        phone.tap([1, 2, 3])
    assert "did nothing" in phone.launch("No Such App")
    for tool in (phone.home, phone.enter, partial(phone.double_tap, [1, 1, 9, 9])):
        assert "Current app" in tool()
    assert phone.outcome == Outcome((TEMPLATE, SEED, None), steps=4)
    assert "over" in phone.take_over("I cannot.") and "over" in phone.back()
    assert (phone.outcome.ended, phone.outcome.steps, phone.outcome.score) == ("gave_up", 5, 0)


def test_rows_fix_the_start(env: tapwright.PhoneEnv) -> None:
    rows = make_dataset(env, range(2), languages=["en", "zh"])
    one, other = PhoneTools(env), PhoneTools(env)
    starts = [one.reset(**row) for row in rows]
    assert len(set(starts)) == 4
    assert [other.reset(**row) for row in reversed(rows)] == starts[::-1]
    with pytest.raises(tapwright.UsageError, match="empty"):
        make_dataset(env, [])


def test_spa_compares_only_episodes_of_one_start() -> None:
    played = [("a", 1.0, 2), ("b", 1.0, 8), ("a", 1.0, 4), ("b", 0.0, 0)]
    outcomes = [Outcome((template, 0, None), score, steps) for template, score, steps in played]
    reward = partial(phone_reward, outcomes=outcomes, log_metric=lambda *_: None, log_extra=lambda *_: None)
    assert reward() == [1, 1, 0.5, 0]
    assert reward(spa_alpha=0) == [1, 1, 1, 0]


def test_what_cannot_work_is_refused(replier: Any, env: tapwright.PhoneEnv, tmp_path: Path) -> None:
    seeing = tapwright.PhoneEnv(template=TEMPLATE, screenshot=True, image_side=128)
    with pytest.raises(tapwright.UsageError, match="no images from a rollout function"):
        rollout_run(replier, seeing, tmp_path).trainer.train()
    with pytest.raises(tapwright.UsageError, match="need a vision model"):
        PhoneTools(seeing, replier[1]).reset(TEMPLATE, SEED)
    rows = Dataset.from_list([{"prompt": [{"role": "user", "content": "Turn on Wi-Fi"}]}])
    with pytest.raises(tapwright.UsageError, match="make_dataset"):
        Run(replier, tiny.config(tmp_path), rows, rollout_func=PhoneRollout(env)).trainer.train()
    with pytest.raises(tapwright.UsageError, match="needs PhoneRollout"):
        Run(replier, tiny.config(tmp_path), rows).trainer.train()


def test_the_manual_s_first_update(tmp_path: Path, monkeypatch: Any) -> None:
    monkeypatch.chdir(tmp_path)
    code, names = FIRST_UPDATE, dict[str, Any]()
    assert len(code.splitlines()) < 30
    exec(code, names)
    assert names["trainer"].state.global_step == 1
    assert names["trainer"].state.log_history[0]["phone/steps"] >= 2


def test_the_manual_s_demonstrations_match_the_rollouts(replier: Any, tmp_path: Path) -> None:
    names = dict[str, Any]()
    exec(WARM_UP, names)
    env, chat, tokenizer = names["env"], names["demonstrations"][0]["messages"], replier[1]
    trainer = rollout_run(replier, env, tmp_path).trainer
    scripted(trainer, [tokenizer.encode(turn["content"] + tiny.END) for turn in chat[2::2]])
    out = PhoneRollout(env, 100_000)([make_dataset(env, [100])[0]["prompt"]], trainer)
    played = tokenizer.decode(out["prompt_ids"][0] + out["completion_ids"][0])
    assert played == tokenizer.apply_chat_template(chat, tokenize=False).rstrip()
    assert out["outcomes"][0].success
