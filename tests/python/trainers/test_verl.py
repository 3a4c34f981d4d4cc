"""The verl adapter, under verl's own config, loaders, workers, queue and training loop."""

import json
import math
import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

# Ray reads these when it is imported. The first keeps it on loopback.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0", HF_HUB_OFFLINE="1")

import pytest
import ray
import torch
import transfer_queue as tq
from hydra import compose, initialize_config_module
from omegaconf import DictConfig
from support import REPOSITORY
from transformers import AutoModelForImageTextToText, Qwen2Config
from verl.trainer.ppo.core_algos import compute_policy_loss_vanilla
from verl.trainer.ppo.v1.trainer_base import TRAINER_REGISTRY, PPOTrainer
from verl.utils.config import omega_conf_to_dataclass
from verl.utils.dataset.dataloader import create_custom_dataloaders
from verl.utils.dataset.rl_dataset import collate_fn
from verl.utils.tracking import Tracking
from verl.workers.rollout.router import get_router_handle
from verl_rig import LocalManager, Server, Update, set_up_without_gpus

from tapwright import PhoneEnv, PhoneFault, TaskFault, UsageError, VerdictFault
from tapwright.verl.trainer import PhoneRunner, PhoneTrainer, check_config

QWEN = REPOSITORY / "tests/vlm/qwen"
# Their instructions name what the seed drew, by which the server tells tasks apart.
NOTE, CONTACT, ALARM = "notes.delete", "contacts.open", "clock.delete_alarm"
SMALL = [
    "data.train_batch_size=2",
    "tapwright.fcf.draws_per_epoch=1",
    "tapwright.validation_episodes=2",
    "actor_rollout_ref.rollout.n=4",
    "trainer.total_training_steps=1",
    "trainer.val_before_train=false",
    "trainer.test_freq=-1",
    "trainer.save_freq=-1",
    "trainer.v1.sampler.poll_interval=0.05",
    "transfer_queue.backend.SimpleStorage.num_data_storage_units=1",
]


def configure(*overrides: str) -> DictConfig:
    with initialize_config_module("tapwright.verl", version_base=None):
        return compose("paper", list(overrides))


def loaders(*overrides: str) -> tuple[Any, Any]:
    config = configure(*overrides)
    made = create_custom_dataloaders(config, trainer_mode="sync", tokenizer=None, processor=None, collate_fn=collate_fn)
    return made[0], made[1]


def tasks_of(batch: dict[str, Any]) -> list[tuple[str, int]]:
    return list(zip(batch["template"], batch["seed"], strict=True))


def play(loader: Any, batches: int, solved: set[str]) -> list[list[tuple[str, int]]]:
    drawn = []
    for batch in islice(loader, batches):
        drawn.append(tasks_of(batch))
        loader.record([(template, template in solved) for template in batch["template"]])
    return drawn


def test_the_config_passes_verl_s_checks_and_has_the_settings_of_the_paper_preset() -> None:
    config = configure()
    check_config(config)
    preset = pytest.importorskip("tomllib").loads((REPOSITORY / "crates/engine/presets/paper.toml").read_text())
    ours, rl = config.tapwright, preset["rl"]
    actor, rollout = (omega_conf_to_dataclass(config.actor_rollout_ref[it]) for it in ("actor", "rollout"))
    assert f"hf:{config.actor_rollout_ref.model.path}" == preset["start"]
    assert all(ours.env[key] == preset["model"][key] for key in ("profile", "coordinates", "max_pixels"))
    assert rollout.prompt_length == preset["model"]["max_prompt_tokens"]
    assert rollout.max_model_len == actor.ppo_max_token_len_per_gpu == rollout.prompt_length + rollout.response_length
    assert actor.use_kl_loss and actor.clip_ratio_low == actor.clip_ratio_high
    same = {
        "iterations": config.trainer.total_training_steps,
        "groups": config.data.train_batch_size,
        "group_size": rollout.n,
        "max_steps": ours.env.max_steps,
        "temperature": rollout.temperature,
        "updates": config.data.train_batch_size // actor.ppo_mini_batch_size * actor.ppo_epochs,
        "clip": actor.clip_ratio_high,
        "kl": actor.kl_loss_coef,
        "learning_rate": actor.optim.lr,
        "gradient_limit": actor.optim.clip_grad,
        "validate_every": config.trainer.test_freq,
        "spa": dict(ours.spa),
        "fcf": {"failures": ours.fcf.failures, "cooldown": ours.fcf.cooldown},
    }
    assert same == {key: rl[key] for key in same}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("trainer.v1.trainer_mode=colocate_async", "trainer_mode must be sync"),
        ("algorithm.filter_groups.enable=true", "FCF must see every group"),
        ("algorithm.adv_estimator=rloo", "adv_estimator must be grpo"),
        ("tapwright.env.phone=adb", "num_workers must be 1"),
        ("actor_rollout_ref.actor.ppo_mini_batch_size=5", "must divide"),
    ],
)
def test_settings_that_would_train_wrongly_are_refused(override: str, message: str) -> None:
    with pytest.raises(UsageError, match=message):
        check_config(configure(override))


def test_the_command_finds_its_config_from_any_folder(tmp_path: Path) -> None:
    command = [sys.executable, "-m", "tapwright.verl", "trainer.nnodes=2", "algorithm.adv_estimator=gae"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1
    assert "adv_estimator must be grpo" in done.stderr


def test_an_epoch_is_whole_batches_that_hold_every_template() -> None:
    loader, _ = loaders("tapwright.env.template=notes", "tapwright.fcf.draws_per_epoch=3")
    batches = math.ceil(3 * len(loader.templates) / 16)
    drawn = play(loader, batches - 1, set())
    assert loader.epochs == 0
    drawn += play(loader, 1, set())
    assert loader.epochs == 1
    tasks = [task for batch in drawn for task in batch]
    assert len(set(tasks)) == 16 * batches > 3 * len(loader.templates)
    counts = Counter(template for template, _ in tasks)
    assert {counts[template] for template in loader.templates} <= {3, 4, 5}
    assert all(seed < 2**48 for _, seed in tasks)


def test_a_failing_template_is_drawn_less_and_then_never() -> None:
    loader, _ = loaders(f"tapwright.env.template=[{NOTE},{CONTACT}]", "data.train_batch_size=64")
    counts = [sum(template == NOTE for template, _ in batch) for batch in play(loader, 7, {CONTACT})]
    assert min(counts[:2]) >= 31 and 0 < counts[2] < 16 and counts[5:] == [0, 0]
    # With nothing left to draw, the loader ends, and verl with it.
    assert len(play(loader, 20, set())) == 5


def test_validation_is_the_same_tasks_each_time_on_validation_seeds() -> None:
    _, loader = loaders("tapwright.env.template=notes", "data.val_batch_size=50")
    first, second = ([task for batch in loader for task in tasks_of(batch)] for _ in range(2))
    assert first == second and len(set(first)) == 116
    assert {template for template, _ in first} == set(loader.templates)
    assert {seed >> 48 for _, seed in first} == {1}


def test_a_checkpoint_of_other_templates_is_refused() -> None:
    state = loaders("tapwright.env.template=notes")[0].state_dict()
    with pytest.raises(UsageError, match="other templates"):
        loaders("tapwright.env.template=clock")[0].load_state_dict(state)


@pytest.fixture(scope="module")
def cluster() -> Iterator[tuple[Any, Any]]:
    """A local Ray with the stand-in server behind verl's router."""
    with pytest.MonkeyPatch.context() as patch:
        # Even with the dashboard and statistics off, that process asks the clouds' metadata addresses where it runs.
        patch.setattr("ray._private.services.start_api_server", lambda *_, **__: ("", None))
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        patch.setenv("OMP_NUM_THREADS", "1")
        ray.init("local", num_cpus=6, num_gpus=0, include_dashboard=False, object_store_memory=200_000_000)
        try:
            server = ray.remote(Server).options(name="server").remote()
            yield server, get_router_handle({"server": server})
        finally:
            tq.close()
            ray.shutdown()


@pytest.fixture(scope="module")
def text_model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A model's folder with no image processor, whose chat template takes only strings."""
    folder = tmp_path_factory.mktemp("text")
    Qwen2Config(architectures=["Qwen2ForCausalLM"]).save_pretrained(folder)
    shutil.copy(QWEN / "tokenizer.json", folder)
    template = (
        "{% for it in messages %}{{ '<|im_start|>' + it.role + '\n' + it.content + '<|im_end|>' }}{% endfor %}"
        "{{ '<|im_start|>assistant\n' }}"
    )
    settings = {"tokenizer_class": "TokenizersBackend", "eos_token": "<|im_end|>", "chat_template": template}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder


class Runs:
    """Runs verl's training loop on the templates of a script for `Server`, and keeps what it logs."""

    def __init__(self, server: Any, overrides: list[str]) -> None:
        self.server, self.overrides = server, overrides
        self.logs: list[dict[str, float]] = []

    def prepare(self, script: dict[str, list[str]], *overrides: str) -> DictConfig:
        config = configure(*self.overrides, f"tapwright.env.template=[{','.join(script)}]", *overrides)
        check_config(config)
        ray.get(self.server.start.remote(config, script))
        return config

    def train(self, script: dict[str, list[str]], *overrides: str) -> list[Update]:
        config = self.prepare(script, *overrides)
        tq.init(config.transfer_queue)
        self.trainer = PhoneTrainer(config)
        self.trainer.init()
        self.trainer.fit(LocalManager.create(config=config, llm_client=self.trainer.get_llm_client()))
        return list(self.trainer.actor_rollout_wg.updates)


@pytest.fixture
def runs(cluster: tuple[Any, Any], text_model: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Runs:
    server, router = cluster
    text = [f"actor_rollout_ref.model.path={text_model}", "tapwright.env.screenshot=false"]
    runs = Runs(server, [*SMALL, *text, f"trainer.default_local_dir={tmp_path}"])
    monkeypatch.setattr(PPOTrainer, "_setup", lambda trainer: set_up_without_gpus(trainer, router))
    monkeypatch.setattr(Tracking, "log", lambda _, data, step: runs.logs.append(data))
    return runs


def groups_of(update: Update) -> dict[str, list[list[int]]]:
    """The episodes of each template, shortest first."""
    groups: dict[str, list[list[int]]] = {}
    for rows in sorted(update.episodes(), key=len):
        groups.setdefault(update.data["template"][rows[0]], []).append(rows)
    return groups


def break_steps(monkeypatch: pytest.MonkeyPatch, fault: Callable[[str], Exception | None]) -> None:
    """Makes the phones of this process raise `fault(template)` in place of an episode's last step."""
    reset, step, templates = PhoneEnv.reset, PhoneEnv.step, {}

    def noting_reset(env: PhoneEnv, **kwargs: Any) -> Any:
        templates[id(env)] = kwargs["options"]["template"]
        return reset(env, **kwargs)

    def breaking_step(env: PhoneEnv, reply: str) -> Any:
        result = step(env, reply)
        if (result[2] or result[3]) and (error := fault(templates[id(env)])):
            raise error
        return result

    monkeypatch.setattr(PhoneEnv, "reset", noting_reset)
    monkeypatch.setattr(PhoneEnv, "step", breaking_step)


def test_one_update_follows_the_paper_s_objective_with_spa(runs: Runs) -> None:
    [update] = runs.train({NOTE: ["solve", "dawdle", "give up", "give up"], CONTACT: ["solve"]})
    groups, data = groups_of(update), update.data
    shortest = len(groups[NOTE][2])
    assert [len(rows) for rows in groups[NOTE]] == [1, 1, shortest, shortest + 2]
    rewards = [0.0, 0.0, 1.0, shortest / (shortest + 2)]
    advantages = [(reward - fmean(rewards)) / pstdev(rewards) for reward in rewards]

    # The gradient of verl's own loss at each reply: -1/8 for the episodes, 1/T for the steps, times the advantage.
    padded = data.select("response_mask", "old_log_probs", "advantages").to_padded_tensor()
    log_probs = padded["old_log_probs"].clone().requires_grad_()
    actor = omega_conf_to_dataclass(runs.trainer.config.actor_rollout_ref.actor)
    actor.global_batch_info["global_batch_size"] = update.batch.extra_info["global_batch_size"]
    inputs = (padded["old_log_probs"], log_probs, padded["advantages"], padded["response_mask"])
    compute_policy_loss_vanilla(*inputs, actor.loss_agg_mode, actor)[0].backward()
    episodes = zip(groups[NOTE] + groups[CONTACT], rewards + [1.0] * 4, advantages + [0.0] * 4, strict=True)
    for rows, reward, advantage in episodes:
        for row in rows:
            assert data["rm_scores"][row].sum().item() == pytest.approx(reward)
            assert log_probs.grad[row].sum().item() == pytest.approx(-advantage / 8 / len(rows), rel=1e-4)

    assert update.batch.extra_info["mini_batch_size"] == len(update.batch) > sum(map(len, update.episodes()))
    assert len(update.batch) % 3 == 0
    assert (runs.logs[0]["tapwright/success"], runs.logs[0]["tapwright/lost_episodes"]) == (0.75, 0)


def test_samples_with_screenshots_fit_the_limit_and_the_model(runs: Runs) -> None:
    vision = [f"actor_rollout_ref.model.path={QWEN}", "tapwright.env.screenshot=true", "tapwright.env.max_pixels=90000"]
    small = ["data.train_batch_size=1", "actor_rollout_ref.rollout.n=1", "trainer.resume_mode=disable"]
    [free] = runs.train({CONTACT: ["dawdle"]}, *vision, *small)
    limit = max(len(it) for it in free.data["prompts"]) - 1
    [update] = runs.train({CONTACT: ["dawdle"]}, *vision, *small, f"data.max_prompt_length={limit}")
    [rows] = update.episodes()
    assert len(rows) == len(free.episodes()[0])
    assert max(len(it) for it in update.data["prompts"]) <= limit
    images = [update.data["multi_modal_inputs"][row] for row in rows]
    assert [len(it["image_grid_thw"]) for it in images[:2]] == [1, 2]
    # The folder's own limit is 70,560 pixels.
    assert 70_560 < images[0]["image_grid_thw"].prod() * 14 * 14 <= 90_000

    # The model refuses image tokens that do not match the pixels.
    ids = update.data["input_ids"][rows[1]]
    with torch.no_grad():
        logits = AutoModelForImageTextToText.from_pretrained(QWEN)(
            input_ids=ids[None],
            position_ids=update.data["position_ids"][rows[1]][:, None],
            pixel_values=images[1]["pixel_values"],
            image_grid_thw=images[1]["image_grid_thw"],
        ).logits
    assert logits.shape[1] == len(ids) and logits.isfinite().all()


def test_a_cut_off_reply_is_a_failure_and_an_aborted_one_is_left_out(runs: Runs) -> None:
    script = {NOTE: ["solve", "ramble"], CONTACT: ["solve", "abort", "abort", "abort"]}
    [update] = runs.train(script, "data.max_response_length=300", "actor_rollout_ref.actor.ppo_mini_batch_size=1")
    groups, data = groups_of(update), update.data
    rambling = [row for rows in groups[NOTE][:2] for row in rows]
    assert [len(data["responses"][row]) for row in rambling] == [300] * 4
    assert all((data["advantages"][row] < 0).all() for row in rambling)
    [survivor] = groups[CONTACT]
    assert all(data["rm_scores"][row].sum() == 1 and not data["advantages"][row].any() for row in survivor)
    assert runs.logs[0]["tapwright/lost_episodes"] == 3
    assert update.batch.extra_info["mini_batch_size"] * 2 == len(update.batch)


def test_a_passing_fault_is_played_again(runs: Runs, monkeypatch: pytest.MonkeyPatch) -> None:
    faults = iter([PhoneFault("offline"), VerdictFault("no answer")])
    break_steps(monkeypatch, lambda _: next(faults, None))
    [update] = runs.train({NOTE: ["solve"]}, "data.train_batch_size=1", "actor_rollout_ref.rollout.n=1")
    assert next(faults, None) is None
    [rows] = update.episodes()
    assert [update.data["num_turns"][row] for row in rows] == list(range(1, len(rows) + 1))
    assert (runs.logs[0]["tapwright/success"], runs.logs[0]["tapwright/lost_episodes"]) == (1, 0)


@pytest.mark.parametrize(("fault", "attempts"), [(PhoneFault, 3), (TaskFault, 1)])
def test_a_lasting_fault_is_no_failure_for_training_fcf_or_validation(
    runs: Runs, monkeypatch: pytest.MonkeyPatch, fault: type[Exception], attempts: int
) -> None:
    played: list[str] = []

    def break_notes(template: str) -> Exception | None:
        played.append(template)
        return fault("broken") if template == NOTE else None

    break_steps(monkeypatch, break_notes)
    settings = ["data.train_batch_size=3", "actor_rollout_ref.rollout.n=1", "tapwright.fcf.failures=1"]
    validation = ["trainer.test_freq=1", "tapwright.validation_episodes=3"]
    [update] = runs.train({NOTE: ["solve"], CONTACT: ["solve"], ALARM: ["give up"]}, *settings, *validation)
    assert played.count(NOTE) == 2 * attempts
    assert set(groups_of(update)) == {CONTACT, ALARM}
    curriculum = runs.trainer.loader.curriculum
    assert [curriculum.status(it) for it in (NOTE, CONTACT, ALARM)] == ["active", "active", "cooldown"]
    assert runs.logs[0]["val-core/tapwright/reward/mean@1"] == 0.5


def test_validation_reports_plain_success_and_leaves_the_curriculum_alone(runs: Runs) -> None:
    settings = ["trainer.val_before_train=true", "trainer.val_only=true", "actor_rollout_ref.rollout.val_kwargs.n=2"]
    runs.train({NOTE: ["solve", "dawdle"], CONTACT: ["solve", "give up"]}, *settings, "tapwright.fcf.failures=1")
    assert runs.logs[0]["val-core/tapwright/reward/mean@2"] == 0.75
    assert runs.trainer.loader.epochs == 0


def test_a_resumed_run_goes_on_as_if_it_had_not_stopped(runs: Runs, tmp_path: Path) -> None:
    script = {NOTE: ["give up"], CONTACT: ["solve"]}
    settings = ["data.train_batch_size=1", "actor_rollout_ref.rollout.n=1", "trainer.total_training_steps=7"]
    settings += ["trainer.save_freq=1", "tapwright.fcf.cooldown=1"]
    whole = runs.train(script, *settings)
    assert runs.logs[-1]["tapwright/removed_templates"] == 1
    resume = ["trainer.resume_mode=resume_path", f"trainer.resume_from_path={tmp_path}/global_step_3"]
    resumed = runs.train(script, *settings, *resume, "trainer.save_freq=-1")
    tasks = [[(it.data["template"][0], it.data["seed"][0]) for it in run] for run in (whole[3:], resumed)]
    assert tasks[0] == tasks[1]
    ours = [{key: value for key, value in log.items() if key.startswith("tapwright/")} for log in runs.logs]
    assert ours[3:7] == ours[7:]


def test_the_runner_keeps_one_curriculum_over_workers_in_other_processes(
    runs: Runs, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setitem(TRAINER_REGISTRY, "sync", TRAINER_REGISTRY["sync"])
    agent = "actor_rollout_ref.rollout.agent"
    workers = [f"{agent}.num_workers=2", f"+{agent}.agent_loop_manager_class=verl_rig.Manager"]
    script = {NOTE: ["give up"], CONTACT: ["give up", "give up", "give up", "solve"]}
    runner = PhoneRunner()
    runner.run(runs.prepare(script, *workers, "trainer.total_training_steps=2"))
    assert [log["tapwright/success"] for log in runs.logs] == [1 / 8, 1 / 8]
    assert [log["tapwright/cooldown_templates"] for log in runs.logs] == [0, 1]
    assert runner.trainer.loader.curriculum.weight(NOTE) == pytest.approx(math.exp(-2))
