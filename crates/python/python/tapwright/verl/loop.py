"""The agent loop: one episode on a phone, as one training sample for each step."""

import asyncio
import json
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cache, partial
from typing import Any, TypeVar
from uuid import uuid4

from omegaconf import OmegaConf
from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput, register
from verl.utils.profiler import simple_timer

from tapwright import PhoneEnv, PhoneFault, UsageError, VerdictFault

logger = logging.getLogger(__name__)
T = TypeVar("T")


class _Phones:
    """What the episodes of one worker share. With real phones, an episode waits its turn for one."""

    def __init__(self, settings: str) -> None:
        self.env = PhoneEnv(**json.loads(settings))
        self.turn = nullcontext() if self.env.phones is None else asyncio.Semaphore(self.env.phones)
        self._threads = ThreadPoolExecutor(self.env.phones)

    async def call(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        """Calls `function` on a thread, so that the other episodes go on meanwhile."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, partial(function, *args, **kwargs))


# verl makes a new loop for every episode.
_shared_phones = cache(_Phones)


@register("tapwright")
class PhoneLoop(AgentLoopBase):  # type: ignore[misc]
    """Plays the task that a row of `TaskLoader` names.

    The reward is 1 for a success and 0 otherwise, which is what validation reports. `PhoneTrainer` replaces it in
    training, where it has the whole group.
    """

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> list[AgentLoopOutput]:
        """The episode's samples. Raises if every attempt ends in a fault, and verl then leaves the episode out."""
        phones = _shared_phones(json.dumps(OmegaConf.to_container(self.config.tapwright.env, resolve=True)))
        play = partial(self._play, phones, sampling_params, row["template"], row["seed"])
        async with phones.turn:
            for _ in range(self.config.tapwright.retries):
                try:
                    return await play()
                except (PhoneFault, VerdictFault) as fault:
                    logger.warning("Playing %s again after a fault: %s", row["template"], fault)
            return await play()

    async def _play(
        self, phones: _Phones, sampling_params: dict[str, Any], template: str, seed: int
    ) -> list[AgentLoopOutput]:
        env = phones.env.spawn()
        # One id for the episode keeps it on one server, which has the start of its prompt cached.
        request_id = uuid4().hex
        samples: list[AgentLoopOutput] = []
        try:
            await phones.call(env.reset, seed=seed, options={"template": template})
            is_over = False
            while not is_over:
                sample = await self._generate(request_id, sampling_params, *await phones.call(self._prompt, env))
                samples.append(sample)
                sample.num_turns = len(samples)
                reply = self.tokenizer.decode(sample.response_ids, skip_special_tokens=True)
                _, score, terminated, truncated, info = await phones.call(env.step, reply)
                is_over = terminated or truncated
        finally:
            await phones.call(env.close)
        # No key is named "acc": under that name, verl's validation counts an episode that it lost as a failure.
        outcome = {"success": float(info["success"]), "score": float(score), "steps": len(samples)}
        samples[-1].reward_score = outcome["success"]
        samples[-1].extra_fields["reward_extra_info"] = outcome
        return samples

    def _prompt(self, env: PhoneEnv) -> tuple[list[int], list[Any]]:
        """The tokens and images of the step's fullest prompt within `prompt_length`."""
        tried = []

        def fits(messages: list[Any]) -> bool:
            ids, images = self._encode(messages)
            tried.append((messages, ids, images))
            return bool(len(ids) <= self.rollout_config.prompt_length)

        chosen = env.messages(fits=fits)
        return next(((ids, images) for it, ids, images in tried if it == chosen), None) or self._encode(chosen)

    def _encode(self, messages: list[Any]) -> tuple[list[int], list[Any]]:
        images = [part["image"] for it in messages for part in it["content"] if part["type"] == "image"]
        if self.processor is None:
            if images:
                raise UsageError("the model has no image processor; set tapwright.env.screenshot=false")
            # The chat templates of text models take only strings.
            messages = [{**it, "content": "".join(part["text"] for part in it["content"])} for it in messages]
        return self.continuous_token_builder.build_initial_tokens(messages, images=images), images

    async def _generate(
        self, request_id: str, sampling_params: dict[str, Any], prompt_ids: list[int], images: list[Any]
    ) -> AgentLoopOutput:
        metrics: dict[str, float] = {}
        processor_kwargs = self._get_mm_processor_kwargs()
        with simple_timer("generate_sequences", metrics):
            output = await self.server_manager.generate(
                request_id=request_id,
                prompt_ids=prompt_ids,
                sampling_params=sampling_params,
                image_data=images or None,
                mm_processor_kwargs=processor_kwargs,
            )
        if output.stop_reason in ("aborted", "abort") or not output.token_ids:
            raise RuntimeError("the generation server aborted a reply")
        return AgentLoopOutput(
            prompt_ids=prompt_ids,
            response_ids=output.token_ids,
            response_mask=[1] * len(output.token_ids),
            response_logprobs=output.log_probs,
            routed_experts=output.routed_experts,
            multi_modal_data={"images": images} if images else {},
            mm_processor_kwargs=processor_kwargs,
            metrics=metrics,
            extra_fields=output.extra_fields,
        )
