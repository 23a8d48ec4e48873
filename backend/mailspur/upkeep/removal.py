from mailspur.maintenance.removal import remove  # MOVED
from mailspur.maintenance.removal import require_removable  # MOVED
