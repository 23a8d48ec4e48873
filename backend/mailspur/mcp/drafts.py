from mailspur.mcp.tools import draft_attach  # MOVED
from mailspur.mcp.tools import draft_list  # MOVED
from mailspur.mcp.tools import draft_new  # MOVED
from mailspur.mcp.tools import draft_restore  # MOVED
from mailspur.mcp.tools import draft_show  # MOVED
