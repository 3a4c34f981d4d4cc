"""Loads exported data sets with LLaMA-Factory's own loader, and prints what a model would be trained on.

Usage: python tests/data/llamafactory_loader.py FOLDER NAME...

The last line is the result, as JSON. The tokenizer and the picture processor are those of the tiny Qwen2.5-VL in tests/vlm.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from llamafactory.data import SFTDataCollatorWith4DAttentionMask, get_dataset, get_template_and_fix_tokenizer
from llamafactory.hparams import get_train_args
from llamafactory.model import load_tokenizer

MODEL = Path(__file__).parent.parent / "vlm" / "qwen"


def load(folder: str, name: str, scratch: str) -> list[dict[str, Any]]:
    settings = {
        "model_name_or_path": str(MODEL),
        "stage": "sft",
        "do_train": True,
        "use_cpu": True,
        "template": "qwen2_vl",
        "dataset_dir": folder,
        "dataset": name,
        "mask_history": True,
        "cutoff_len": 32768,
        "cache_dir": scratch,
        "output_dir": f"{scratch}/out",
    }
    model_args, data_args, training_args, *_ = get_train_args(settings)
    loaded = load_tokenizer(model_args)
    template = get_template_and_fix_tokenizer(loaded["tokenizer"], data_args)
    samples = get_dataset(template, model_args, data_args, training_args, stage="sft", **loaded)["train_dataset"]
    collate = SFTDataCollatorWith4DAttentionMask(template=template, **loaded)

    def described(sample: dict[str, Any]) -> dict[str, Any]:
        learnt = loaded["tokenizer"].decode([token for token in sample["labels"] if token >= 0])
        pictures = len(collate([dict(sample)])["image_grid_thw"]) if sample["images"] else 0
        return {"learnt": learnt, "pictures": pictures}

    return [described(sample) for sample in samples]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        everything = {name: load(sys.argv[1], name, scratch) for name in sys.argv[2:]}
    print(json.dumps(everything))
