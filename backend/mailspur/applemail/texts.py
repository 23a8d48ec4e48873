from mailspur.mime.content import MAX_TEXT_BYTES as MAX_TEXT_BYTES  # MOVED
from mailspur.mime.content import MAX_TEXT_CHARACTERS as MAX_TEXT_CHARACTERS  # MOVED
