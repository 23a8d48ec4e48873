from mailspur.drafts.folder import is_our_draft as is_our_draft  # MOVED
