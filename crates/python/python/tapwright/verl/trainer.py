"""verl's synchronous trainer with SPA, FCF and the paper's objective over samples of one step each."""

import math
from collections import defaultdict
from typing import Any

import torch
import transfer_queue as tq
from omegaconf import DictConfig, OmegaConf
from tensordict import TensorDict
from transfer_queue import KVBatchMeta
from verl.trainer.main_ppo import TaskRunnerV1
from verl.trainer.ppo.utils import need_critic, need_reference_policy
from verl.trainer.ppo.v1.trainer_base import TRAINER_REGISTRY
from verl.trainer.ppo.v1.trainer_sync import PPOTrainerSync
from verl.utils.config import validate_config

from tapwright import UsageError, group_advantages, spa_rewards

_WHOLE_BATCHES = "FCF must see every group of a batch before it draws the next"
_OWN_ADVANTAGES = "the advantages are GRPO's, from SPA's rewards"
_FIXED = [
    ("trainer.v1.trainer_mode", "sync", _WHOLE_BATCHES),
    ("trainer.v1.sampler.sync_refill_failed_groups", False, _WHOLE_BATCHES),
    ("algorithm.filter_groups.enable", False, _WHOLE_BATCHES),
    ("data.gen_batch_size", None, _WHOLE_BATCHES),
    ("algorithm.adv_estimator", "grpo", _OWN_ADVANTAGES),
    ("algorithm.norm_adv_by_std_in_grpo", True, _OWN_ADVANTAGES),
    ("algorithm.use_kl_in_reward", False, _OWN_ADVANTAGES),
]


def check_config(config: DictConfig) -> None:
    """Raises `UsageError` for a setting that the trainer would get wrong, and then runs verl's own checks."""
    fixed = list(_FIXED)
    if config.tapwright.env.phone != "sim":
        fixed.append(("actor_rollout_ref.rollout.agent.num_workers", 1, "only one process may open the real phones"))
    for key, value, reason in fixed:
        if OmegaConf.select(config, key) != value:
            raise UsageError(f"{key} must be {value}, because {reason}")
    if config.data.train_batch_size % config.actor_rollout_ref.actor.ppo_mini_batch_size:
        raise UsageError("actor_rollout_ref.actor.ppo_mini_batch_size must divide data.train_batch_size")
    validate_config(config, use_reference_policy=need_reference_policy(config), use_critic=need_critic(config))


class PhoneTrainer(PPOTrainerSync):  # type: ignore[misc]
    """Trains on the samples of `PhoneLoop`, and reports their outcomes to the curriculum of `TaskLoader`."""

    def _compute_advantage(self, batch: KVBatchMeta, metrics: dict[str, Any]) -> KVBatchMeta:
        # verl pads the batch with empty samples. A real sample's key is GROUP_EPISODE_STEP.
        keys = [key for key, tag in zip(batch.keys, batch.tags, strict=True) if not tag.get("is_padding")]
        data = tq.kv_batch_get(keys, batch.partition_id, select_fields=["template", "extra_fields", "response_mask"])
        episodes = [key.rsplit("_", 1)[0] for key in keys]
        outcomes = {
            episode: {"template": template, **extra["reward_extra_info"]}
            for episode, template, extra in zip(episodes, data["template"], data["extra_fields"], strict=True)
        }
        groups = defaultdict(list)
        for episode, outcome in outcomes.items():
            groups[episode.rsplit("_", 1)[0]].append(outcome)
        for group in groups.values():
            scores, steps = [it["score"] for it in group], [it["steps"] for it in group]
            rewards = spa_rewards(scores, steps, self.config.tapwright.spa.alpha)
            for outcome, reward, advantage in zip(group, rewards, group_advantages(rewards), strict=True):
                # verl's loss is a mean over samples. This makes it a mean over episodes of the mean over their steps.
                weight = len(batch) / (len(outcomes) * outcome["steps"])
                outcome.update(reward=reward, advantage=advantage * weight)

        def write(field: str, values: list[torch.Tensor]) -> None:
            nested = torch.nested.as_nested_tensor(values, layout=torch.jagged)
            tq.kv_batch_put(keys, batch.partition_id, fields=TensorDict({field: nested}, batch_size=len(keys)))

        rows = [(outcomes[it], len(mask)) for it, mask in zip(episodes, data["response_mask"], strict=True)]
        write("rm_scores", [torch.tensor([0.0] * (tokens - 1) + [it["reward"]]) for it, tokens in rows])
        # verl's pass adds its corrections for the sampler. Its advantages give way to ours, since it divides by the
        # sample deviation and gives the only survivor of a group its whole reward.
        batch = super()._compute_advantage(batch, metrics)
        write("advantages", [torch.full((tokens,), it["advantage"]) for it, tokens in rows])
        self._record(list(outcomes.values()), metrics)
        return batch

    def _record(self, outcomes: list[dict[str, Any]], metrics: dict[str, Any]) -> None:
        loader = self.train_dataloader
        loader.record([(it["template"], bool(it["success"])) for it in outcomes])
        for name in ("success", "reward", "steps"):
            metrics[f"tapwright/{name}"] = sum(it[name] for it in outcomes) / len(outcomes)
        started = self.config.data.train_batch_size * self.config.actor_rollout_ref.rollout.n
        metrics["tapwright/lost_episodes"] = started - len(outcomes)
        metrics["tapwright/epochs"] = loader.epochs
        statuses = [loader.curriculum.status(template) for template in loader.templates]
        for status in ("active", "cooldown", "removed"):
            metrics[f"tapwright/{status}_templates"] = statuses.count(status)

    @property
    def _updates(self) -> int:
        """Optimizer steps in an iteration."""
        return int(self.config.data.train_batch_size // self.config.actor_rollout_ref.actor.ppo_mini_batch_size)

    def _get_required_batch_multiple(self, dp_size: int) -> int:
        return self._updates * math.lcm(dp_size, self.config.actor_rollout_ref.rollout.n)

    def _update_actor(self, batch: KVBatchMeta, metrics: dict[str, Any]) -> KVBatchMeta:
        # verl takes a sample for an episode, so it would make more updates the longer the episodes are.
        actor, group_size = self.config.actor_rollout_ref.actor, self.config.actor_rollout_ref.rollout.n
        configured = actor.ppo_mini_batch_size
        actor.ppo_mini_batch_size = len(batch) // (self._updates * group_size)
        try:
            return super()._update_actor(batch, metrics)
        finally:
            actor.ppo_mini_batch_size = configured


class PhoneRunner(TaskRunnerV1.__ray_actor_class__):  # type: ignore[misc]
    """verl's task runner, with `PhoneTrainer` as its trainer."""

    def run(self, config: DictConfig) -> None:
        """Trains to the end."""
        # verl takes a trainer of any other name for an asynchronous one.
        TRAINER_REGISTRY["sync"] = PhoneTrainer
        super().run(config)
