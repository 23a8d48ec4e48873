from mailspur.search.answer import FIRST_SCREEN as FIRST_SCREEN  # MOVED
