from mailspur.system.pacing import AbandonedError  # MOVED
from mailspur.system.pacing import is_abandoned  # MOVED
from mailspur.system.pacing import stop_if_abandoned  # MOVED
