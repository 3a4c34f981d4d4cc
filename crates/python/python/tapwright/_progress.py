"""The engine's progress as tqdm's bars, which show in a terminal or a notebook and nowhere else."""

from typing import Any

from tqdm.auto import tqdm


class ProgressBars:
    """Takes each count of an activity."""

    def __init__(self) -> None:
        self._bars: dict[str, Any] = {}

    def __call__(self, activity: str, done: int, total: int) -> None:
        if activity not in self._bars:
            self._bars[activity] = tqdm(desc=activity, total=total, leave=False, delay=1, disable=None)
        bar = self._bars[activity]
        bar.update(done - bar.n)
        if done >= total:
            self._bars.pop(activity).close()
