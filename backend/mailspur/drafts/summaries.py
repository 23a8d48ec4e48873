from mailspur.drafts.draft import Summary as Summary  # MOVED
