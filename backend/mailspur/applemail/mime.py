from mailspur.mime.parse import Unreadable as Unreadable  # MOVED
