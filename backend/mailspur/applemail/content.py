from mailspur.mime.content import Attachment as Attachment  # MOVED
from mailspur.mime.content import Content as Content  # MOVED
from mailspur.mime.walk import content_of_bytes as content_of_bytes  # MOVED
from mailspur.applemail.emlx import read_content as read_content  # MOVED
