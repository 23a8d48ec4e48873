"""Text out of attachments: `formats` names the reader of each type, and `extract` runs it.

The readers meet hostile files, so they run only in processes of their own.
"""
