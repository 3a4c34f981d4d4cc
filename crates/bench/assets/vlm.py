"""Does in `transformers` what `tapwright bench vlm` has done, from the same messages and pictures.

Its one argument is a folder with `case.json`, the pictures, and Tapwright's pixels and logits. The first line that it
prints says how far those are from its own. Then, for each line of input, it prints when each token was there.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy
import torch
import transformers
from peft import PeftModel
from PIL import Image


class Clock(transformers.LogitsProcessor):  # type: ignore[misc]
    def __init__(self) -> None:
        self.start = time.perf_counter()
        self.seconds: list[float] = []

    def __call__(self, _: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        self.seconds.append(time.perf_counter() - self.start)
        return logits


class Peer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
        torch.set_num_threads(self.case["threads"])
        model = transformers.AutoModelForImageTextToText.from_pretrained(self.case["model"], dtype=torch.float32)
        # A model's own settings may sample or punish repeats, and would stop at the end of a turn.
        model.generation_config = transformers.GenerationConfig()
        self.config = model.config
        self.model = PeftModel.from_pretrained(model, self.case["adapter"]) if self.case["adapter"] else model
        self.processor = transformers.AutoProcessor.from_pretrained(self.case["model"])
        # Pillow's scaling is what the models were trained with. torchvision's rounds some pixels the other way.
        self.processor.image_processor = transformers.AutoImageProcessor.from_pretrained(
            self.case["model"], backend="pil"
        )
        self.pictures = [Image.open(folder / f"{index}.png").convert("RGB") for index in range(self.case["pictures"])]
        self.limit_pixels()

    def limit_pixels(self) -> None:
        processor, most = self.processor.image_processor, self.case["max_pixels"]
        if self.config.model_type == "qwen2_5_vl":
            processor.size.longest_edge = min(most, processor.size.longest_edge)
            processor.size.shortest_edge = min(most, processor.size.shortest_edge)
            return
        side = processor.max_image_size["longest_edge"]
        while self.pictures and processor.size.longest_edge > side:
            if processor(self.pictures[-1:], return_tensors="pt")["pixel_values"][0, :, 0].numel() <= most:
                return
            processor.size.longest_edge = (processor.size.longest_edge - 1) // side * side

    def generate(self, keeps_logits: bool) -> tuple[Any, Any, list[float]]:
        clock = Clock()
        text = self.processor.apply_chat_template(self.case["messages"], add_generation_prompt=True)
        inputs = self.processor(text=[text], images=self.pictures or None, return_tensors="pt")
        output = self.model.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=len(self.case["reply"]),
            logits_processor=[clock],
            output_logits=keeps_logits,
            return_dict_in_generate=True,
        )
        return inputs, output, clock.seconds

    def in_tapwrights_order(self, pixels: torch.Tensor) -> torch.Tensor:
        """Patch by patch, where those that become one token follow each other. Qwen's come that way."""
        if self.config.model_type != "qwen2_5_vl":
            patch, merge = self.config.vision_config.patch_size, self.config.scale_factor
            tokens = pixels.shape[-1] // patch // merge
            pixels = pixels.reshape(-1, 3, tokens, merge, patch, tokens, merge, patch).permute(0, 2, 5, 3, 6, 1, 4, 7)
        return pixels.flatten()

    def agreement(self) -> dict[str, object]:
        inputs, output, _ = self.generate(keeps_logits=True)
        prompt = inputs["input_ids"][0].tolist()
        pixels = self.in_tapwrights_order(inputs["pixel_values"]) if self.pictures else torch.zeros(0)
        return {
            "versions": f"transformers {transformers.__version__} on PyTorch {torch.__version__}",
            "same_prompt": prompt == self.case["prompt"],
            "pixel_difference": self.difference("pixels.f32", pixels),
            "logit_difference": self.difference("logits.f32", torch.cat(output.logits).flatten()),
            "same_reply": output.sequences[0, len(prompt) :].tolist() == self.case["reply"],
        }

    def difference(self, file: str, own: torch.Tensor) -> float | None:
        given = numpy.fromfile(self.folder / file, dtype="<f4")
        return float(numpy.abs(given - own.numpy()).max(initial=0)) if given.size == own.numel() else None


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    peer = Peer(Path(sys.argv[1]))
    with torch.inference_mode():
        print(json.dumps(peer.agreement()), flush=True)
        for _ in sys.stdin:
            print(json.dumps(peer.generate(keeps_logits=False)[2]), flush=True)


if __name__ == "__main__":
    main()
