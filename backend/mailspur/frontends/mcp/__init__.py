"""`mailspur mcp`: the same tasks as tools for an assistant, over stdio. Tools are named after the commands."""

from __future__ import annotations

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from mailspur import __version__, settings
from mailspur.frontends.mcp import tools
from mailspur.frontends.mcp.answers import UNTRUSTED, answering


def serve() -> None:
    server = MCPServer("Mailspur", instructions=UNTRUSTED, version=__version__, log_level="WARNING")
    groups = [
        (tools.READING, ToolAnnotations(read_only_hint=True, open_world_hint=False)),
        (tools.WRITING_FILES, ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)),
    ]
    if settings.MCP_ALLOW_CHANGES.is_on():
        groups.append((tools.CHANGING_MAIL, ToolAnnotations(read_only_hint=False, destructive_hint=True)))
    if settings.MCP_ALLOW_SEND.is_on():
        groups.append(
            (tools.SENDING, ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True))
        )
    for functions, hints in groups:
        for function in functions:
            server.add_tool(answering(function), annotations=hints)
    server.run("stdio")
