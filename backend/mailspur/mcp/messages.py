from mailspur.mcp.tools import conversation  # MOVED
