from mailspur.mime.payload import Payload as Payload  # MOVED
