"""Writes a small set in AndroidControl's format with TensorFlow's and android-env's own packages.

Usage: python tests/data/android_control.py FOLDER [--copies N]

tests/data/android_control holds its output, so that most tests need neither package. With --copies, the screenshots
are noise at a phone's size, and one shard has that many episodes.
"""

import argparse
import io
import json
import random
from pathlib import Path
from typing import Any

import tensorflow as tf
from android_env.proto.a11y import android_accessibility_forest_pb2
from PIL import Image, ImageDraw

WIDTH, HEIGHT = 1080, 2400
APPLICATION, INPUT_METHOD, SYSTEM = 1, 2, 3

Box = tuple[int, int, int, int]
Step = tuple[str, dict[str, Any]]


def set_box(target: Any, box: Box) -> None:
    target.left, target.top, target.right, target.bottom = box


def add_node(window: Any, parent: Any, kind: str, box: Box, **fields: Any) -> Any:
    node = window.tree.nodes.add(unique_id=len(window.tree.nodes), class_name=f"android.widget.{kind}", **fields)
    node.package_name, node.is_enabled, node.is_visible_to_user = "org.example.shop", True, True
    set_box(node.bounds_in_screen, box)
    node.actions.add(id=64)
    if parent is not None:
        parent.child_ids.append(node.unique_id)
        node.depth = parent.depth + 1
    return node


def add_window(forest: Any, kind: int, layer: int, box: Box, **fields: Any) -> tuple[Any, Any]:
    window = forest.windows.add(window_type=kind, layer=layer, **fields)
    set_box(window.bounds_in_screen, box)
    return window, add_node(window, None, "FrameLayout", box)


def shop(has_keyboard: bool) -> bytes:
    forest = android_accessibility_forest_pb2.AndroidAccessibilityForest()
    add_node(*add_window(forest, SYSTEM, 2, (0, 0, WIDTH, 100)), "TextView", (20, 0, 200, 100), text="12:30")
    if has_keyboard:
        add_window(forest, INPUT_METHOD, 1, (0, 1500, WIDTH, HEIGHT))
    window, root = add_window(forest, APPLICATION, 0, (0, 0, WIDTH, HEIGHT), is_active=True, is_focused=True)
    field = {"hint_text": "Search", "is_editable": True, "is_clickable": True, "is_focused": has_keyboard}
    add_node(window, root, "EditText", (40, 120, 1040, 260), **field)
    goods = add_node(window, root, "ListView", (0, 300, WIDTH, HEIGHT), is_scrollable=True)
    for row, name in enumerate(["Red shoes", 'Socks & <image> "XL"', "Café 🍵", "Hat", "Scarf", "Out of sight"]):
        top = 300 + 400 * row
        line = add_node(window, goods, "LinearLayout", (0, top, WIDTH, top + 400), is_clickable=True)
        line.is_visible_to_user = name != "Out of sight"
        add_node(window, line, "TextView", (40, top + 100, 700, top + 300), text=name)
        wish = {"content_description": "Wish", "is_checkable": True, "is_checked": row == 1, "is_clickable": True}
        add_node(window, line, "CheckBox", (900, top + 150, 1000, top + 250), **wish)
    return bytes(forest.SerializeToString())


def screenshot(number: int, is_large: bool) -> bytes:
    picture = Image.new(
        "RGB" if is_large else "P", (WIDTH, HEIGHT) if is_large else (WIDTH // 10, HEIGHT // 10), "white"
    )
    if is_large:
        picture.paste(Image.frombytes("RGB", (WIDTH, 150), random.Random(number).randbytes(3 * WIDTH * 150)))
    ImageDraw.Draw(picture).rectangle((0, 20 * number, 100, 20 * number + 10), "navy")
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def example(episode: int, goal: str, steps: list[Step], is_large: bool = False) -> bytes:
    def numbers(values: list[int]) -> Any:
        return tf.train.Feature(int64_list=tf.train.Int64List(value=values))

    def blobs(values: list[bytes]) -> Any:
        return tf.train.Feature(bytes_list=tf.train.BytesList(value=values))

    screens = range(len(steps) + 1)
    # One screen has no window at all.
    trees = [b"" if (episode, at) == (0, 0) else shop(has_keyboard=(episode, at) in [(0, 2), (0, 3)]) for at in screens]
    features = {
        "episode_id": numbers([episode]),
        "goal": blobs([goal.encode()]),
        "screenshots": blobs([screenshot(at, is_large) for at in screens]),
        "accessibility_trees": blobs(trees),
        "screenshot_widths": numbers([WIDTH for _ in screens]),
        "screenshot_heights": numbers([HEIGHT for _ in screens]),
        "actions": blobs([json.dumps(action).encode() for _, action in steps]),
        "step_instructions": blobs([instruction.encode() for instruction, _ in steps]),
    }
    return bytes(tf.train.Example(features=tf.train.Features(feature=features)).SerializeToString(deterministic=True))


def click(x: int, y: int) -> dict[str, Any]:
    return {"action_type": "click", "x": x, "y": y}


SEARCH: list[Step] = [
    ("Open the shop", {"action_type": "open_app", "app_name": "Shop"}),
    ("Tap the search field", click(500, 200)),
    ("Type red shoes", {"action_type": "input_text", "text": "red shoes"}),
    ("Press the keyboard's search key", click(990, 2200)),
    ("", {"action_type": "wait"}),
    ("Tap Red shoes", click(100, 420)),
]
BROWSE: list[Step] = [
    ("Scroll down", {"action_type": "scroll", "direction": "down"}),
    ("Hold the hat", {"action_type": "long_press", "x": 300, "y": 1700}),
    ("Go back", {"action_type": "navigate_back"}),
    ("Go home", {"action_type": "navigate_home"}),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int)
    args = parser.parse_args()
    shards = [
        [example(0, "Find red shoes in the shop", SEARCH), example(7, "Look at the hats", BROWSE)],
        [
            example(20001, "Wish for the scarf", [("Tick Wish beside Scarf", click(950, 2100))]),
            example(20002, "Open the hat <image>", [("Tap Hat", click(200, 1700)), *BROWSE[2:3]]),
        ],
    ]
    if args.copies:
        shards = [[example(100 + copy, "Find red shoes", SEARCH, is_large=True) for copy in range(args.copies)]]
    args.folder.mkdir(parents=True, exist_ok=True)
    for number, records in enumerate(shards):
        path = args.folder / f"android_control-{number:05}-of-{len(shards):05}"
        with tf.io.TFRecordWriter(str(path), "GZIP") as shard:
            for record in records:
                shard.write(record)
    splits = {"train": [0, 7], "validation": [20001], "test": [20002]}
    (args.folder / "splits.json").write_text(json.dumps(splits) + "\n")


if __name__ == "__main__":
    main()
