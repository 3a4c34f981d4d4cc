"""Android UI dumps pruned for agents, a phone gym, and the parts of AdaGRPO.

Importing it registers the environment "tapwright/Phone-v0" with Gymnasium. The modules `tapwright.trl` and
`tapwright.verl` connect it to those trainers.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tapwright import _registration
from tapwright._native import VERSION as __version__
from tapwright._native import (
    Curriculum,
    Element,
    Episode,
    OpenEnvServer,
    Policy,
    ReplayBuffer,
    Reply,
    Step,
    Turn,
    elements,
    escape_special_tokens,
    evaluate,
    format_action,
    group_advantages,
    parse_reply,
    prune,
    prune_batch,
    read_episode,
    spa_rewards,
)
from tapwright.errors import (
    AppError,
    DumpError,
    DumpWarning,
    EpisodeError,
    Error,
    Fault,
    FileError,
    MissingFileError,
    PhoneFault,
    PolicyFault,
    ReplyError,
    ScreenshotError,
    TaskFault,
    UsageError,
    VerdictFault,
)

__all__ = [
    "AppError",
    "Curriculum",
    "DumpError",
    "DumpWarning",
    "Element",
    "Episode",
    "EpisodeError",
    "Error",
    "Fault",
    "FileError",
    "MissingFileError",
    "OpenEnvServer",
    "PhoneEnv",
    "PhoneFault",
    "PhoneVectorEnv",
    "Policy",
    "PolicyFault",
    "ReplayBuffer",
    "Reply",
    "ReplyError",
    "ScreenshotError",
    "Step",
    "TaskFault",
    "Turn",
    "UsageError",
    "VerdictFault",
    "__version__",
    "elements",
    "escape_special_tokens",
    "evaluate",
    "format_action",
    "group_advantages",
    "parse_reply",
    "prune",
    "prune_batch",
    "read_episode",
    "spa_rewards",
]

# Gymnasium and NumPy take many times as long to import as this package, so they wait until they are needed.
if TYPE_CHECKING:
    from tapwright.env import PhoneEnv
    from tapwright.vector import PhoneVectorEnv
else:
    _LAZY = {"PhoneEnv": "tapwright.env", "PhoneVectorEnv": "tapwright.vector"}

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LAZY[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


_registration.register_with_gymnasium()
