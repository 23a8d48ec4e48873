from mailspur.sync.message_pass import Progress as Progress  # MOVED
from mailspur.sync.message_pass import no_progress as no_progress  # MOVED
