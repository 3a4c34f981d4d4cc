"""A rollout function, for models whose chat template has no tools."""

from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from accelerate.utils import gather_object
from transformers import ProcessorMixin
from trl import GRPOTrainer

from tapwright import PhoneEnv, UsageError

from .episode import LiveEpisode

_REPLY = "TAPWRIGHT-REPLY"


@dataclass
class _Transcript:
    """An episode's tokens. `mask` and `logprobs` run alongside `completion`, and are 0 where the phone speaks."""

    episode: LiveEpisode
    prompt: list[int]
    completion: list[int] = field(default_factory=list)
    mask: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)

    def add(self, ids: list[int], logprobs: list[float] | None = None, *, sampled: bool) -> None:
        self.completion += ids
        self.mask += [int(sampled)] * len(ids)
        self.logprobs += logprobs or [0.0] * len(ids)


class PhoneRollout:
    """Play an episode for each prompt, as one conversation. Pass it to `GRPOTrainer` as `rollout_func`.

    The trainer's `max_completion_length` limits each reply. `max_tokens` limits the whole conversation, and defaults
    to the model's context. An episode is cut short when its next screen and reply might not fit.
    """

    def __init__(self, env: PhoneEnv, max_tokens: int | None = None) -> None:
        self.env = env
        self.max_tokens = max_tokens

    def __call__(self, prompts: list[list[dict[str, Any]]], trainer: GRPOTrainer) -> dict[str, Any]:
        """Play `prompts`, in which TRL has already repeated each row for its group."""
        if not all("start" in prompt[-1] for prompt in prompts):
            raise UsageError("a prompt names no template and seed; make the dataset with tapwright.trl.make_dataset")
        limit = self.max_tokens or trainer.model.config.get_text_config().max_position_embeddings
        room = limit - trainer.max_completion_length
        waiting = deque(prompt[-1]["start"] for prompt in prompts)
        transcripts: list[_Transcript] = []
        playing: list[_Transcript] = []
        with ExitStack() as phones:
            # Generation can be a collective operation, so a process that is done keeps pace with the others.
            while any(gather_object([bool(waiting or playing)])):
                while waiting and len(playing) < (self.env.phones or len(prompts)):
                    episode = LiveEpisode(phones.enter_context(self.env.spawn()), **waiting.popleft())
                    transcripts.append(_Transcript(episode, _first_turn(trainer, episode, room)))
                    playing.append(transcripts[-1])
                contexts = [it.prompt + it.completion for it in playing] or [transcripts[0].prompt]
                # This is the one method that samples with whichever backend and settings the trainer has.
                replies, logprobs, _ = trainer._generate_single_turn(contexts, None, 1)
                for index, transcript in enumerate(playing):
                    transcript.add(replies[index], logprobs[index] if logprobs else None, sampled=True)
                playing = [it for index, it in enumerate(playing) if _play(trainer, it, replies[index], room)]
        return {
            "prompt_ids": [it.prompt for it in transcripts],
            "completion_ids": [it.completion for it in transcripts],
            "env_mask": [it.mask for it in transcripts],
            # Only vLLM reports them. Otherwise the trained model itself sampled, and TRL computes them.
            "logprobs": [it.logprobs for it in transcripts] if logprobs else None,
            "outcomes": [it.episode.outcome for it in transcripts],
        }


def _first_turn(trainer: GRPOTrainer, episode: LiveEpisode, room: int) -> list[int]:
    if "screenshot" in episode.observation:
        raise UsageError("TRL takes no images from a rollout function; use screenshot=False, or PhoneTools")
    ids = _encode(trainer, _render(trainer, episode.env.messages()))
    if len(ids) > room:
        raise UsageError(
            f"the first prompt of {episode.outcome.start[0]} has {len(ids)} tokens, which leaves no room for a reply "
            f"of {trainer.max_completion_length}; raise max_tokens, or lower max_completion_length"
        )
    return ids


def _play(trainer: GRPOTrainer, transcript: _Transcript, reply: list[int], room: int) -> bool:
    """Carry out `reply`. Then add the next turn and return True, or else free the phone."""
    episode = transcript.episode
    episode.step(trainer.processing_class.decode(reply, skip_special_tokens=True))
    if episode.outcome.ended is None:
        # Only what follows the reply is rendered. Encoding sampled text again could give other tokens.
        before = [_message("user", "?"), _message("assistant", _REPLY)]
        ids = _encode(trainer, _render(trainer, [*before, episode.env.messages()[-1]]).split(_REPLY, 1)[1])
        # The model has closed its own turn, unless it ran out of tokens. Some templates put a space first.
        if reply[-1] in trainer.eos_token_ids and reply[-1] in ids[:2]:
            ids = ids[ids.index(reply[-1]) + 1 :]
        if len(transcript.prompt) + len(transcript.completion) + len(ids) <= room:
            transcript.add(ids, sampled=False)
            return True
    episode.env.close()
    return False


def _message(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "content": [{"type": "text", "text": text}]}


def _render(trainer: GRPOTrainer, messages: list[Any]) -> str:
    processor = trainer.processing_class
    if not isinstance(processor, ProcessorMixin):
        messages = [{**it, "content": "".join(part["text"] for part in it["content"])} for it in messages]
    options = {"add_generation_prompt": True, "tokenize": False, **trainer.chat_template_kwargs}
    return str(processor.apply_chat_template(messages, **options))


def _encode(trainer: GRPOTrainer, text: str) -> list[int]:
    tokenizer = getattr(trainer.processing_class, "tokenizer", trainer.processing_class)
    return list(tokenizer.encode(text, add_special_tokens=False))
