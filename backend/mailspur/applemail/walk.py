from mailspur.mime.walk import Walk as Walk  # MOVED
