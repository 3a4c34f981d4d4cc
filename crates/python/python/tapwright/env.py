"""One phone as a Gymnasium environment."""

from __future__ import annotations

import copy
import operator
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import gymnasium

from tapwright import _native
from tapwright.errors import UsageError
from tapwright.spaces import AnyImage, AnyText

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from tapwright.settings import PhoneSettings

Observation = dict[str, Any]
Info = dict[str, Any]


class PhoneEnv(gymnasium.Env[Observation, str]):
    """A phone with tasks. An action is a model's reply as text, and the reward is the verdict at the episode's end.

    An observation has "task", "screen" and, if it is asked for, "screenshot". A device's fault raises a `Fault`.

    Args:
        render_mode: "ansi" renders the pruned screen, and "rgb_array" the screenshot, which it turns on.
        template: The names of templates or tasks, or the ids of apps, that a reset draws from.
        split: The split that it draws from. The default is "instance", unless there is `template` or `apps`.
        language: "en" or "zh".
        apps: Your own apps: TOML files, folders of them, or Android `res` folders.
        validation: Draws from the validation seeds, which training never meets.
        screenshot: Whether observations have a screenshot. By default they have none.
        image_side: The longer side of screenshots. The default is what `tapwright eval` takes for the profile.
        profile: The layout of `messages` and the form of replies, such as "general", "mobilerl" or "qwen3vl".
        coordinates: "thousandths", "image-pixels" or "screen-pixels". The default is the profile's.
        system_prompt: A text that replaces the profile's system prompt.
        format: The format of "screen", as for `prune`. The default is the list that `messages` shows.
        max_steps: An episode is truncated after this many steps. The default is 50.
        phone: "sim", or real phones such as "adb", "adb:SERIAL", "adb:all" or "avd:NAME".
        tasks: A TOML file of tasks for real phones. `tapwright.settings.PhoneSettings` lists the other settings.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 1}

    def __init__(self, render_mode: str | None = None, **settings: Unpack[PhoneSettings]) -> None:
        if render_mode not in [None, *self.metadata["render_modes"]]:
            raise UsageError(f"unknown render mode `{render_mode}`; choose ansi or rgb_array")
        self.render_mode = render_mode
        if render_mode == "rgb_array" and not settings.setdefault("screenshot", True):
            raise UsageError("the render mode `rgb_array` needs screenshots")
        self._adopt(_native.Env(dict(settings)))
        spaces: dict[str, gymnasium.Space[Any]] = {"task": AnyText(), "screen": AnyText()}
        if self._native.has_screenshots:
            spaces["screenshot"] = AnyImage()
        self.observation_space = gymnasium.spaces.Dict(list(spaces.items()))
        self.action_space = AnyText()

    def _adopt(self, native: _native.Env) -> None:
        self._native = native
        # This also runs when Python exits, so no emulator outlives it.
        self._close = weakref.finalize(self, native.close)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Starts an episode. The same template and seed give the task of `tapwright run TEMPLATE --seed SEED`.

        Args:
            seed: Decides this task, and those of the following resets that have no seed.
            options: A "template", "split" or "language" for this episode alone.
        """
        observation, _, _, _, info = self._native.reset(checked_seed(seed), options)
        super().reset(seed=checked_seed(seed))
        return observation, info

    def step(self, action: str) -> tuple[Observation, float, bool, bool, Info]:
        """Carries out a reply. At the end, the info has "success", "ended", "cause" and "changes"."""
        return self._native.step(action)

    def expert_reply(self) -> str:
        """What the simulator's expert would reply now, from any state, in the profile's form and coordinates."""
        return self._native.expert_reply()

    @property
    def turn(self) -> _native.Turn:
        """All that a policy may use for its next reply. A `Policy` takes this."""
        return self._native.turn()

    def messages(self, *, fits: Callable[[list[dict[str, Any]]], bool] | None = None) -> list[dict[str, Any]]:
        """The profile's chat messages for this step. See `Turn.messages`."""
        return self.turn.messages(fits=fits)

    def episode(self) -> _native.Episode:
        """The episode so far, with its verdict if it has ended."""
        return self._native.episode()

    @property
    def templates(self) -> list[str]:
        """The names of the templates or tasks that a reset draws from."""
        return self._native.templates()

    @property
    def phones(self) -> int | None:
        """The size of the pool, which is how many episodes can be under way at once. It is None on the simulator."""
        return self._native.phones()

    def copy(self) -> Self:
        """A simulated phone in the same state, which goes on by itself. `copy.copy` and `copy.deepcopy` do the same."""
        return self._beside(self._native.copy())

    def spawn(self) -> Self:
        """Another environment with the same settings and no episode. It shares this one's pool of phones."""
        return self._beside(self._native.spawn())

    def _beside(self, native: _native.Env) -> Self:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _np_random=None, _np_random_seed=None)
        other._adopt(native)
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = self.copy()
        own = {name: value for name, value in self.__dict__.items() if name not in ("_native", "_close")}
        other.__dict__.update(copy.deepcopy(own, memo))
        return other

    def render(self) -> Any:
        """The pruned screen or the screenshot, by the render mode."""
        if self.render_mode == "ansi":
            return self.turn.screen
        return self.turn.screenshot if self.render_mode else None

    def close(self) -> None:
        """Gives the phone back. A pool stops once every environment that shares it is closed."""
        self._close()


def checked_seed(seed: int | None) -> int | None:
    """NumPy's integers are seeds too."""
    if seed is not None and not 0 <= operator.index(seed) < 2**63:
        raise UsageError(f"the seed is {seed}, and must be from 0 to 2**63 - 1")
    return None if seed is None else operator.index(seed)
