"""`nano` in PyTorch, as the peer of `tapwright bench train`.

It is given a folder with `weights.safetensors` and `steps.safetensors`, the batch size and the number of threads. It
prints PyTorch's version and the mean log-probability of the steps' answers, which must be nano's. Then each line of its
input, `train` or `infer`, makes one pass over the steps, and is answered with the seconds that this took.
"""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

WIDTH, HEADS, WORD_SCORES, RELATIONS, CELLS = 128, 4, 3, 7, 512
REASONING_WEIGHT = 0.3
RULED_OUT = -1e4


@dataclass
class Batch:
    """Padded steps. A turn's tokens are its situation, its words and its items."""

    situations: Tensor
    words: Tensor
    items: Tensor
    by_word: Tensor
    spelled: Tensor
    surroundings: Tensor
    is_word: Tensor
    is_token: Tensor
    slots: Tensor
    picked: Tensor
    forbidden: Tensor
    taken: Tensor
    is_pick: Tensor
    weights: Tensor
    pointing: Tensor
    cells: Tensor
    cell_taken: Tensor
    cell_weights: Tensor


class Twin:
    def __init__(self, weights: dict[str, Tensor]) -> None:
        self.weights = {name: value.float().requires_grad_() for name, value in weights.items()}

    def linear(self, name: str, rows: Tensor) -> Tensor:
        return F.linear(rows, self.weights[f"{name}.weight"].T, self.weights.get(f"{name}.bias"))

    def layers(self, stack: str) -> list[str]:
        return sorted({".".join(name.split(".")[:3]) for name in self.weights if name.startswith(f"{stack}.")})

    def block(self, name: str, state: Tensor, is_key: Tensor, context: Tensor | None = None) -> Tensor:
        normed = norm(state)
        key, value = self.linear(f"{name}.key_and_value", normed if context is None else context).chunk(2, -1)
        heads = [
            it.unflatten(-1, (HEADS, -1)).transpose(1, 2) for it in (self.linear(f"{name}.query", normed), key, value)
        ]
        attended = F.scaled_dot_product_attention(heads[0], heads[1], heads[2], is_key[:, None, None])
        state = state + self.linear(f"{name}.output", attended.transpose(1, 2).flatten(2))
        return state + self.linear(f"{name}.narrow", self.linear(f"{name}.widen", norm(state)).relu_())

    def encode(self, batch: Batch) -> Tensor:
        situations = self.linear("encoder.situation", batch.situations)[:, None]
        words = (self.linear("encoder.word", batch.words) + situations) * batch.is_word[..., None]
        padded = F.pad(words, (0, 0, 1, 1))
        words = words + self.linear("encoder.word_pair", torch.cat([padded[:, :-2], padded[:, 2:]], -1))
        words = self.block("encoder.word_block", words, batch.is_word)
        for name in self.layers("encoder.context"):
            padded = F.pad(norm(words) * batch.is_word[..., None], (0, 0, 2, 2))
            windows = torch.cat([padded[:, start : start + words.shape[1]] for start in (0, 1, 3, 4)], -1)
            words = self.block(f"{name}.block", words + self.linear(f"{name}.convolution", windows), batch.is_word)
        tokens = torch.cat([situations, words, self.read_items(batch, norm(words), situations)], 1)
        for name in self.layers("encoder.joint"):
            tokens = self.block(name, tokens, batch.is_token)
        return norm(tokens)

    def read_items(self, batch: Batch, words: Tensor, situations: Tensor) -> Tensor:
        size, count, _ = batch.items.shape
        readings = self.linear("encoder.readings", words).masked_fill(~batch.is_word[..., None], RULED_OUT).softmax(1)
        task = torch.cat([readings.transpose(1, 2) @ words, situations], 1).view(size, 1, -1)
        matches = (batch.by_word @ readings).view(size, count, -1)
        told = self.weights["encoder.item_side.weight"].shape[0] - matches.shape[2]
        around = batch.surroundings @ torch.cat([matches, batch.items[..., :told]], -1)
        around = around.view(size, count, 1 + RELATIONS, -1)
        on_side = (around * self.linear("encoder.sides", task).sigmoid()[..., None]).sum(2)
        hidden = (
            self.linear("encoder.item", batch.items)
            + self.linear("encoder.item_around", around.flatten(2))
            + self.linear("encoder.item_side", on_side)
            + self.linear("encoder.item_role", batch.spelled @ self.linear("encoder.word_role", words))
            + self.linear("encoder.item_task", task)
        )
        return self.linear("encoder.item_output", hidden.relu_())

    def log_probabilities(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Of each pick but a cell, and of each cell."""
        tokens = self.encode(batch)
        size, length = batch.slots.shape
        candidates = torch.cat([self.weights["decoder.symbols"].expand(size, -1, -1), tokens], 1)
        picked = (batch.picked @ candidates).view(size, length, -1)
        state = self.weights["decoder.slots"][batch.slots] + self.linear("decoder.prefix", picked)
        state = norm(self.block("decoder.block", state, batch.is_token, tokens))
        logits = self.linear("decoder.pointer", state) @ candidates.transpose(1, 2) / WIDTH**0.5 + batch.forbidden
        cells = self.linear("decoder.cell", batch.cells).relu_()
        of_cells = cells @ self.linear("decoder.cell_pointer", state.flatten(0, 1)[batch.pointing])[..., None]
        return taken(logits, batch.taken) * batch.is_pick, taken(of_cells[..., 0], batch.cell_taken)

    def collate(self, steps: list[dict[str, Tensor]]) -> Batch:
        def rows(name: str, layer: str) -> list[Tensor]:
            return [step[name].view(-1, self.weights[f"{layer}.weight"].shape[0]) for step in steps]

        words, items = rows("words", "encoder.word"), rows("items", "encoder.item")
        size, most_words, most_items = len(steps), max(map(len, words)), max(map(len, items))
        length, symbols = max(len(step["picks"]) for step in steps), len(self.weights["decoder.symbols"])
        columns = symbols + 1 + most_words + most_items
        by_word = torch.zeros(size, most_items, WORD_SCORES, most_words)
        surroundings = torch.zeros(size, most_items, 1 + RELATIONS, most_items + 1)
        is_token = torch.zeros(size, columns, dtype=torch.bool)
        slots, chosen = torch.zeros(2, size, length, dtype=torch.long)
        picked, forbidden = torch.zeros(size, length, 3, columns), torch.full((size, length, columns), RULED_OUT)
        is_pick, weights = torch.zeros(2, size, length)
        pointing, cell_taken = [], []
        for row, step in enumerate(steps):
            word_count, item_count, count = len(words[row]), len(items[row]), len(step["picks"])
            by_word[row, :item_count, :, :word_count] = step["by_word"].view(item_count, WORD_SCORES, word_count)
            near = torch.cat([torch.arange(item_count)[:, None], step["neighbours"].long().view(-1, RELATIONS)], 1)
            surroundings[row, :item_count].scatter_(2, near[..., None] % (most_items + 1), 1.0)
            first_item = columns - most_items
            column = torch.cat([torch.arange(symbols + 1 + word_count), first_item + torch.arange(item_count)])
            is_token[row, column] = True
            slots[row, :count] = step["slots"]
            forbidden[row, :count, column] = RULED_OUT * (1 - step["allowed"].view(count, -1))
            picks = step["picks"].long()
            if len(step["cells"]):
                count -= 1
                pointing.append(row * length + count)
                cell_taken.append(int(picks[-1]) - len(column))
            chosen[row, :count], is_pick[row, :count], weights[row, :count] = column[picks[:count]], 1, 1
            weights[row, : int(step["reasoning"])] = REASONING_WEIGHT
            picked[row, :, 2, symbols] = 1
            for at in range(min(count, length - 1)):
                picked[row, at + 1 :, 0, chosen[row, at]] += 0.5
                picked[row, at + 1, 1, chosen[row, at]] = 1
        spelled = by_word[:, :, 0]
        return Batch(
            situations=torch.stack([step["situation"] for step in steps]),
            words=torch.nn.utils.rnn.pad_sequence(words, batch_first=True),
            items=torch.nn.utils.rnn.pad_sequence(items, batch_first=True),
            by_word=3 * by_word.flatten(1, 2),
            spelled=spelled / spelled.sum(2, keepdim=True).clamp(min=1),
            surroundings=surroundings[..., :-1].flatten(1, 2).contiguous(),
            is_word=is_token[:, symbols + 1 : symbols + 1 + most_words],
            is_token=is_token[:, symbols:],
            slots=slots,
            picked=picked.flatten(1, 2),
            forbidden=forbidden,
            taken=chosen,
            is_pick=is_pick,
            weights=weights / size,
            pointing=torch.tensor(pointing, dtype=torch.long),
            cells=torch.cat(rows("cells", "decoder.cell")).unflatten(0, (len(pointing), CELLS)),
            cell_taken=torch.tensor(cell_taken, dtype=torch.long),
            cell_weights=torch.full((len(pointing),), 1 / size),
        )


def norm(rows: Tensor) -> Tensor:
    return F.rms_norm(rows, (WIDTH,), eps=1e-4)


def taken(logits: Tensor, chosen: Tensor) -> Tensor:
    return logits.log_softmax(-1).gather(-1, chosen[..., None])[..., 0]


def infer(twin: Twin, batches: list[Batch]) -> float:
    with torch.inference_mode():
        return sum(float(part.sum()) for batch in batches for part in twin.log_probabilities(batch))


def train(twin: Twin, batches: list[Batch], optimiser: torch.optim.Optimizer) -> None:
    for batch in batches:
        picks, cells = twin.log_probabilities(batch)
        optimiser.zero_grad()
        torch.autograd.backward(-(picks * batch.weights).sum() - (cells * batch.cell_weights).sum())
        torch.nn.utils.clip_grad_norm_(twin.weights.values(), 1.0, foreach=True)
        optimiser.step()


def main() -> None:
    folder, size, threads = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    twin = Twin(load_file(folder / "weights.safetensors"))
    steps: dict[int, dict[str, Tensor]] = {}
    for name, value in load_file(folder / "steps.safetensors").items():
        index, part = name.split(".")
        steps.setdefault(int(index), {})[part] = value.float()
    ordered = [steps[index] for index in sorted(steps)]
    batches = [twin.collate(ordered[start : start + size]) for start in range(0, len(ordered), size)]
    optimiser = torch.optim.AdamW(twin.weights.values(), 1e-4, (0.9, 0.99), weight_decay=0.05, fused=True)
    print(json.dumps([torch.__version__, infer(twin, batches) / len(ordered)]), flush=True)
    for line in sys.stdin:
        start = time.perf_counter()
        if line.strip() == "train":
            train(twin, batches, optimiser)
        else:
            infer(twin, batches)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
