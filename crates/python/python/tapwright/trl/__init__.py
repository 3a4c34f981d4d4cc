"""Train on the phone with TRL's `GRPOTrainer`. This needs the `trl` extra.

`PhoneTools` is an environment for models that call tools, and `PhoneRollout` is a rollout function for those that do
not. Both take their tasks from `make_dataset`, and `phone_reward` scores both.
"""

from tapwright._extras import require

require("trl")

from .episode import Outcome, make_dataset, phone_reward
from .rollout import PhoneRollout
from .tools import PhoneTools

__all__ = ["Outcome", "PhoneRollout", "PhoneTools", "make_dataset", "phone_reward"]
