from mailspur.documents.macos import remove_leftovers  # MOVED
