"""How much of an attachment is read.

A ledger of 100,000 rows and five columns has about 8,000,000 characters.
"""

MAX_BYTES = 60_000_000
MAX_UNPACKED_BYTES = 500_000_000  # Of all that one attachment holds, at every depth.
MAX_INNER_FILES = 1_000  # Likewise. Files that no reader takes are not counted.
MAX_DEPTH = 8  # Of archives and messages inside one another.
MAX_PAGES = 2_000
MAX_CHARACTERS = 30_000_000
MAX_RTF_BYTES = 8_000_000  # Without its pictures.
MAX_MESSAGE_CHARACTERS = 100_000_000  # Of a body and all its files. The longest files are cut.
MAX_SECONDS = 300  # Of processor time.
MAX_MEMORY = 600_000_000
