"""The optional dependencies."""

from importlib.util import find_spec


def require(extra: str) -> None:
    """Each extra is named after the package that it brings."""
    if find_spec(extra) is None:
        message = f'tapwright.{extra} needs {extra}; install Tapwright with that extra, as in pip install ".[{extra}]"'
        raise ModuleNotFoundError(message, name=extra)
