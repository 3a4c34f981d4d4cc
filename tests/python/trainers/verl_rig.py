"""Stand-ins for the two parts of verl that need GPUs: the generation server and the model's workers."""

import asyncio
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ray
import torch
import transfer_queue as tq
from omegaconf import DictConfig, OmegaConf
from tensordict import TensorDict
from transfer_queue import KVBatchMeta
from verl.trainer.ppo.v1.agent_loop_tq import AgentLoopManagerTQ, AgentLoopWorkerTQ
from verl.utils.tokenizer import hf_processor, hf_tokenizer
from verl.workers.rollout.llm_server import LLMServerClient
from verl.workers.rollout.replica import TokenOutput

from tapwright import PhoneEnv

WAIT = '<think>Not yet.</think><answer>do(action="Wait")</answer>'
GIVE_UP = '<think>No.</think><answer>finish(message="No")</answer>'


class Server:
    """Answers as verl's vLLM server does, and plays by a script.

    It follows each episode on a phone of its own, and refuses a prompt that is not that phone's next one. `script`
    gives each template's ways to play, which its episodes take in turn: "solve", "dawdle" (wait twice, then solve),
    "give up", "ramble" (until the limit on tokens) and "abort" (at the second step).
    """

    def start(self, config: DictConfig, script: dict[str, list[str]]) -> None:
        path = config.actor_rollout_ref.model.path
        self.tokenizer, self.processor = hf_tokenizer(path), hf_processor(path)
        self.config, self.script, self.rollout = config, script, config.actor_rollout_ref.rollout
        settings: Any = OmegaConf.to_container(config.tapwright.env, resolve=True)
        self.env = PhoneEnv(**{**settings, "phone": "sim"})
        self.starts: dict[tuple[int, ...], tuple[str, int]] = {}
        self.sessions: dict[str, tuple[PhoneEnv, Iterator[str | None]]] = {}
        self.turns: Counter[tuple[str, int]] = Counter()
        self.global_steps = 0

    def expect(self, tasks: list[tuple[str, int]], global_steps: int) -> None:
        self.global_steps = global_steps
        self.starts = {tuple(self._prompt(self._phone(*task))): task for task in tasks}
        assert len(self.starts) == len(tasks), "two tasks start with the same prompt"

    def generate(
        self,
        prompt_ids: list[int],
        sampling_params: dict[str, Any],
        request_id: str,
        image_data: list[Any] | None = None,
        video_data: list[Any] | None = None,
        mm_processor_kwargs: dict[str, Any] | None = None,
        session_id: str = "",
    ) -> TokenOutput:
        room = self.rollout.max_model_len - len(prompt_ids)
        if room < 1:
            raise ValueError("The prompt leaves no room to generate.")
        if session_id not in self.sessions:
            task = self.starts[tuple(prompt_ids)]
            ways, env = self.script[task[0]], self._phone(*task)
            self.sessions[session_id] = env, self._replies(env, ways[self.turns[task] % len(ways)])
            self.turns[task] += 1
        env, replies = self.sessions[session_id]
        assert prompt_ids == self._prompt(env)
        # vLLM prepares the images again, with the request's settings.
        if image_data is not None:
            grids = self.processor.image_processor(image_data, **(mm_processor_kwargs or {}))["image_grid_thw"]
            assert prompt_ids.count(self.processor.image_token_id) == sum(it.prod() // 4 for it in grids)
        elif self.processor is not None:
            assert self.processor.image_token_id not in prompt_ids

        extra_fields = {"global_steps": self.global_steps}
        reply = next(replies)
        if reply is None:
            return TokenOutput(token_ids=[], stop_reason="aborted", extra_fields=extra_fields)
        whole = [*self.tokenizer.encode(reply), self.tokenizer.eos_token_id]
        ids = whole[: min(room, self.rollout.response_length)]
        env.step(self.tokenizer.decode(ids, skip_special_tokens=True))
        return TokenOutput(
            token_ids=ids,
            log_probs=[-1.0] * len(ids) if sampling_params["logprobs"] else None,
            stop_reason="completed" if ids == whole else "length",
            extra_fields=extra_fields,
        )

    def _phone(self, template: str, seed: int) -> PhoneEnv:
        env = self.env.spawn()
        env.reset(seed=seed, options={"template": template})
        return env

    def _replies(self, env: PhoneEnv, way: str) -> Iterator[str | None]:
        openings: dict[str, list[str | None]] = {
            "solve": [],
            "dawdle": [WAIT, WAIT],
            "give up": [GIVE_UP],
            "ramble": ["so " * 5000] * 2,
            "abort": [WAIT, None],
        }
        yield from openings[way]
        while True:
            yield env.expert_reply()

    def _prompt(self, env: PhoneEnv) -> list[int]:
        return self._encode(env.messages(fits=lambda it: len(self._encode(it)) <= self.rollout.prompt_length))

    def _encode(self, messages: list[Any]) -> list[int]:
        if self.processor is None:
            turns = (f"<|im_start|>{it['role']}\n{''.join(x['text'] for x in it['content'])}" for it in messages)
            return list(self.tokenizer.encode("<|im_end|>".join([*turns, "<|im_start|>assistant\n"])))
        text = self.processor.apply_chat_template(messages, add_generation_prompt=True)
        images = [part["image"] for it in messages for part in it["content"] if "image" in part]
        inputs = self.processor(text=[text], images=images or None, **self.config.data.mm_processor_kwargs)
        return list(inputs["input_ids"][0])


@dataclass
class Update:
    """What the trainer gave the model's workers for one iteration."""

    batch: KVBatchMeta
    data: TensorDict

    def episodes(self) -> list[list[int]]:
        """The rows of each episode, in the order of its steps."""
        rows: dict[str, dict[int, int]] = {}
        for row, (key, tag) in enumerate(zip(self.batch.keys, self.batch.tags, strict=True)):
            if not tag.get("is_padding"):
                episode, step = key.rsplit("_", 1)
                rows.setdefault(episode, {})[int(step)] = row
        return [[steps[i] for i in range(len(steps))] for steps in rows.values()]


class Model:
    """The model's worker group, with three data-parallel ranks. It keeps each update's batch."""

    def __init__(self) -> None:
        self._dispatch_info = {"actor": [SimpleNamespace(dp_rank=rank) for rank in range(3)]}
        self.updates: list[Update] = []

    def compute_log_prob(self, batch: KVBatchMeta) -> KVBatchMeta:
        ids = tq.kv_batch_get(batch.keys, batch.partition_id, select_fields=["input_ids"])["input_ids"]
        ones = torch.nested.as_nested_tensor([torch.ones(len(it)) for it in ids], layout=torch.jagged)
        fields = TensorDict({"log_probs": -ones, "entropy": ones}, batch_size=len(batch))
        return tq.kv_batch_put(batch.keys, batch.partition_id, fields=fields)

    compute_ref_log_prob = compute_log_prob

    def update_actor(self, batch: KVBatchMeta) -> dict[str, Any]:
        self.updates.append(Update(batch, tq.kv_batch_get(batch.keys, batch.partition_id)))
        return {"metrics": {"mfu": [0.0]}}

    def save_checkpoint(self, path: str, *_: Any, **__: Any) -> None:
        Path(path).mkdir(parents=True)

    def load_checkpoint(self, local_path: str, **_: Any) -> None:
        assert Path(local_path).is_dir()


def set_up_without_gpus(trainer: Any, router: Any) -> None:
    """Takes the place of `PPOTrainer._setup`."""
    trainer._init_tokenizer()
    trainer._init_dataloader()
    # verl lets go of its loaders at the end of a run.
    trainer.loader = trainer.train_dataloader
    trainer._init_dump_executor()
    trainer._init_resource_pool_mgr()
    trainer.ref_in_actor = False
    trainer.actor_rollout_wg = trainer.ref_policy_wg = Model()
    trainer.reward_loop_manager = SimpleNamespace(reward_loop_worker_handles=[])
    trainer.llm_server_manager = SimpleNamespace(get_client=lambda: LLMServerClient(trainer.config, router))
    trainer.checkpoint_manager = SimpleNamespace(update_weights=lambda _: None, sleep_replicas=lambda: None)
    trainer._load_checkpoint()


class Manager(AgentLoopManagerTQ):  # type: ignore[misc]
    """verl's manager, which first tells the server what tasks are coming."""

    def generate_sequences(self, prompts: TensorDict) -> None:
        tasks = list(zip(prompts["template"], prompts["seed"], strict=True))
        ray.get(ray.get_actor("server").expect.remote(tasks, prompts["global_steps"] - 1))
        self._dispatch(prompts)

    def _dispatch(self, prompts: TensorDict) -> None:
        super().generate_sequences(prompts)


class LocalManager(Manager):
    """Runs one of verl's workers on a thread of this process, which starts sooner and lets a test break a phone."""

    async def _init_agent_loop_workers(self) -> None:
        self.worker = AgentLoopWorkerTQ.__ray_actor_class__(self.config, self.llm_client)
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    def _dispatch(self, prompts: TensorDict) -> None:
        asyncio.run_coroutine_threadsafe(self.worker.generate_sequences(prompts), self.loop).result()
