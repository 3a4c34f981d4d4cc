"""The command ``python -m tapwright.verl [KEY=VALUE ...]``, which takes the same overrides as verl's own."""

import hydra
import ray
from omegaconf import DictConfig
from verl.trainer.main_ppo import run_ppo
from verl.utils.device import auto_set_device

from tapwright.verl.trainer import PhoneRunner, check_config


def main(config: DictConfig) -> None:
    """Checks the config, and then trains on the Ray cluster."""
    auto_set_device(config)
    check_config(config)
    run_ppo(config, task_runner_class=ray.remote(PhoneRunner))


if __name__ == "__main__":
    hydra.main(config_path=".", config_name="paper", version_base=None)(main)()
