from mailspur.system.hashes import content_digest  # MOVED
