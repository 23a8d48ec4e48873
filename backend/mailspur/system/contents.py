from mailspur.system.disk import content_digest  # MOVED
