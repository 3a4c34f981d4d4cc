"""Tiny models for the TRL tests, built here and taught a few ways to play one task."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from trl import GRPOConfig, chat_template_utils

import tapwright
from tapwright.trl import PhoneTools

TEMPLATE, SEED = "todo.complete", 1
END = "<|im_end|>"
VISION_TOKENS = ["<|image_pad|>", "<|video_pad|>", "<|vision_start|>", "<|vision_end|>"]
TOOL_NAMES = {"Type": "type_text"}
SIZE = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "max_position_embeddings": 4096,
}

Chat = list[dict[str, Any]]


def chat_template(name: str) -> str:
    """One of the real chat templates that come with TRL."""
    return (Path(chat_template_utils.__file__).parent / "chat_templates" / f"{name}.jinja").read_text()


def expert_actions(env: tapwright.PhoneEnv, template: str = TEMPLATE, seed: int = SEED, waits: int = 0) -> list[Any]:
    """The actions of an episode in which the expert takes over after `waits` needless steps."""
    env.reset(seed=seed, options={"template": template})
    actions: list[Any] = []
    while True:
        actions.append({"name": "Wait"} if len(actions) < waits else tapwright.parse_reply(env.expert_reply()).action)
        _, _, terminated, truncated, _ = env.step(tapwright.format_action(actions[-1]))
        if terminated or truncated:
            return actions


def plays(env: tapwright.PhoneEnv) -> list[list[Any]]:
    """A quick success, a slower one, and a failure."""
    return [expert_actions(env), expert_actions(env, waits=1), [{"name": "Finish"}]]


def as_text(message: Any) -> dict[str, Any]:
    return {"role": message["role"], "content": "".join(part["text"] for part in message["content"])}


def reply_chat(env: tapwright.PhoneEnv, actions: Sequence[Any]) -> Chat:
    """The conversation of a model that answers with `actions` in plain replies."""
    env.reset(seed=SEED, options={"template": TEMPLATE})
    chat = [as_text(env.messages()[0])]
    for reply in map(tapwright.format_action, actions):
        chat += [as_text(env.messages()[-1]), {"role": "assistant", "content": reply}]
        env.step(reply)
    return chat


def tool_call(action: Any) -> tuple[str, dict[str, Any]]:
    name = TOOL_NAMES.get(action["name"], action["name"].lower().replace(" ", "_"))
    return name, {key: value for key, value in action.items() if key != "name" and value is not None}


def tool_chat(phone: PhoneTools, actions: Sequence[Any]) -> Chat:
    """The conversation of a model that calls `actions` as tools."""
    chat: Chat = [{"role": "user", "content": phone.reset(TEMPLATE, SEED)}]
    for name, arguments in map(tool_call, actions):
        call = {"type": "function", "function": {"name": name, "arguments": arguments}}
        chat.append({"role": "assistant", "content": "", "tool_calls": [call]})
        chat.append({"role": "tool", "name": name, "content": getattr(phone, name)(**arguments)})
    return [*chat, {"role": "assistant", "content": "Done."}]


def tools_of(phone: PhoneTools) -> list[Any]:
    return [getattr(phone, name) for name in dir(phone) if name[0] != "_" and name not in ("reset", "outcome")]


def make_tokenizer(template: str, chats: Sequence[Chat], tools: list[Any] | None = None) -> Any:
    """A byte-level tokenizer in which each line of `chats` is one token, which keeps the sequences short."""

    def trained_on(texts: list[str]) -> Any:
        core = Tokenizer(models.BPE())
        steps = [pre_tokenizers.Split("\n", "isolated"), pre_tokenizers.ByteLevel(False, use_regex=False)]
        core.pre_tokenizer, core.decoder = pre_tokenizers.Sequence(steps), decoders.ByteLevel()
        special = ["<|endoftext|>", "<|im_start|>", END, *VISION_TOKENS]
        for token in special:
            texts = [text.replace(token, "\n") for text in texts]
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=alphabet, show_progress=False)
        core.train_from_iterator(texts, trainer)
        return hf.PreTrainedTokenizerFast(
            tokenizer_object=core, eos_token=END, pad_token=special[0], chat_template=chat_template(template)
        )

    return trained_on([trained_on([]).apply_chat_template(chat, tools=tools, tokenize=False) for chat in chats])


def text_model(tokenizer: Any) -> Any:
    torch.manual_seed(0)
    ids = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    return hf.LlamaForCausalLM(hf.LlamaConfig(vocab_size=len(tokenizer), **ids, **SIZE))


def vision_processor(tokenizer: Any) -> Any:
    images = hf.Qwen2VLImageProcessor(patch_size=16, size={"shortest_edge": 32 * 32, "longest_edge": 64 * 128})
    return hf.Qwen3VLProcessor(images, tokenizer, hf.Qwen3VLVideoProcessor(), chat_template=tokenizer.chat_template)


def vision_model(tokenizer: Any) -> Any:
    torch.manual_seed(0)
    rope = {"rope_type": "default", "rope_theta": 10000.0, "mrope_section": [6, 5, 5]}
    text = {"vocab_size": len(tokenizer), "head_dim": 32, "rope_parameters": rope, **SIZE}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 64}
    names = ["image_token_id", "video_token_id", "vision_start_token_id", "vision_end_token_id"]
    ids = dict(zip(names, tokenizer.convert_tokens_to_ids(VISION_TOKENS), strict=True))
    config = hf.Qwen3VLConfig(text_config=text, vision_config=vision | {"deepstack_visual_indexes": []}, **ids)
    return hf.Qwen3VLForConditionalGeneration(config)


def assistant_mask(tokenizer: Any, ids: list[int]) -> list[int]:
    """1 for each token of the assistant's turns, with the token that ends the turn."""
    header = tokenizer.encode("<|im_start|>assistant\n")
    mask, speaking = [], False
    for index, token in enumerate(ids):
        speaking = speaking or ids[max(index - len(header), 0) : index] == header
        mask.append(int(speaking))
        speaking = speaking and token != tokenizer.eos_token_id
    return mask


def warm_up(model: Any, processor: Any, chats: Sequence[Chat], tools: list[Any] | None = None) -> Any:
    """Teach `model` the assistant's turns of `chats`, until it picks among them about evenly."""
    tokenizer, steps = getattr(processor, "tokenizer", processor), 120
    examples = []
    for chat in chats:
        inputs = processor.apply_chat_template(chat, tools=tools, tokenize=True, return_dict=True, return_tensors="pt")
        ids = inputs["input_ids"][0]
        targets = torch.tensor(assistant_mask(tokenizer, ids.tolist())).nonzero()[:, 0]
        examples.append((inputs, targets - 1, ids[targets]))
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-2, betas=(0.9, 0.95))
    schedule = hf.get_linear_schedule_with_warmup(optimizer, 10, steps)
    for _ in range(steps):
        for inputs, places, labels in examples:
            logits = model(**inputs, logits_to_keep=places).logits[0]
            torch.nn.functional.cross_entropy(logits, labels, reduction="sum").backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return model


def config(folder: Path, **changes: Any) -> GRPOConfig:
    settings = {
        "max_steps": 2,
        "num_generations": 12,
        "per_device_train_batch_size": 12,
        "max_completion_length": 24,
        "learning_rate": 1e-4,
        "logging_steps": 1,
        "seed": 0,
        "use_cpu": True,
        "bf16": False,
        "gradient_checkpointing": False,
        "pad_to_multiple_of": None,
        "save_strategy": "no",
        "disable_tqdm": True,
    }
    return GRPOConfig(str(folder), **settings | changes)
