"""The data loaders, which draw tasks from the phone's templates and need no files."""

import random
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from omegaconf import DictConfig, OmegaConf

from tapwright import Curriculum, PhoneEnv, UsageError

# Training seeds are below this number, and validation seeds start at it.
_SEEDS = 2**48


class TaskLoader:
    """verl's ``data.custom_dataloader``. Each row names a template and a seed, from which a whole group starts.

    The training loader lives in the trainer's process and holds the run's only curriculum. verl saves its state with
    every checkpoint. The validation loader gives the same tasks every time.
    """

    def __init__(
        self,
        settings: DictConfig,
        *,
        _split: str,
        _batch_size: int,
        _collate_fn: Callable[[list[dict[str, Any]]], dict[str, Any]],
        **_: Any,
    ) -> None:
        self._settings, self._batch_size, self._collate = settings, _batch_size, _collate_fn
        self._is_validation = _split == "val"
        env_settings: Any = OmegaConf.to_container(settings.env, resolve=True)
        with PhoneEnv(**env_settings, validation=self._is_validation) as env:
            self.templates = list(env.templates)
        self.curriculum = Curriculum(self.templates, settings.fcf.failures, settings.fcf.cooldown, settings.seed)
        self.epochs = 0
        self._pending: list[str] = []
        self._random = random.Random(settings.seed)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._validation_batches() if self._is_validation else self._training_batches()

    def record(self, outcomes: list[tuple[str, bool]]) -> None:
        """Takes the template and success of each scored episode of the latest batch, which may end an epoch."""
        for template, success in outcomes:
            self.curriculum.record(template, success)
        if not self._pending:
            self.curriculum.end_epoch()
            self.epochs += 1

    def state_dict(self) -> dict[str, Any]:
        """What a resumed run needs to draw the same tasks as one that never stopped."""
        keys = ("templates", "curriculum", "epochs", "_batch_size", "_pending", "_random")
        return deepcopy({key: getattr(self, key) for key in keys})

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restores a `state_dict`."""
        if (state["templates"], state["_batch_size"]) != (self.templates, self._batch_size):
            raise UsageError("the checkpoint has other templates or another batch size; change trainer.experiment_name")
        vars(self).update(deepcopy(state))

    def _training_batches(self) -> Iterator[dict[str, Any]]:
        while self._pending or any(map(self.curriculum.weight, self.templates)):
            if not self._pending:
                self._pending = self._draw_epoch()
            batch, self._pending = self._pending[: self._batch_size], self._pending[self._batch_size :]
            yield self._batch([(template, self._random.randrange(_SEEDS)) for template in batch])

    def _draw_epoch(self) -> list[str]:
        """verl takes only whole batches, so further draws by the same weights fill the last one."""
        epoch = self.curriculum.sample_epoch(self._settings.fcf.draws_per_epoch)
        while not epoch or len(epoch) % self._batch_size:
            epoch += self.curriculum.sample_epoch()[: self._batch_size - len(epoch) % self._batch_size]
        return epoch

    def _validation_batches(self) -> Iterator[dict[str, Any]]:
        templates = random.Random(0).sample(self.templates, len(self.templates))
        tasks = [(templates[i % len(templates)], _SEEDS + i) for i in range(self._settings.validation_episodes)]
        for start in range(0, len(tasks), self._batch_size):
            yield self._batch(tasks[start : start + self._batch_size])

    def _batch(self, tasks: list[tuple[str, int]]) -> dict[str, Any]:
        # verl counts rows by "raw_prompt", names traces by "index", and names validation metrics by "data_source".
        rows = [
            {"template": template, "seed": seed, "raw_prompt": template, "index": seed, "data_source": "tapwright"}
            for template, seed in tasks
        ]
        return self._collate(rows)
