from mailspur.messages.read import read_conversation as read_conversation  # MOVED
