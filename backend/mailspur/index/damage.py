from mailspur.index.storage import explain_error as explain  # MOVED
