from mailspur.index.storage import is_ours as is_ours  # MOVED
from mailspur.index.storage import require_ours as require_ours  # MOVED
