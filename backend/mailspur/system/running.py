from mailspur.system.locks import enrolled  # MOVED
