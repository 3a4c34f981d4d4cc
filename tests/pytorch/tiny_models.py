"""Writes the models in `tests/vlm`: tiny, with random weights, and saved by `transformers` and PEFT themselves.

Run it from the project's root: `python tests/pytorch/tiny_models.py`.
"""

import shutil
from pathlib import Path
from typing import Any

import peft
import tokenizers
import torch
import transformers

OUT = Path("tests/vlm")
# What the tokenizers learn their words from, so that prompts are not counted in bytes.
CORPUS = ["crates/agent/src/prompt/wording.rs", "www/public/samples/settings.xml"]
VOCABULARY = 700
LANGUAGE = {
    "vocab_size": VOCABULARY + 20,
    "hidden_size": 48,
    "intermediate_size": 56,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 4096,
}

SMOLVLM_TEMPLATE = """\
{{ bos_token }}{% for message in messages %}
{{ message.role | capitalize }}:{% for part in message.content %}
{{ '<image>' if part.type == 'image' else ' ' ~ part.text }}{% endfor %}
{{ eos_token }}
{% endfor %}
{% if add_generation_prompt %}Assistant:{% endif %}"""

QWEN_TEMPLATE = """\
{% set seen = namespace(pictures=0) %}
{% for message in messages %}
{{ '<|im_start|>' ~ message['role'] }}
{% if message['content'] is string %}{{ message['content'] }}{% else %}
{% for part in message['content'] %}
{% if 'text' in part %}{{ part['text'] }}{% else %}
{% set seen.pictures = seen.pictures + 1 %}
{{ seen.pictures }}<|vision_start|><|image_pad|><|vision_end|>{% endif %}
{% endfor %}
{% endif %}
<|im_end|>
{% endfor %}
{% if add_generation_prompt %}
<|im_start|>assistant
{% endif %}"""


def tokenizer(special: list[str], **names: str) -> Any:
    bpe = tokenizers.Tokenizer(tokenizers.models.BPE())
    bpe.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    bpe.decoder = tokenizers.decoders.ByteLevel()
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=VOCABULARY, special_tokens=special, initial_alphabet=alphabet, show_progress=False
    )
    bpe.train(CORPUS, trainer)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=bpe, **names)


def randomise(model: Any, part: str = "") -> None:
    """The library's own start is so near zero that a wrong position or a missing bias would not show in the logits."""
    for name, weights in model.named_parameters():
        if part not in name:
            continue
        if weights.dim() > 1:
            weights.data.normal_(0, 1.2 / weights[0].numel() ** 0.5)
        else:
            weights.data.normal_(0 if name.endswith("bias") else 1, 0.2)


def save_adapter(model: Any, name: str, **options: Any) -> None:
    adapted = peft.get_peft_model(model, peft.LoraConfig(r=2, lora_alpha=0.5, **options))
    randomise(adapted, "lora_")
    adapted.save_pretrained(OUT / name)
    (OUT / name / "README.md").unlink()


def smolvlm() -> None:
    tiles = [f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)]
    special = ["<|im_start|>", "<end_of_utterance>", "<image>", "<fake_token_around_image>", "<global-img>", *tiles]
    words = tokenizer(special, bos_token=special[0], eos_token=special[1], pad_token=special[1])
    vision = {"hidden_size": 24, "intermediate_size": 40, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.Idefics3Config(
        text_config={"model_type": "llama", "rope_theta": 1e5, "pad_token_id": 1, **LANGUAGE},
        vision_config={"image_size": 32, "patch_size": 8, **vision},
        image_token_id=special.index("<image>"),
        pad_token_id=1,
        scale_factor=2,
    )
    model = transformers.Idefics3ForConditionalGeneration(config)
    randomise(model)
    model.to(torch.bfloat16).save_pretrained(OUT / "smolvlm")
    pictures = transformers.Idefics3ImageProcessor(size={"longest_edge": 128}, max_image_size={"longest_edge": 32})
    processor = transformers.Idefics3Processor(pictures, words, image_seq_len=4, chat_template=SMOLVLM_TEMPLATE)
    processor.save_pretrained(OUT / "smolvlm")
    save_adapter(model.float(), "smolvlm-adapter", target_modules=["q_proj", "v_proj", "down_proj"])


def qwen() -> None:
    names = ["im_start", "im_end", "vision_start", "vision_end", "image_pad", "video_pad"]
    words = tokenizer([f"<|{name}|>" for name in names], eos_token="<|im_end|>", pad_token="<|im_end|>")
    rope = {"rope_type": "default", "rope_theta": 1e3, "mrope_section": [1, 2, 3]}
    vision = {"depth": 3, "hidden_size": 16, "intermediate_size": 20, "num_heads": 2, "fullatt_block_indexes": [1]}
    config = transformers.Qwen2_5_VLConfig(
        text_config={"rope_parameters": rope, "bos_token_id": None, "eos_token_id": 1, **LANGUAGE},
        vision_config={"out_hidden_size": LANGUAGE["hidden_size"], **vision},
        vision_start_token_id=2,
        vision_end_token_id=3,
        image_token_id=4,
        video_token_id=5,
        tie_word_embeddings=True,
    )
    model = transformers.Qwen2_5_VLForConditionalGeneration(config)
    randomise(model)
    model.save_pretrained(OUT / "qwen", max_shard_size="200KB")
    # A phone's screen then has 14 by 6 tokens, which no whole number of windows covers.
    pictures = transformers.Qwen2VLImageProcessor(size={"shortest_edge": 56 * 56, "longest_edge": 28 * 28 * 90})
    videos = transformers.Qwen2VLVideoProcessor()
    processor = transformers.Qwen2_5_VLProcessor(pictures, words, videos, chat_template=QWEN_TEMPLATE)
    processor.save_pretrained(OUT / "qwen")
    save_adapter(model, "qwen-adapter", target_modules="all-linear", use_rslora=True)


def main() -> None:
    torch.manual_seed(0)
    shutil.rmtree(OUT, ignore_errors=True)
    smolvlm()
    qwen()


if __name__ == "__main__":
    main()
