from mailspur.documents.pieces import Extracted  # MOVED
