from mailspur.maintenance.removal import Belongings  # MOVED
from mailspur.maintenance.removal import size  # MOVED
from mailspur.maintenance.removal import belongings as find  # MOVED
