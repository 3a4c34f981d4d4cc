"""Dumps and replies."""

import json

import numpy as np
import pytest
from support import SAMPLES, SETTINGS, program

import tapwright


@pytest.mark.parametrize("format", ["paper", "compact", "json", "mobilerl", "androidlab"])
def test_it_prunes_as_the_program_does(format):
    for path in (SETTINGS, SAMPLES / "basket.xml"):
        expected = program("prune", path, "--format", format)
        text = path.read_text()
        for dump in (text, "\ufeff" + text, text.encode(), text.encode("utf-16"), bytearray(text.encode()), path):
            assert tapwright.prune(dump, format=format).rstrip() == expected.rstrip()


def test_the_options_are_the_program_s():
    expected = program("prune", SETTINGS, "--format", "compact", "--no-bounds", "--screen", "1080x1200")
    for screen in [(1080, 1200), "1080x1200"]:
        with pytest.warns(tapwright.DumpWarning, match="cut off"):
            assert tapwright.prune(SETTINGS, "compact", no_bounds=True, screen=screen).rstrip() == expected.rstrip()
    assert tapwright.prune(SETTINGS, "compact", no_bounds=True).rstrip() != expected.rstrip()


def test_elements_are_those_of_the_json_format():
    listed, elements = json.loads(tapwright.prune(SETTINGS, "json"))["elements"], tapwright.elements(SETTINGS)
    assert [(it.id, it.text, list(it.bounds)) for it in elements] == [
        (it["id"], it["text"], it["bounds"]) for it in listed
    ]
    wifi = next(it for it in elements if it.text.startswith("Wi-Fi"))
    assert wifi.box == (0, 228, 999, 314) and "clickable" in wifi.flags
    assert wifi.bounds[1] < wifi.point[1] < wifi.bounds[3]


def test_a_batch_keeps_its_order_and_names_its_bad_dump():
    dumps = [SETTINGS.read_text(), (SAMPLES / "basket.xml").read_bytes()] * 600
    assert tapwright.prune_batch(iter(dumps), "compact") == [tapwright.prune(it, "compact") for it in dumps[:2]] * 600
    with pytest.raises(tapwright.DumpError, match="1200"):
        tapwright.prune_batch([*dumps, "nothing"])
    good, bad = tapwright.prune_batch([SETTINGS, "nothing"], return_exceptions=True)
    assert good == tapwright.prune(SETTINGS) and isinstance(bad, tapwright.DumpError)
    with pytest.raises(TypeError):
        tapwright.prune_batch(dumps[0])


def test_an_error_has_the_program_s_message(tmp_path):
    path = tmp_path / "failed.xml"
    path.write_text("ERROR: could not get idle state.\n")
    with pytest.raises(tapwright.DumpError) as raised:
        tapwright.prune(path.read_text())
    assert str(raised.value) in program("prune", path, code=1)


@pytest.mark.parametrize(
    "call, kind, words",
    [
        (lambda: tapwright.prune(""), tapwright.DumpError, "empty"),
        (lambda: tapwright.prune(b" " * (65 << 20)), tapwright.DumpError, "64"),
        (lambda: tapwright.prune(SAMPLES / "none.xml"), FileNotFoundError, "none.xml"),
        (lambda: tapwright.prune(None), TypeError, "NoneType"),
        (lambda: tapwright.prune(SETTINGS, "short"), tapwright.UsageError, "compact"),
        (lambda: tapwright.prune(SETTINGS, screen=(0, -1)), tapwright.UsageError, "a width and a height"),
        (lambda: tapwright.parse_reply("I would tap it."), tapwright.ReplyError, "."),
        (lambda: tapwright.format_action({"name": "Fly"}), tapwright.ReplyError, "Fly"),
        (lambda: tapwright.format_action({"name": "Tap", "element": [1, 2, 3]}), tapwright.ReplyError, "four"),
    ],
)
def test_bad_input_names_its_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_a_reply_is_parsed_and_printed_again():
    reply = tapwright.parse_reply('<think>It is first.</think><answer>do(action="Tap", element=[1,2,30,40])</answer>')
    assert (reply.thought, reply.action) == ("It is first.", {"name": "Tap", "element": [1, 2, 30, 40]})
    assert tapwright.parse_reply(str(reply)) == reply
    assert tapwright.format_action({"name": "Tap", "element": np.array([1, 2, 30, 40])}) in str(reply)
    typing = {"name": "Type", "text": 'a") \\ \n finish() 你好 😀'}
    assert tapwright.parse_reply(tapwright.format_action(typing)).action == typing
