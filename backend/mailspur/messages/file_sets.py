from mailspur.messages.attachments import matching  # MOVED
from mailspur.messages.attachments import save_set as save  # MOVED
