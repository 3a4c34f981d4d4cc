"""Many phones as a Gymnasium vector environment."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tapwright import _native
from tapwright.env import PhoneEnv, checked_seed
from tapwright.errors import Fault, UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from tapwright.settings import PhoneSettings

Observations = dict[str, tuple[Any, ...]]
Steps = tuple[Observations, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]


class PhoneVectorEnv(VectorEnv[Observations, Sequence[str], NDArray[Any]]):
    """Phones that step together, on all cores or on a whole pool. The settings are those of `PhoneEnv`.

    Each item of an observation is a tuple with one value for each phone. A phone whose episode is over ignores its next
    reply, and starts another episode. If one has a fault, the others still step, and `Fault.results` has their values.
    """

    metadata: dict[str, Any] = {**PhoneEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int, render_mode: str | None = None, **settings: Unpack[PhoneSettings]) -> None:
        if num_envs < 1:
            raise UsageError(f"`num_envs` is {num_envs}, and must be 1 or more")
        first = PhoneEnv(render_mode, **settings)
        if (phones := first.phones) is not None and num_envs > phones:
            first.close()
            raise UsageError(f"`num_envs` is {num_envs}, and the pool has only {phones} phone(s)")
        self.envs = [first, *(first.spawn() for _ in range(num_envs - 1))]
        """Each phone, for its messages, its episode or a copy of it."""
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space, self.single_action_space = first.observation_space, first.action_space
        self.observation_space = batch_space(first.observation_space, num_envs)
        self.action_space = batch_space(first.action_space, num_envs)
        self._natives = [env._native for env in self.envs]
        self._is_reset = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Starts an episode on every phone.

        Args:
            seed: The first phone's, which the others count up from, or a list with one for each. Phones with the same
                seed start alike, as those of a group must.
            options: As for `PhoneEnv.reset`. They hold for these episodes alone.
        """
        if isinstance(seed, Sized):
            seeds = self._one_for_each("seed", seed)
        else:
            seeds = [None if seed is None else seed + index for index in range(self.num_envs)]
        results = _native.reset_all(list(zip(self._natives, map(checked_seed, seeds), strict=True)), options)
        self._is_reset = self._is_reset or not all(isinstance(result, Exception) for result in results)
        observations, _, _, _, infos = self._batched(results)
        return observations, infos

    def step(self, actions: Sequence[str]) -> Steps:
        """Carries out one reply on each phone."""
        if not self._is_reset:
            raise UsageError("there is no episode yet; reset the phones first")
        replies = self._one_for_each("reply", actions)
        return self._batched(_native.step_all(list(zip(self._natives, replies, strict=True))))

    def expert_replies(self) -> list[str]:
        """The expert's reply for each phone. It is empty where the episode is over."""
        return _native.expert_replies(self._natives)

    def render(self) -> Any:
        """Each phone's rendering."""
        return tuple(env.render() for env in self.envs)

    def close_extras(self, **kwargs: Any) -> None:
        for env in self.envs:
            env.close()

    def _one_for_each(self, name: str, values: Any) -> list[Any]:
        if isinstance(values, str) or len(values) != self.num_envs:
            raise UsageError(f"give a list with one {name} for each of the {self.num_envs} phones")
        return list(values)

    def _batched(self, results: list[Any]) -> Steps:
        for result in results:
            if isinstance(result, Exception):
                if isinstance(result, Fault):
                    result.results = results
                raise result
        observations, rewards, terminated, truncated, infos = zip(*results, strict=True)
        batched = {key: tuple([observation[key] for observation in observations]) for key in observations[0]}
        return batched, np.array(rewards), np.array(terminated), np.array(truncated), _batched_infos(infos)


def _batched_infos(infos: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """What `VectorEnv._add_info` builds, but key by key. That is quicker, and the other cores wait meanwhile."""
    places: dict[str, list[int]] = {}
    for index, info in enumerate(infos):
        for key in info:
            places.setdefault(key, []).append(index)
    batched = {}
    for key, indices in places.items():
        kind = type(infos[indices[0]][key])
        values = np.zeros(len(infos), kind) if kind in (bool, int) else np.empty(len(infos), object)
        is_set = np.zeros(len(infos), bool)
        for index in indices:
            values[index], is_set[index] = infos[index][key], True
        batched[key], batched[f"_{key}"] = values, is_set
    return batched
