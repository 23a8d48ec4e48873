"""Text out of attachments. The parsers meet hostile files, so they run only in worker processes."""
