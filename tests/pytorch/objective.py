"""Prints AdaGRPO's loss and its gradient for a random batch, computed in PyTorch from the paper's formula.

A test of `crates/train` compares its own with them:

    python tests/pytorch/objective.py > crates/train/src/adagrpo/objective.json
"""

import json

import torch

CLIP = 0.2
KL = 0.05
# For each trajectory its reward, and the number of tokens in each of its steps.
TRAJECTORIES = [(1.0, [4, 6]), (2 / 3, [5, 2, 7]), (0.0, [3]), (0.0, [4, 4, 6, 2])]


def step_loss(current: torch.Tensor, sampled: torch.Tensor, reference: torch.Tensor, advantage: float) -> torch.Tensor:
    ratio = (current - sampled).exp()
    gain = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
    distance = reference - current
    return (-gain + KL * (distance.exp() - distance - 1)).mean()


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    rewards = torch.tensor([reward for reward, _ in TRAJECTORIES])
    advantages = ((rewards - rewards.mean()) / rewards.std(correction=0)).tolist()
    batch, losses, leaves = [], [], []
    for advantage, (_, lengths) in zip(advantages, TRAJECTORIES, strict=True):
        sampled = [-1 - 2 * torch.rand(length) for length in lengths]
        current = [(step + 0.3 * torch.randn_like(step)).requires_grad_() for step in sampled]
        reference = [step + 0.5 * torch.randn_like(step) for step in sampled]
        steps = zip(current, sampled, reference, strict=True)
        losses.append(torch.stack([step_loss(*step, advantage) for step in steps]).mean())
        leaves += current
        parts = {"sampled": sampled, "current": current, "reference": reference}
        batch.append({"advantage": advantage} | {name: [it.tolist() for it in part] for name, part in parts.items()})
    loss = torch.stack(losses).mean()
    gradient = torch.cat(torch.autograd.grad(loss, leaves))
    print(json.dumps({"clip": CLIP, "kl": KL, "batch": batch, "loss": loss.item(), "gradient": gradient.tolist()}))


if __name__ == "__main__":
    main()
