from mailspur.mime.content import Attachment as Attachment  # MOVED
from mailspur.mime.content import Content as Content  # MOVED
from mailspur.mime.content import TextPart as TextPart  # MOVED
