"""One of two processes that share a group: `trl_processes.py FOLDER`, where FOLDER holds a model."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from trl import GRPOTrainer
from trl_models import SEED, TEMPLATE, config, expert_actions

import tapwright
from tapwright.trl import PhoneRollout, make_dataset, phone_reward

folder, rank = Path(sys.argv[1]), int(os.environ["RANK"])
env = tapwright.PhoneEnv(template=TEMPLATE)
actions = expert_actions(env, waits=rank)
seen: dict[str, Any] = {"steps": len(actions), "generations": 0}


class Scripted(GRPOTrainer):
    def _generate_single_turn(self, prompt_ids: list[list[int]], *_: Any) -> Any:
        reply = tapwright.format_action(actions[min(seen["generations"], len(actions) - 1)])
        seen["generations"] += 1
        return [[*self.processing_class.encode(reply), self.processing_class.eos_token_id]], None, None


def reward(**batch: Any) -> list[float]:
    rewards = seen["rewards"] = phone_reward(**batch)
    return rewards


Scripted(
    str(folder),
    args=config(folder, max_steps=1, num_generations=2, per_device_train_batch_size=1, ddp_backend="gloo"),
    train_dataset=make_dataset(env, [SEED]),
    rollout_func=PhoneRollout(env),
    reward_funcs=reward,
).train()
(folder / f"{rank}.json").write_text(json.dumps(seen))
