"""Registers the environment whether Gymnasium is imported before this package or after it.

Gymnasium has no plugins, and importing it here would make `import tapwright` ten times as slow.
"""

import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


def register_with_gymnasium() -> None:
    if "gymnasium" in sys.modules:
        _register(importlib.import_module("gymnasium"))
    else:
        sys.meta_path.insert(0, _GymnasiumFinder())


def _register(gymnasium: ModuleType) -> None:
    if "tapwright/Phone-v0" not in gymnasium.registry:
        gymnasium.register(
            "tapwright/Phone-v0",
            entry_point="tapwright.env:PhoneEnv",
            vector_entry_point="tapwright.vector:PhoneVectorEnv",
        )


class _GymnasiumFinder:
    """Gives Gymnasium's usual spec, whose loader registers the environment once it has run the module."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _GymnasiumFinder))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                execute(module)
                # An archive has one loader for all of its modules.
                if module.__name__ == name:
                    _register(module)

            spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec
