from mailspur.search.resolve import mailboxes_named as named  # MOVED
from mailspur.search.resolve import names_account as names_account  # MOVED
from mailspur.text.folding import starts_words as starts_words  # MOVED
