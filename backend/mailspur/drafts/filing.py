from mailspur.drafts.sent import file_sent_drafts as file_sent_drafts  # MOVED
