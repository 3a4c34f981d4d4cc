"""What both adapters share: the rows that start episodes, an episode's outcome, and its reward."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any

from accelerate.utils import gather_object
from datasets import Dataset

from tapwright import PhoneEnv, UsageError, spa_rewards

if TYPE_CHECKING:
    from .tools import PhoneTools


def make_dataset(env: PhoneEnv, seeds: Iterable[int], languages: Sequence[str] | None = None) -> Dataset:
    """Make a row for each of the environment's templates with each seed and language, by default its own language.

    TRL repeats a row to form a group, so the episodes of a group start alike. The prompt is empty, because the phone
    supplies it. It repeats the other columns under `start`, because a rollout function is given only the prompt.
    """
    wanted: Sequence[str | None] = languages or ()
    choices = product(seeds, env.templates, wanted or [None])
    starts = [{"template": template, "seed": seed, "language": language} for seed, template, language in choices]
    if not starts:
        raise UsageError("the dataset would be empty; give at least one seed, such as seeds=range(100)")
    return Dataset.from_list([{"prompt": [{"role": "user", "content": "", "start": it}], **it} for it in starts])


@dataclass(frozen=True)
class Outcome:
    """How an episode went. `ended` is None if the model stopped, or ran out of tokens, before the phone ended it."""

    start: tuple[str, int, str | None]
    score: float = 0.0
    steps: int = 0
    success: bool = False
    ended: str | None = None
    cause: str | None = None


class LiveEpisode:
    """One episode of `env`, with its latest `observation` and `info`, and its `outcome` so far."""

    def __init__(self, env: PhoneEnv, template: str, seed: int, language: str | None = None) -> None:
        options = {"template": template} | ({"language": language} if language else {})
        self.env = env
        self.observation, self.info = env.reset(seed=seed, options=options)
        self.outcome = Outcome((template, seed, language))

    def step(self, reply: str) -> None:
        """Carry out a reply."""
        self.observation, score, terminated, truncated, self.info = self.env.step(reply)
        self.outcome = replace(self.outcome, steps=self.outcome.steps + 1)
        if terminated or truncated:
            verdict = {key: self.info[key] for key in ("steps", "success", "ended", "cause")}
            self.outcome = replace(self.outcome, score=float(score), **verdict)


def phone_reward(
    *,
    log_metric: Callable[[str, float], None],
    log_extra: Callable[[str, list[Any]], None],
    outcomes: Sequence[Outcome] | None = None,
    environments: "Sequence[PhoneTools] | None" = None,
    spa_alpha: float = 1.0,
    **_: Any,
) -> list[float]:
    """Give each episode the phone's score, with the shortest-path adjustment (SPA) among episodes of the same start.

    Pass it as `reward_funcs`. `functools.partial(phone_reward, spa_alpha=0)` turns SPA off. It raises the fault of
    any phone in the batch, so that TRL makes no update from that batch.
    """
    if outcomes is None:
        if environments is None:
            raise UsageError("phone_reward needs PhoneRollout as rollout_func, or PhoneTools from environment_factory")
        outcomes = [environment.outcome for environment in environments]
    for outcome in outcomes:
        log_metric("phone/success", float(outcome.success))
        log_metric("phone/steps", outcome.steps)
        log_metric("phone/cut_short", float(outcome.ended is None))
    log_extra("ended", [outcome.ended for outcome in outcomes])
    log_extra("cause", [outcome.cause for outcome in outcomes])

    # TRL may spread a group over several processes.
    batch: list[Outcome] = gather_object(list(outcomes))
    rewards: dict[Outcome, float] = {}
    for start in {outcome.start for outcome in outcomes}:
        group = [outcome for outcome in batch if outcome.start == start]
        adjusted = spa_rewards([it.score for it in group], [it.steps for it in group], alpha=spa_alpha)
        rewards.update(zip(group, adjusted, strict=True))
    return [rewards[outcome] for outcome in outcomes]
