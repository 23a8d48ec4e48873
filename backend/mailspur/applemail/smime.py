from mailspur.mime.wrappers import is_encrypted as is_encrypted  # MOVED
from mailspur.mime.wrappers import signed_content as signed_content  # MOVED
