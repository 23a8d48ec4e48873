"""Drafts are self-contained `.eml` files in a folder of ours, never drafts inside Mail.

Each key typed after `draft` starts a Python. So the modules that need `email`, such as `eml` and
`replies`, are imported inside functions by every module that a launcher lists or previews with.
"""

DAYS_RESTORABLE = 30  # How long a draft is kept once it is discarded, or filed as sent.
OUR_DOMAIN = "mailspur.invalid"  # That of the Message-ID of every draft that Mailspur writes.
