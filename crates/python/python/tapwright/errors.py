"""The package's exceptions. Their messages are the program's, so one may name a setting by its flag."""

from typing import Any


class Error(Exception):
    """The base of all of them."""

    report: dict[str, Any] | None = None
    """Where `evaluate` could not score every episode, the figures of the others."""


class UsageError(Error, ValueError):
    """A setting is wrong, or a call comes at the wrong time, such as a step after the episode's end."""


class DumpError(Error, ValueError):
    """The input is no dump, or a broken one."""


class ReplyError(Error, ValueError):
    """The text or the value names no action."""


class ScreenshotError(Error, ValueError):
    """The input is no image."""


class EpisodeError(Error, ValueError):
    """The file is no episode, or a damaged one."""


class AppError(Error, ValueError):
    """An app's file or `res` folder has a mistake."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or folder does not exist."""


class Fault(Error, RuntimeError):
    """The machinery has failed, and not the agent. The episode has no reward, and must be left out or played again."""

    results: list[Any] | None = None
    """From a `PhoneVectorEnv`, each phone's five values of this step, or its exception."""


class PhoneFault(Fault):
    """A phone could not be found, read or driven."""


class TaskFault(Fault):
    """The task could not be set up."""


class VerdictFault(Fault):
    """The task's check or its judge gave no verdict."""


class PolicyFault(Fault):
    """The policy gave no reply, as when its server is down."""


class DumpWarning(UserWarning):
    """A dump was read, but something about it may make the result misleading."""
