from mailspur.mcp.tools import save_all  # MOVED
