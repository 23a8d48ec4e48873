from mailspur.mime.headers import Headers as Headers  # MOVED
from mailspur.mime.headers import decode_words as decode_words  # MOVED
