"""Gymnasium's spaces for what has no fixed size. Its own `Text` and `Box` need an alphabet and a shape."""

import string
from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray


class AnyText(Space[str]):
    """Text of any length, in any script."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any | None = None, probability: Any | None = None) -> str:
        """A random word, which is no readable reply."""
        return "".join(self.np_random.choice(list(string.ascii_lowercase), 8))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class AnyImage(Space[NDArray[np.uint8]]):
    """An RGB image of any height and width, since each task has a screen of its own size."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any | None = None, probability: Any | None = None) -> NDArray[np.uint8]:
        """A small image of noise."""
        return self.np_random.integers(256, size=(64, 32, 3), dtype=np.uint8)

    def contains(self, x: Any) -> bool:
        return isinstance(x, np.ndarray) and x.dtype == np.uint8 and x.ndim == 3 and x.shape[2] == 3

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyImage)

    def __repr__(self) -> str:
        return "AnyImage()"
