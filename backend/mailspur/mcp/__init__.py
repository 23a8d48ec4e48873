"""`mailspur mcp`: tools for an assistant, over stdio, named after the commands."""

from __future__ import annotations

import os
from typing import Any

from mcp.server import MCPServer
from mcp.types import Tool, ToolAnnotations

from mailspur import __version__, settings
from mailspur.errors import MailspurError
from mailspur.index.reader import keep_to_assistants_accounts
from mailspur.mcp import drafts, files, messages
from mailspur.mcp.answers import UNTRUSTED, answering, refusal


class _StrictServer(MCPServer):
    """The SDK drops an argument that a tool does not take, so a misspelt one would seem to work."""

    async def list_tools(self) -> list[Tool]:
        listed = await super().list_tools()
        for tool in listed:
            tool.input_schema = {**tool.input_schema, "additionalProperties": False}
        return listed

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            if tool.name == name:
                _require_known(tool, arguments)
        return await super().call_tool(name, arguments, context)


def _require_known(tool: Tool, arguments: dict[str, Any]) -> None:
    known = tool.input_schema.get("properties", {})
    if unknown := [name for name in arguments if name not in known]:
        message = f"{tool.name} has no argument named {', '.join(unknown)}."
        hint = f"Nothing was done. It takes {', '.join(known) or 'no argument'}."
        raise refusal(MailspurError("unknown_argument", message, hint))


def serve() -> None:
    os.environ["MAILSPUR_LAUNCHER"] = settings.ASSISTANT  # The syncs that it starts inherit this.
    keep_to_assistants_accounts()
    server = _StrictServer(
        "Mailspur", instructions=UNTRUSTED, version=__version__, log_level="WARNING"
    )
    reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    writes = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
    changes = ToolAnnotations(read_only_hint=False, destructive_hint=True)
    sends = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True)
    for tools in (messages.TOOLS, files.TOOLS, drafts.TOOLS):
        groups = [(tools.reading, reads), (tools.writing_files, writes)]
        if settings.MCP_ALLOW_CHANGES.is_on():
            groups.append((tools.changing_mail, changes))
        if settings.MCP_ALLOW_SEND.is_on():
            groups.append((tools.sending, sends))
        for functions, hints in groups:
            for function in functions:
                server.add_tool(answering(function), annotations=hints)
    server.run("stdio")
