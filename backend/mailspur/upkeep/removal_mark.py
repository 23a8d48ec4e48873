from mailspur.sync.background import was_removed as holds  # MOVED
