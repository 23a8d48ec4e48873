from mailspur.messages.read import leads_to as destination  # MOVED
from mailspur.messages.read import require_openable  # MOVED
