from mailspur.mime.payload import Span as Span  # MOVED
