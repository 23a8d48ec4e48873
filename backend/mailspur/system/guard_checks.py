from mailspur.sync.guarding import warnings as last_notices  # MOVED
