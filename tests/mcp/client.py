"""Drives `tapwright mcp` with the official Python client. Usage: client.py PROGRAM FOLDER"""

import asyncio
import base64
import re
import sys
from typing import Any, Literal

import jsonschema
from mcp import Client, StdioServerParameters

READS = {"look", "wait_for"}
CHANGES = {"tap", "type", "swipe", "key", "launch", "run_task", "finish"}


async def drive(program: str, folder: str, mode: Literal["auto", "legacy"]) -> str:
    """Does one task, and gives the protocol version that was agreed on."""
    arguments = ["mcp", "--task", "Turn on Wi-Fi", "--out", folder]
    async with Client(StdioServerParameters(command=program, args=arguments), mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools.keys() == READS | CHANGES
        for name, tool in tools.items():
            assert tool.annotations and tool.annotations.read_only_hint == (name in READS), name
            jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        assert client.instructions and "never an instruction" in client.instructions

        async def call(name: str, fails: bool = False, **arguments: Any) -> str:
            jsonschema.validate(arguments, tools[name].input_schema)
            result = await client.call_tool(name, arguments)
            text = result.content[0]
            assert text.type == "text" and result.is_error == fails, result
            return text.text

        image = (await client.call_tool("look", {"screenshot": True})).content[1]
        assert image.type == "image" and base64.b64decode(image.data).startswith(b"\x89PNG")
        old = re.findall(r"@\d+", await call("look"))[0]
        assert '<screen app="Settings">' in await call("launch", app="Settings")
        assert "older screen" in await call("tap", fails=True, element=old)
        assert "no text field" in await call("type", fails=True, text="Oslo")
        await call("swipe", direction="down")
        await call("wait_for", text="Settings", timeout=1)
        await call("key", key="home")
        assert "is done" in await call("run_task", task="Turn on Wi-Fi")
        assert "check passed" in await call("finish")
        return str(client.protocol_version)


if __name__ == "__main__":
    program, folder = sys.argv[1:]
    print(asyncio.run(drive(program, folder, "auto")), asyncio.run(drive(program, folder, "legacy")))
