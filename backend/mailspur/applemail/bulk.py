from mailspur.mime.headers import is_automatic as is_automatic  # MOVED
from mailspur.mime.headers import is_bulk as is_bulk  # MOVED
