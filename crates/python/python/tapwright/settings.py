"""The types of the keyword arguments. A setting has the name and the meaning of the program's flag."""

from collections.abc import Iterable
from os import PathLike
from typing import TypedDict

Path = str | PathLike[str]


class PromptSettings(TypedDict, total=False):
    """How a model is asked."""

    profile: str | None
    coordinates: str | None
    system_prompt: str | None
    max_pixels: int | None


class ViewSettings(PromptSettings, total=False):
    """The same, with the format of the screen."""

    format: str | None


class PolicySettings(PromptSettings, total=False):
    """How a pretrained or a served model runs."""

    text_only: bool
    adapter: Path | None
    int8: bool
    temperature: float | None
    max_tokens: int | None
    reply_time: int | None


class PhoneSettings(ViewSettings, total=False):
    """The phones, their tasks, and what is shown of them.

    `PhoneEnv` explains the usual ones, and `tapwright eval --help` the rest. `phone` is both `--phone` and `--pool`.
    Times are in seconds.
    """

    template: str | Iterable[str] | None
    split: str | None
    language: str | None
    apps: Path | Iterable[Path] | None
    locale: str | None
    validation: bool
    screenshot: bool
    image_side: int | None
    max_steps: int | None
    phone: str | None
    tasks: Path | None
    judge: str | None
    snapshot: str | None
    count: int | None
    first_port: int | None
    boots_at_once: int | None
    boot_time: float | None
    emulator_flags: str | None
    phone_time: float | None
    settle: float | None


class ServerSettings(PhoneSettings, total=False):
    """The same, with where an OpenEnv server listens."""

    host: str
    max_connections: int


class EvalSettings(PhoneSettings, PolicySettings, total=False):
    """What an evaluation plays, and where it is saved."""

    episodes: int | None
    seed: int
    needs_pixels: bool
    blank_screenshots: bool
    jobs: int | None
    out: Path | None
    resume: bool
    overwrite: bool
    name: str | None
    data: Path | None
    instructions: str | None
