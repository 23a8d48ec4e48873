from mailspur.applemail.access import BUSY_SECONDS as BUSY_SECONDS  # MOVED
