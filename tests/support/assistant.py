"""Stands in for an assistant: talks to `mailspur mcp` through the SDK's own client."""

import asyncio
import json
import sys

import pytest

from tests.support.mac import OBEYING_PERMISSIONS


class Assistant:
    def __init__(self, client):
        self.client = client

    async def tools(self):
        return {tool.name for tool in (await self.client.list_tools()).tools}

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        answer = json.loads(result.content[0].text)
        assert "untrusted data" in answer["untrusted"]
        assert answer["coverage"]["messages"]
        return answer

    async def refusal(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


def converse(mac, conversation, **settings):
    mcp = pytest.importorskip("mcp", reason="needs Python 3.10")

    async def run():
        program, *arguments = [*OBEYING_PERMISSIONS, sys.executable, "-m", "mailspur", "mcp"]
        server = mcp.StdioServerParameters(command=program, args=arguments, env=mac.env | settings)
        async with mcp.Client(server) as client:
            await conversation(Assistant(client))

    asyncio.run(run())
