from mailspur.index.entry import link_digest as link_digest  # MOVED
